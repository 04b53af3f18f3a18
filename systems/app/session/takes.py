"""Making any scene one that can be directed, and running a take without a window."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.screenplay import Screenplay
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.formats.text import open_lines
from touchline.engine.match import Match
from touchline.engine.planning.execution import Node
from touchline.engine.players.home import logs_folder
from touchline.engine.runs.run import Run
from touchline.engine.scenes.blueprints import compile_scene
from touchline.engine.scenes.tables import Location, Table, merged, placed
from touchline.engine.support.wording import printable
from touchline.systems.directing.directed_match import DONE, directed_of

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


def own_commands(run: Run) -> tuple[str, ...]:
    plays = (b.components[Screenplay] for b in run.scene.blueprints if Screenplay in b.components)
    return Screenplay(**next(plays, {})).commands


def under_direction(run: Run, commands: Sequence[str], *, ends: bool) -> Run:
    """The scene with these commands as its screenplay, and with no time limit."""
    scene = run.scene
    name = next((b.name for b in scene.blueprints if Screenplay in b.components), "screenplay")
    entity = {"components": {"Screenplay": {"commands": list(commands), "ends": ends}}}
    change: Table = placed({"entities": {name: entity}}, Location("the commands"))
    rewritten = compile_scene(run.app, merged(scene.resolved.without("time_limit"), change))  # type: ignore[attr-defined]
    rewritten.bundled_brains = scene.bundled_brains
    return replace(run, scene=rewritten)


def new_log(run: Run) -> LogWriter:
    return LogWriter(run.options.logs or logs_folder(run.scene.name))


def proofread(match: Match, script: Sequence[tuple[str, str]]) -> None:
    """Refuse a script for a wrong word on any line, before its first is carried out."""
    director = directed_of(match).director
    for place, text in script:
        try:
            director.proofread(text)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error


def run_take(run: Run, script: Sequence[tuple[str, str]], say: Callable[[str], None]) -> None:
    """Play the commands out, saying each plan as it ends. One that fails raises its error."""
    run, log = under_direction(run, [text for _, text in script], ends=True), new_log(run)
    with run.match(run.lineup(), 0, log) as match:
        proofread(match, script)
        directed, shown = directed_of(match), 0
        while match.outcome is None:
            match.step()
            if match.outcome is not None:
                directed.director.end_tasks()
            while shown < len(directed.tasks) and directed.tasks[shown].over:
                say(outline(directed.tasks[shown].node))
                shown += 1
            if directed.answer:
                say(directed.answer)
                directed.answer = ""
    if log.failure:
        raise log.failure
    say(f"{match.outcome} after {match.seconds:.1f} s; the take is {log.path}")
    if directed.failure:
        raise directed.failure
    if match.outcome != DONE and (directed.script or any(t.interrupted for t in directed.tasks)):
        raise TouchlineError(f"the match ended as {match.outcome} before the last command did")


def outline(root: Node) -> str:
    return "\n".join(
        f"{'    ' * depth}{_MARKS[node.state]} {printable(node.label)}"
        + (f"  ({printable(node.note)})" * bool(node.note))
        for depth, node in root.lines()
    )
