"""`touchline simulate`."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.cli import options
from touchline.engine.cli.output import print_table, progress_bar
from touchline.engine.formats.files import unwritable


def simulate(
    scene: options.SceneName = "football",
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many to play.")] = 1,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="Cap each game.")] = None,
    results: Annotated[Path | None, typer.Option(metavar="F.csv", help="A row a game.")] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Processes to use.")] = 1,
    seed: options.Seed = 0,
    logs: options.Logs = None,
    brains: options.Brains = None,
    seat: options.Seats = None,
    body: options.Body = None,
    settings: options.Settings = None,
) -> None:
    """Play matches without a window."""
    from touchline.engine import simulation

    setup = options.read_setup(scene, seed, logs, brains, seat, body, settings, seconds)
    played = simulation.simulate(setup, games, jobs)
    counts: Counter[str] = Counter()
    lengths: dict[str, float] = {}
    with _table_at(results, simulation.Result._fields) as add_row, progress_bar() as report:
        for result in played:
            add_row(result)
            counts[result.outcome] += 1
            lengths[result.outcome] = lengths.get(result.outcome, 0.0) + result.seconds
            report("Playing", (result.game + 1) / games)
    print_table(
        ("outcome", "games", "share", "mean seconds"),
        [
            (name, n, f"{n / games:.0%}", f"{lengths[name] / n:.2f}")
            for name, n in counts.most_common()
        ],
    )


@contextmanager
def _table_at(
    path: Path | None, columns: Sequence[str]
) -> Iterator[Callable[[Sequence[object]], object]]:
    """Rows reach the disk as they come, so an interrupted run keeps its results."""
    if path is None:
        yield lambda row: None
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", newline="", encoding="utf-8", buffering=1) as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(columns)
            yield table.writerow
    except OSError as error:
        raise unwritable(path, error) from error
