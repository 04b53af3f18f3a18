"""`touchline coach`, `coach learn` and `coach test`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from touchline.engine.errors import InputError
from touchline.engine.support.wording import counted
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import open_game_window

if TYPE_CHECKING:
    from touchline.content.coverage.tracking.tracked_pairs import FoundPairs


class _DrillByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["drill", *args])


coach = typer.Typer(
    cls=_DrillByDefault,
    rich_markup_mode=None,
    help="Coach defenders with the mouse, or from tracked plays.\n\n"
    "`coach [SCENE] --brain F` is short for `coach drill [SCENE] --brain F`.",
)

Tables = Annotated[
    list[Path],
    typer.Argument(metavar="PAIRS.csv", help="Pairs, or tracking files to find pairs in."),
]
Method = Annotated[
    str | None, typer.Option(metavar="NAME", help="For a new table: `default`, or `paper`.")
]


@coach.command()
@options.grouped
def drill(
    given: SceneOptions,
    scene: Annotated[
        str | None,
        typer.Argument(metavar="SCENE", help="man_drill or zone_drill; by default the brain's."),
    ] = None,
    brain: Annotated[
        Path | None, typer.Option(metavar="F", help="The table to add to, or to create.")
    ] = None,
    method: Method = None,
) -> None:
    """Drag a defender through plays. `--set play=FILE` runs tracked ones."""
    from touchline.content.coverage.brain import ROLE, CoverBrain
    from touchline.content.coverage.coaching.session import CoachingSession, open_table
    from touchline.engine.formats.brain_file import BRAIN_SUFFIX, read_brain
    from touchline.engine.players.home import brains_folder

    if scene is None:
        known = CoverBrain.restore(read_brain(brain)) if brain and brain.exists() else None
        scene = f"{known.coverage if known else 'man'}_drill"
    run = given.prepare(scene)
    if ROLE in run.options.seats:
        raise InputError(
            f"--seat {ROLE}: that is the seat being coached; give its table as --brain"
        )
    path = brain or (given.brains or brains_folder(run.scene.name)) / f"{ROLE}{BRAIN_SUFFIX}"
    session = CoachingSession(run, open_table(run, path, method), path)
    window = open_game_window()
    from touchline.content.coverage.coaching.screen import CoachScreen

    if not path.exists():  # so that a place which cannot be written is known before any work
        session.file.save_now(session.brain.store())
    window.run(lambda window: CoachScreen(window, session))
    table = session.brain.table
    say(f"{session.file.path}: {table.coached_count} coached, {len(table.recorded)} from data")


@coach.command()
def learn(
    tables: Tables,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.brain", help="The table.")],
    method: Method = None,
    save_pairs: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Also write the pairs that were used.")
    ] = None,
) -> None:
    """Make a man-to-man table from NFL tracking data."""
    from touchline.content.coverage.brain import DEFAULT_METHOD, sense_for
    from touchline.content.coverage.tracking import learn_from_tracking
    from touchline.content.coverage.tracking.pairs import write_pairs
    from touchline.engine.formats.brain_file import write_brain

    method = method or DEFAULT_METHOD
    sense_for("man", method)
    options.spare_stored_work(save_pairs)
    found = _gather(tables, [], [output, save_pairs])
    once = {(it.defender.tobytes(), it.receiver.tobytes()): it.number for it in found.pairs[::-1]}
    if repeats := len(found.pairs) - len(once):
        warn(f"{counted(repeats, 'repeated pair')} will not be learned again.")
        firsts = set(once.values())
        found.pairs = [tracked for tracked in found.pairs if tracked.number in firsts]
    brain = learn_from_tracking.learn(
        [learn_from_tracking.examples_of(tracked, method) for tracked in found.pairs], method
    )
    _keep_coaching(output)
    write_brain(output, brain.store())
    if save_pairs:
        write_pairs(save_pairs, [tracked.pair for tracked in found.pairs])
    games = len({tracked.game for tracked in found.pairs})
    say(
        f"Wrote {output}: {len(brain.table.recorded):,} examples from "
        f"{counted(len(found.pairs), 'pair')} in {counted(games, 'game')}"
    )


@coach.command("test")
def try_out(
    brain: Annotated[Path, typer.Argument(metavar="F.brain", help="A man-to-man table.")],
    tables: Tables,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="F.csv", help="The simulated paths.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="F.png", help="Draw the first pairs' paths.")
    ] = None,
    pair: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Only this pair, counted from 0.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="F.brain", help="Another table, to compare it with.")
    ] = None,
) -> None:
    """Measure a table against real defenders, on their tracked plays."""
    from touchline.content.coverage.tracking import learn_from_tracking
    from touchline.engine.formats.tabular import write_rows

    options.spare_stored_work(output)
    brains = {
        str(path): learn_from_tracking.open_man_table(path) for path in (brain, against) if path
    }
    if plot:
        from touchline.content.coverage.tracking import plots

        plots.check_plot_name(plot)
    pairs = _gather(tables, [*map(Path, brains)], [output, plot]).pairs
    if unknown := set(pair or ()) - {tracked.number for tracked in pairs}:
        raise InputError(f"--pair {min(unknown)}: give one from 0 to {pairs[-1].number}")
    pairs = [tracked for tracked in pairs if not pair or tracked.number in pair]
    with progress_bar() as report:
        paths = {
            name: learn_from_tracking.try_out(each, pairs, report) for name, each in brains.items()
        }
    if output:
        rows = (
            (tracked.number, frame, round(x, 4), round(y, 4))
            for tracked, path in zip(pairs, paths[str(brain)], strict=True)
            for frame, (x, y) in enumerate(tracked.to_yards(path).tolist(), tracked.pair.first)
        )
        write_rows(output, ("pair", "frame", "x", "y"), rows)
    if plot:
        plots.plot_pairs(plot, pairs, paths)
    for name, each in brains.items():
        if known := learn_from_tracking.count_familiar(each, pairs):
            warn(f"{name} learned from the games of {known} of these pairs; judge it on others.")
    paths["hold the offset"] = [learn_from_tracking.hold_the_offset(tracked) for tracked in pairs]
    print_table(
        ("defender", "pairs", "mean error (m)", "final error (m)"),
        [
            (
                name,
                len(pairs),
                *(f"{error:.2f}" for error in learn_from_tracking.mean_errors(pairs, each)),
            )
            for name, each in paths.items()
        ],
    )


def _gather(tables: list[Path], brains: list[Path], outputs: list[Path | None]) -> FoundPairs:
    """The pairs, once it is certain that no output would replace something that was read."""
    from touchline.content.coverage.tracking.tracked_pairs import gather_pairs

    _spare_inputs([*tables, *brains], outputs)
    with progress_bar() as report:
        found = gather_pairs(tables, report, warn)
    _spare_inputs(found.files, outputs)
    if found.searched:
        print_table(
            ("pair", "file", "game", "play", "defender on receiver", "frames"),
            [
                (t.number, p.file.name, p.game, p.play, t.about, f"{p.first}-{p.last}")
                for t in found.pairs
                for p in (t.pair,)
            ],
        )
        pairs, plays = counted(len(found.pairs), "man-to-man pair"), counted(found.searched, "play")
        say(f"Found {pairs} in {plays}." + f" Passed over {found.reasons}." * bool(found.reasons))
    return found


def _spare_inputs(inputs: list[Path], outputs: list[Path | None]) -> None:
    taken = {path.resolve(): "this is one of the inputs" for path in inputs}
    for output in filter(None, outputs):
        if why := taken.get(output.resolve()):
            raise InputError(f"{output}: {why}; write to another file")
        taken[output.resolve()] = "it is named for two outputs"


def _keep_coaching(output: Path) -> None:
    """A learned table can be learned again, but what a coach has dragged cannot."""
    from touchline.engine.formats.brain_file import read_brain
    from touchline.engine.formats.files import read_bytes, replacing
    from touchline.engine.players.home import free_name

    try:
        earlier = read_brain(output)
    except InputError:
        return
    if len(earlier.arrays.get("coached_moments", ())):
        with replacing(copy := free_name(output)) as temporary:
            temporary.write_bytes(read_bytes(output))
        warn(f"{output} held coached examples, so it is kept as {copy}.")
