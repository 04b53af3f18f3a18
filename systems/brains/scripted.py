"""Scripted players, given a person's flaws: they see late, aim roughly and sometimes drift."""

import inspect
from functools import partial

from touchline.components.intent import IDLE, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.engine.errors import InputError, suggest
from touchline.engine.match import Match
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene, Style
from touchline.engine.scenes.tables import Location, shown
from touchline.engine.schedule import ROW, to_ticks
from touchline.engine.seats import Seat, action_set_of, is_due
from touchline.engine.support.geometry import rotated


def scripted_seat(app: App, scene: Scene, role: str, style_name: str) -> Seat:
    """The named style, or else the role's first."""
    styles = scene.roles[role].styles
    if not styles:
        raise InputError(f"--seat {role}=scripted: '{scene.name}' has no script for that role")
    style_name = style_name or next(iter(styles))
    if style_name not in styles:
        raise InputError(
            f"--seat {role}=scripted:{style_name}: there is no such style; "
            + suggest(style_name, styles)
        )
    style = styles[style_name]
    place = scene.resolved["roles"][role]["styles"][style_name].place
    if style.script not in app.scripts:
        raise place.error(f"unknown script '{style.script}'; {suggest(style.script, app.scripts)}")
    try:
        inspect.signature(app.scripts[style.script]).bind(None, **style.tuning)
    except TypeError as error:
        raise place.error(f"the script '{style.script}' {error}; correct its tuning") from error
    if not scene.roles[role].actions:
        raise place.error(f"the role {role} has no `actions` for a script to choose; add some")
    if len(scene.observe) < (needed := getattr(app.scripts[style.script], "SUBJECTS", 0)):
        raise place.error(
            f"the script '{style.script}' watches {needed} kinds; list them in `observe`"
        )
    return style_seat(style_name, style, place)


def style_seat(name: str, style: Style, place: Location) -> Seat:
    return Seat("scripted", name, partial(_player, style, place), batched=True)


def _player(style: Style, place: Location, match: Match, actor: str) -> Decider:
    random = match.random(f"script of {actor}")
    script = match.app.scripts[style.script](random, **style.tuning)
    if not callable(script):
        raise place.error(f"the script '{style.script}' gave no function of the view; return one")
    percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
    action_set = action_set_of(match, actor, interrupts=style.interrupts)
    delay = to_ticks(style.delay)
    every, intent = ROW if style.interrupts else 0, IDLE

    def decide() -> Intent:
        nonlocal intent
        due = is_due(status, match.tick, every)
        if not due or (intent.act is None and random.random() < style.lapse):
            return intent
        wish = script(recall(actor, percept, match.history, delay))
        if isinstance(wish, str):
            if (action := action_set.index_of.get(wish)) is None:
                raise place.error(
                    f"the script chose '{wish}', which is not among the role's `actions`; add it"
                )
        else:
            try:
                action = action_set.toward(*rotated(*wish, random.gauss(0, style.wobble)))
            except TypeError as error:
                raise place.error(
                    f"the script '{style.script}' wished for {shown(wish)}; "
                    "return a direction (x, y) or an action's name"
                ) from error
        intent = action_set.intents[action]
        return intent

    return decide
