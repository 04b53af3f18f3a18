"""Simple football on simulated pads, in whichever role each pad's person has now."""

import math


def play_football(visitor, pads, shots="x", *, skips=False):
    """One moment of it. `shots` has the button with which each pad shoots, or one for all."""
    screen = visitor.screen
    if screen.title == "Highlight" and skips:
        pads[0].tap("a")
    if screen.title != "Playing" or not screen.rounds.match.history:
        return
    state = screen.rounds.match.history[0]
    ball_x, ball_y = state["ball"][:2]
    for role, person in screen.people.items():
        number = visitor.window.pads.connected.index(person.controls)
        x, y = state[role][:2]
        ahead, left = ball_x - x, ball_y - y
        if role == "keeper":
            ahead, left = 0, 0.4 * ball_y - y
        elif role == "offence":
            rival_x, rival_y = state["defence"][:2]
            dodging = 0 < rival_x - x < 5 and abs(rival_y - y) < 2 and abs(y) < 6
            ahead, left = 1, math.copysign(1, y - rival_y) if dodging else -y * (abs(y) > 3) / 3
            if x > -7 and not screen.rounds.waiting:
                pads[number].tap(shots[number % len(shots)])
        length = max(0.3, math.hypot(ahead, left))
        pads[number].stick(-left / length, ahead / length)
