"""How the scripted styles fare against each other.

uv run python tests/benchmarks/balance.py
"""

import itertools
import statistics

from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.systems.app.cli.output import print_table

GAMES = 500
SEED = 2026  # not the one that the styles were tuned on


def row(label, results, outcomes):
    shares = [statistics.mean(result.outcome == name for result in results) for name in outcomes]
    seconds = statistics.mean(result.seconds for result in results)
    return label, *(f"{share:.0%}" for share in shares), f"{seconds:.1f}"


def main():
    scene = RunOptions().prepare().scene
    played = {}
    for styles in itertools.product(*(role.styles for role in scene.roles.values())):
        seats = {role: f"scripted:{style}" for role, style in zip(scene.roles, styles, strict=True)}
        played[", ".join(styles)] = list(
            simulate(RunOptions(seed=SEED, seats=seats).prepare(), GAMES)
        )
    played["all"] = list(itertools.chain(*played.values()))
    rows = [row(label, results, scene.outcomes) for label, results in played.items()]
    print_table(("styles", *scene.outcomes, "seconds"), rows)


if __name__ == "__main__":
    main()
