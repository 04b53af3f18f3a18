"""`touchline rounds`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError, suggest
from touchline.engine.support.wording import counted
from touchline.systems.app.cli.options import WHICH_GAME
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn

if TYPE_CHECKING:
    from touchline.engine.formats.control_log import Cut
    from touchline.engine.players.archive import RecordedRound

rounds = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="Choose which recorded play is learned from, and pool it. No log is ever changed.",
)

_ROUND = "A log, or a round's number in `rounds list`."
Which = Annotated[str, typer.Argument(metavar="ROUND", help=_ROUND)]
Several = Annotated[list[str], typer.Argument(metavar="ROUND...", help=_ROUND)]
Where = Annotated[str | None, typer.Option("--scene", metavar="SCENE", help=WHICH_GAME)]
Folder = Annotated[
    Path | None, typer.Option("--logs", metavar="DIR", help="Use this folder, not the home folder.")
]
Start = Annotated[
    str | None, typer.Option("--from", metavar="SECONDS", help="Without it, from the start.")
]
Stop = Annotated[
    str | None, typer.Option("--to", metavar="SECONDS", help="Without it, to the end.")
]
Whose = Annotated[
    str | None, typer.Option("--actor", metavar="NAME", help="Only this actor, or this player.")
]


@rounds.command("list")
def list_them(scene: Where = None, logs: Folder = None) -> None:
    """List the rounds of a game, oldest first, with what is left out of each."""
    from touchline.engine.schedule import TICK

    rows = []
    for number, each in enumerate(_rounds(scene, logs), 1):
        people = ", ".join(f"{seat.name} ({actor})" for actor, seat in each.players.items())
        ending = (each.end.outcome, f"{each.end.ticks * TICK:.1f}") if each.end else ("", "")
        rows.append((number, *ending, people, _left_out(each), each.path))
    print_table(("round", "outcome", "seconds", "players", "left out", "file"), rows)


@rounds.command()
def cut(
    which: Which,
    start: Start = None,
    stop: Stop = None,
    actor: Whose = None,
    scene: Where = None,
    logs: Folder = None,
) -> None:
    """Leave a stretch of a round out of what is learned."""
    if start is stop is actor is None:
        raise InputError(
            f"{which}: say what to cut with --from, --to or --actor; `rounds drop` leaves out a "
            "whole round"
        )
    (chosen,) = _chosen([which], scene, logs)
    chosen.keep_cuts([*chosen.cuts(), *_stretches(chosen, start, stop, actor)])
    say(f"Left out of {chosen.path}: {_left_out(chosen)}")


@rounds.command()
def uncut(
    which: Which,
    start: Start = None,
    stop: Stop = None,
    actor: Whose = None,
    scene: Where = None,
    logs: Folder = None,
) -> None:
    """Put back what was cut from a round: all of it, or a stretch."""
    from touchline.engine.formats.cuts import without

    (chosen,) = _chosen([which], scene, logs)
    cuts = [] if start is stop is actor is None else chosen.cuts()
    if actor is not None:  # a cut of everyone stays for the others
        named = [each for each in cuts if each.actor]
        everyone = [each for each in cuts if not each.actor]
        cuts = named + [each.of(name) for each in everyone for name in chosen.actors()]
    for stretch in _stretches(chosen, start, stop, actor) if cuts else ():
        cuts = without(cuts, stretch)
    chosen.keep_cuts(cuts)
    say(f"Left out of {chosen.path}: {_left_out(chosen) or 'nothing'}")


@rounds.command()
def drop(which: Several, scene: Where = None, logs: Folder = None) -> None:
    """Leave whole rounds out of what is learned. `restore` brings them back."""
    for each in _chosen(which, scene, logs):
        say(f"Dropped {each.path.name}; it is in {each.moved(dropped=True).path.parent}")


@rounds.command()
def restore(which: Several, scene: Where = None, logs: Folder = None) -> None:
    """Bring back rounds that were dropped."""
    for each in _chosen(which, scene, logs):
        say(f"Restored {each.moved(dropped=False).path}")


@rounds.command("export")
def export_to_a_file(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.zip", help="The file.")],
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the rounds of this player.")
    ] = None,
    scene: Where = None,
    logs: Folder = None,
) -> None:
    """Write the kept rounds and their cuts as one file, to take to another machine."""
    from touchline.engine.players import clones
    from touchline.engine.players.pooling import PACK_SUFFIX, export_rounds

    if output.suffix.lower() != PACK_SUFFIX:
        raise InputError(f"{output}: rounds are written as a ZIP file; end the name in .zip")
    found = _rounds(scene, logs)
    if not (theirs := clones.rounds_of(player or clones.EVERYONE, found)):
        remedy = suggest(player or "", clones.owners_in(found))
        raise InputError(f"--player {player}: nobody of that name played; {remedy}")
    with progress_bar() as report:
        count = export_rounds(theirs, output, partial(report, "Exporting"))
    say(f"Wrote {counted(count, 'round')} to {output}")


@rounds.command("import")
def import_from_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILES...", help="ZIP files, folders or logs.")
    ],
    logs: Folder = None,
) -> None:
    """Add rounds from another machine, with their cuts. One that is here already is not added."""
    from touchline.engine.players.pooling import import_rounds

    with progress_bar() as report:
        folders = [logs] if logs else None
        pooled = import_rounds(files, warn, lambda scene: folders, partial(report, "Importing"))
    say(pooled.news)


def _rounds(scene: str | None, logs: Path | None) -> "list[RecordedRound]":
    """Oldest first, so that a round keeps its number as more are played."""
    from touchline.engine.games import load_app, open_scene
    from touchline.engine.players.archive import list_rounds
    from touchline.engine.players.football_rules import rules_played
    from touchline.engine.players.home import logs_folder

    name = open_scene(load_app(), scene or rules_played(logs=logs)).name
    folder = logs or logs_folder(name)
    if not (found := list_rounds([folder], name)):
        raise InputError(f"{folder}: no round of '{name}' is here; check --scene and --logs")
    return found[::-1]


def _chosen(which: list[str], scene: str | None, logs: Path | None) -> "list[RecordedRound]":
    from touchline.engine.players.archive import round_at

    numbers = {word: int(word) for word in which if word.isdecimal() and len(word) < 10}
    listed = _rounds(scene, logs) if numbers else []
    for word, number in numbers.items():
        if not 1 <= number <= len(listed):
            raise InputError(
                f"round {word}: the rounds are 1 to {len(listed)}; see `touchline rounds list`"
            )
    found = (listed[numbers[it] - 1] if it in numbers else round_at(Path(it)) for it in which)
    return list({each.path: each for each in found}.values())


def _stretches(
    chosen: "RecordedRound", start: str | None, stop: str | None, who: str | None
) -> "list[Cut]":
    from touchline.engine.formats.control_log import Cut
    from touchline.engine.formats.log_reader import read_log
    from touchline.engine.schedule import TICK

    ticks = len(read_log(chosen.path).rows)
    first = 0 if start is None else _tick("--from", start)
    last = ticks if stop is None else min(ticks, _tick("--to", stop))
    if first >= ticks:
        raise InputError(
            f"--from {start}: {chosen.path} lasts only {ticks * TICK:.2f} s; give an earlier time"
        )
    if first >= last:
        raise InputError(f"--to {stop}: the stretch must end after it starts; give a later time")
    if who is None:
        return [Cut(first, last)]
    names = {actor: (actor, seat.name) for actor, seat in chosen.players.items()}
    names = {actor: (actor, actor) for actor in chosen.actors()} | names
    actors = [it for it, both in names.items() if who.casefold() in map(str.casefold, both)]
    if not actors:
        remedy = suggest(who, {name for both in names.values() for name in both})
        raise InputError(f"--actor {who}: nobody of that name is in {chosen.path}; {remedy}")
    return [Cut(first, last, actor) for actor in actors]


def _tick(option: str, text: str) -> int:
    import re

    from touchline.engine.schedule import TICK_RATE

    if not (
        found := re.fullmatch(r"(?:(\d{1,6}):)?(\d{1,7}(?:[.,]\d*)?|[.,]\d+) ?s?", text.strip())
    ):
        raise InputError(f"{option} {text}: give seconds into the round, such as 2.5 or 1:30")
    return round((60 * int(found[1] or 0) + float(found[2].replace(",", "."))) * TICK_RATE)


def _left_out(recorded: "RecordedRound") -> str:
    try:
        return "the whole round" if recorded.dropped else ", ".join(map(str, recorded.cuts()))
    except InputError as error:
        warn(str(error))
        return "the whole round"
