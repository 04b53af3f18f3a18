"""CPU seconds to read the logs and learn three brains, at 20 games and at 200.

uv run python tests/benchmarks/training_time.py
"""

import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.training import train
from touchline.systems.app.cli.output import print_table

SIZES = (20, 200)


def main():
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        seats = dict.fromkeys(("offence", "defence", "keeper"), "scripted")
        run = RunOptions(seats=seats, logs=Path(folder)).prepare()
        list(simulate(run, max(SIZES)))
        logs = sorted(Path(folder).iterdir())
        train(run.app, logs[:2])  # so that neither size pays for the imports
        seconds = []
        for games in SIZES:
            start = time.process_time()
            train(run.app, logs[:games])
            seconds.append(time.process_time() - start)
    rows = [(n, f"{s:.1f}", f"{s / seconds[0]:.1f}×") for n, s in zip(SIZES, seconds, strict=True)]
    print_table(("games", "CPU s", "against 20 games"), rows)


if __name__ == "__main__":
    main()
