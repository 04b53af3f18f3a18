"""The clubhouse's verbs, judged by where bodies, hands and doors end up."""

import math

import numpy as np
import pytest

from support.directing import Take, steps_of
from touchline.components.building import Door
from touchline.components.pose import Pose
from touchline.engine.planning.execution import MAX_REPLANS
from touchline.engine.schedule import Stage

KIT_DOOR = "clubhouse.kit_room_door"


def on_the_pitch(**options):
    return Take(**options).put("striker", 4, -2).put("keeper", 7, 2, 2.0).put("ball", 5.5, -2.5)


def in_the_corridor(**options):
    return Take(**options).put("striker", -11, 0).put("keeper", -7, -0.6, 3.0)


@pytest.mark.parametrize(
    ("words", "ahead", "left"),
    [
        ("stand behind", -0.95, 0),
        ("go in front of", 0.95, 0),
        ("walk to the left of", 0, 0.95),
        ("stand 2 metres right of", 0, -2),
        ("stand next to", 0, 0.95),
    ],
)
def test_directions_follow_the_references_own_axes(words, ahead, left):
    take = on_the_pitch()
    take.do(f"striker, {words} the keeper")
    assert take.offset("striker", "keeper") == pytest.approx((ahead, left), abs=0.15)
    assert take.happened("contact") == []


def test_directions_without_a_reference_follow_the_subjects_axes():
    take = on_the_pitch()
    take.do("striker, turn left", "move 2 metres left", "turn right 45 degrees")
    at = take.at("striker")
    assert (at.x, at.y) == pytest.approx((2, -2), abs=0.1)
    assert math.remainder(at.heading - 0.75 * math.pi, math.tau) == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("words", ["in front of", "next to"])
def test_a_doors_front_is_the_side_that_one_comes_to(words):
    take = in_the_corridor()
    take.do(f"striker, stand {words} the kit room door")
    assert take.gap("striker", KIT_DOOR) < 1.5
    assert take.holds("inside", "striker", "clubhouse.corridor")
    assert take.holds("closed", KIT_DOOR)


def test_standing_at_the_end_of_a_bench_is_still_by_it():
    take = Take()
    take.do("striker, stand behind the bench")
    assert -1.5 < take.offset("striker", "clubhouse.bench")[0] < -1


def test_a_ball_is_not_kicked_to_someone_through_a_wall():
    take = in_the_corridor().put("keeper", -9, -4).put("ball", -12, 0)
    take.do("striker, kick the ball to the keeper")
    assert take.gap("ball", "keeper") < 1.5


def test_running_and_slowly_change_the_pace():
    seconds = []
    for verb in ("run", "walk", "slowly walk"):
        take = on_the_pitch()
        take.do(f"striker, {verb} 5 metres")
        seconds.append(take.match.seconds)
    assert 1.4 * seconds[0] < seconds[1] < seconds[2] / 1.5


def test_the_hand_meets_the_handle_and_the_ball():
    take = in_the_corridor(stages=frozenset(Stage))
    pose, at, ball = take.match.get("striker", Pose), take.at("striker"), take.at("ball")
    door, gaps = take.at(KIT_DOOR), {"handle": [], "ball": []}

    def measure():
        palms = pose.palms + np.array([at.x, at.y, 0])
        if door.x == -9:
            gaps["handle"].append(math.dist(palms[0], (door.x - 0.55, door.y - 0.08, 1.0)))
        if ball.z < 0.12:
            gaps["ball"].append(np.linalg.norm(palms - (ball.x, ball.y, ball.z), axis=1).max())

    take.do("striker, fetch the ball", each_tick=measure)
    assert min(gaps["handle"]) < 0.05
    assert min(gaps["ball"]) < 0.16 + 0.06  # from its centre, for both hands
    assert (take.holds("holds", "striker", "ball"), ball.z) == (True, pytest.approx(1.05))


def test_the_ball_is_handed_over_in_step_then_put_down_and_kicked():
    take = on_the_pitch()
    take.do("striker, give the ball to the keeper")
    assert take.holds("holds", "keeper", "ball")
    assert take.offset("striker", "keeper") == pytest.approx((0.85, 0), abs=0.15)
    assert take.offset("keeper", "striker") == pytest.approx((0.85, 0), abs=0.15)
    take.do("striker, move 3 metres right")
    (kick,) = take.do("keeper, kick it to the striker")
    assert steps_of(kick) == ["put down the ball"]
    assert take.gap("ball", "striker") < 0.8
    assert take.at("ball").z == pytest.approx(0.11)


def test_a_seated_receiver_stands_but_is_not_sent_to_fetch():
    take = Take().put("striker", -18, -3).put("ball", -17.3, -3)
    take.do("keeper, sit")
    assert not take.holds("standing", "keeper")
    (give,) = take.do("striker, give the ball to the keeper")
    assert [s for s in steps_of(give) if "keeper:" in s] == ["the keeper: stand up"]


def test_one_does_not_shut_a_door_that_the_other_still_needs():
    take = Take().put("striker", -7.5, 6).put("keeper", -8.5, 0.5, 1.5)
    take.do("keeper, open the kit room door")
    (leaving,), (closing,) = take.say("striker, enter the corridor"), take.say("keeper, close it")
    notes = set()
    take.run(each_tick=lambda: notes.add(closing.node.note))
    assert "waiting for the striker" in notes
    assert (leaving.node.state, leaving.node.note, closing.node.state) == ("done", "", "done")
    assert [name for name, *_ in take.happened("door_opened", "door_closed")] == [
        "door_opened",
        "door_closed",
    ]


def test_it_plans_again_when_the_ball_is_moved():
    take = in_the_corridor().put("ball", -4, 0.5)
    (task,) = take.say("striker, pick up the ball")
    take.run(until=lambda: take.match.seconds > 1)
    take.put("ball", -10, -3.5)
    take.run()
    assert "planned again" in task.node.note
    assert take.happened("door_opened") == [("door_opened", "striker", "gym_door")]
    assert take.holds("holds", "striker", "ball")


def test_it_gives_up_on_a_door_that_keeps_shutting():
    take = in_the_corridor()
    door = take.match.get(KIT_DOOR, Door)
    entering, after = take.say("striker, enter the kit room and sit")
    take.run(each_tick=lambda: setattr(door, "open", door.open and door.slid < 1))
    assert f"after {MAX_REPLANS + 1} plans: open(kit room door) did not come" in str(
        entering.failure
    )
    assert len(take.happened("door_opened")) == MAX_REPLANS + 1
    assert after.node.state == "dropped"


def test_a_follower_keeps_up_until_told_to_stop():
    take = on_the_pitch()
    take.do("striker, follow the keeper", "keeper, go to the tunnel")
    assert take.holds("inside", "striker", "clubhouse.tunnel")
    assert take.gap("striker", "keeper") < 1.5
    take.do("striker, stop", "keeper, go to the corridor")
    assert take.gap("striker", "keeper") > 5


def test_stop_empties_the_queue():
    take = on_the_pitch()
    tasks = take.say("striker, walk 5 metres then fetch the ball")
    take.run(until=lambda: take.match.seconds > 1)
    assert take.directed.director.queues.of("striker")
    take.do("stop")
    assert [task.node.state for task in tasks] == ["dropped", "dropped"]
    assert take.directed.director.queues.of("striker") == []
    assert (take.at("striker").vx, take.at("striker").x < 6) == (pytest.approx(0), True)
