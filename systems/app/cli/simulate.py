"""`touchline simulate`."""

from collections import Counter, defaultdict
from typing import Annotated

import typer

from touchline.engine.errors import TouchlineError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, warn
from touchline.systems.app.cli.scene_options import BatchOptions, SeededSceneOptions


@options.grouped
def simulate(
    given: SeededSceneOptions,
    batch: BatchOptions,
    scene: options.SceneName = "football",
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many to play.")] = 1,
) -> None:
    """Play matches without a window."""
    from touchline.engine.runs.batch import Batch

    run = given.prepare(scene, batch.seconds)
    counts: Counter[str] = Counter()
    lengths: dict[str, float] = defaultdict(float)
    try:
        with progress_bar() as report:
            for result in Batch([run], games).play(batch.workers(), batch.results, report, warn):
                counts[result.outcome] += 1
                lengths[result.outcome] += result.seconds
    except TouchlineError:
        if counts:
            kept = f", which are kept in {batch.results}" if batch.results else ""
            warn(f"The run stopped after {counts.total():,} of {games:,} games{kept}.")
            _print_outcomes(counts, lengths)
        raise
    _print_outcomes(counts, lengths)


def _print_outcomes(counts: Counter[str], lengths: dict[str, float]) -> None:
    print_table(
        ("outcome", "games", "share", "mean seconds"),
        [
            (name, n, f"{n / counts.total():.0%}", f"{lengths[name] / n:.2f}")
            for name, n in counts.most_common()
        ],
    )
