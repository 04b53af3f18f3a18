"""`touchline simulate`."""

from collections import Counter
from typing import Annotated

import typer

from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, warn
from touchline.systems.app.cli.scene_options import SceneOptions, runs_a_scene


@runs_a_scene(seed=0)
def simulate(
    given: SceneOptions,
    scene: options.SceneName = "football",
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many to play.")] = 1,
    seconds: options.Seconds = None,
    results: options.Results = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
) -> None:
    """Play matches without a window."""
    from touchline.engine.runs.batch import Batch
    from touchline.engine.runs.workers import Workers

    options.spare_stored_work(results)
    run = given.prepare(scene, seconds)
    counts: Counter[str] = Counter()
    lengths: dict[str, float] = {}
    with progress_bar() as report:
        for result in Batch([run], games).play(Workers(jobs, cluster), results, report, warn):
            counts[result.outcome] += 1
            lengths[result.outcome] = lengths.get(result.outcome, 0.0) + result.seconds
    print_table(
        ("outcome", "games", "share", "mean seconds"),
        [
            (name, n, f"{n / games:.0%}", f"{lengths[name] / n:.2f}")
            for name, n in counts.most_common()
        ],
    )
