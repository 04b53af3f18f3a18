"""Making any scene one that can be directed, and running a take without a window."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.screenplay import Screenplay
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.formats.text import open_lines
from touchline.engine.frames.blueprints import compile_scene
from touchline.engine.frames.tables import Place, Table, merged, placed
from touchline.engine.home import logs_folder
from touchline.engine.match import Match
from touchline.engine.planning.performance import Node
from touchline.engine.setup import Setup
from touchline.systems.directing.production import DONE, production_of

MAX_SCRIPT = 1000  # commands
_MARKS = {"waiting": "[ ]", "running": "[>]", "done": "[x]", "failed": "[!]", "dropped": "[-]"}


def read_script(path: Path) -> list[tuple[str, str]]:
    """A command a line, each with where it was written. `#` starts a comment."""
    with open_lines(path) as lines:
        commands = enumerate((line.partition("#")[0].strip() for line in lines), 1)
        placed_commands = ((f"{path}, line {number}", text) for number, text in commands if text)
        script = list(itertools.islice(placed_commands, MAX_SCRIPT + 1))
    if not 0 < len(script) <= MAX_SCRIPT:
        count = f"over {MAX_SCRIPT}" if script else "0"
        raise InputError(f"{path}: it has {count} commands; write 1 to {MAX_SCRIPT}, one a line")
    return script


def own_commands(setup: Setup) -> tuple[str, ...]:
    plays = (b.components[Screenplay] for b in setup.scene.blueprints if Screenplay in b.components)
    return Screenplay(**next(plays, {})).commands


def directed(setup: Setup, commands: Sequence[str], *, ends: bool) -> Setup:
    """The scene with these commands as its screenplay, and with no time limit."""
    scene = setup.scene
    name = next((b.name for b in scene.blueprints if Screenplay in b.components), "screenplay")
    entity = {"components": {"Screenplay": {"commands": list(commands), "ends": ends}}}
    change: Table = placed({"entities": {name: entity}}, Place("the commands"))
    rewritten = compile_scene(setup.app, merged(scene.resolved.without("time_limit"), change))  # type: ignore[attr-defined]
    rewritten.bundled_brains = scene.bundled_brains
    return replace(setup, scene=rewritten)


def new_log(setup: Setup) -> LogWriter:
    return LogWriter(setup.recipe.logs or logs_folder(setup.scene.name))


def proofread(match: Match, script: Sequence[tuple[str, str]]) -> None:
    """Refuse a script for a wrong word on any line, before its first is carried out."""
    director = production_of(match).director
    for place, text in script:
        try:
            director.proofread(text)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error


def run_take(setup: Setup, script: Sequence[tuple[str, str]], say: Callable[[str], None]) -> None:
    """Play the commands out, saying each plan as it ends. One that fails raises its error."""
    setup, log = directed(setup, [text for _, text in script], ends=True), new_log(setup)
    with setup.match(setup.lineup(), 0, log) as match:
        proofread(match, script)
        production, shown = production_of(match), 0
        while match.outcome is None:
            match.step()
            if match.outcome is not None:
                production.director.wrap()
            while shown < len(production.tasks) and production.tasks[shown].over:
                say(outline(production.tasks[shown].node))
                shown += 1
    if log.failure:
        raise log.failure
    say(f"{match.outcome} after {match.seconds:.1f} s; the take is {log.path}")
    if production.failure:
        raise production.failure
    if match.outcome != DONE and (
        production.script or any(t.interrupted for t in production.tasks)
    ):
        raise TouchlineError(f"the match ended as {match.outcome} before the last command did")


def outline(root: Node) -> str:
    return "\n".join(
        f"{'    ' * depth}{_MARKS[node.state]} {node.label}"
        + (f"  ({node.note})" * bool(node.note))
        for depth, node in root.lines()
    )
