"""`touchline tournament`."""

from typing import TYPE_CHECKING, Annotated

import typer

from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, warn
from touchline.systems.app.cli.scene_options import BatchOptions, SeededSceneOptions

if TYPE_CHECKING:
    from touchline.engine.runs.tournament import Record


@options.grouped
def tournament(
    given: SeededSceneOptions,
    batch: BatchOptions,
    entrants: Annotated[
        list[str],
        typer.Argument(metavar="ENTRANTS...", help="Folders of brains, `bundled` or `scripted`."),
    ],
    scene: Annotated[str, typer.Option("--scene", metavar="SCENE", help="Where.")] = "football",
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="For each pairing, each way round.")
    ] = 100,
) -> None:
    """Play sets of clones against each other, and rank them."""
    from touchline.engine.players.home import home
    from touchline.engine.runs.results_table import run_name
    from touchline.engine.runs.tournament import arrange

    arranged = arrange(given.prepare(scene, batch.seconds), entrants, games, warn)
    results = batch.results or home() / "tournaments" / f"{run_name(arranged.run.identity())}.csv"
    with progress_bar() as report:
        played = arranged.run.play(batch.workers(), results, report, warn)
        standings = arranged.standings(played)
    print_table(
        ("entrant", "games", "won (95% interval)", *(f"as {side}" for side in arranged.sides)),
        [
            (entrant, overall.games, _share(overall), *map(_share, by_side.values()))
            for entrant, overall, by_side in standings
        ],
    )
    warn(f"Every game's result is in {results}")


def _share(record: "Record") -> str:
    low, high = record.interval()
    return f"{record.wins / record.games:.0%} ({100 * low:.0f}-{high:.0%})"
