"""A long run from start to finish: resumed if it was interrupted, and written down as it goes."""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from threadpoolctl import threadpool_limits

from touchline.engine.runs.results_table import ResultsTable
from touchline.engine.runs.run import Run
from touchline.engine.runs.series import Series, play_series
from touchline.engine.runs.simulation import Result
from touchline.engine.runs.workers import Workers


@dataclass(frozen=True)
class Batch:
    """`games` games of each run in turn, numbered on from one run to the next."""

    runs: Sequence[Run]
    games: int
    columns: Sequence[str] = ()  # of the table, after a result's own
    labels: Sequence[Sequence[str]] = ((),)  # those columns' values, for each run

    @cached_property
    def _series(self) -> list[Series]:
        return [Series.of(run) for run in self.runs]

    def identity(self) -> Iterator[bytes]:
        yield repr((self.games, self.labels, self.runs[0].options.logs)).encode()
        yield from (series.payload for series in self._series)

    def play(
        self,
        workers: Workers,
        table: Path | None,
        report: Callable[[str, float], None],
        warn: Callable[[str], None],
    ) -> Iterator[Result]:
        """Every result in order, those from before an interruption included."""
        total = self.games * len(self._series)
        gc.freeze()  # or every module is walked by each full collection, and again on leaving
        with (
            workers.connected(warn) as workers,  # before an earlier table is replaced
            ResultsTable(table, (*Result._fields, *self.columns), self.identity()) as results,
            threadpool_limits(1),  # a tick's matrices are small, so BLAS's threads would only spin
        ):
            if results.set_aside:
                warn(f"{table}: it held another run, unfinished, which is now {results.set_aside}")
            done = len(results.rows)
            for game, seed, outcome, seconds, *_ in results.rows:
                yield Result(int(game), int(seed), outcome, float(seconds))
            doing = f"Resuming from game {done}" if done else "Playing"
            report(doing, done / total)  # a large scene takes seconds to reach its first tick
            left = [
                (series, games)
                for index, series in enumerate(self._series)
                if (games := range(max(done, index * self.games), (index + 1) * self.games))
            ]
            for result in play_series(left, workers, lambda games: report(doing, games / total)):
                if result.game == done:
                    results.drop_unlisted_log(self.runs[0].options.logs, result.seed)
                results.add((*result, *self.labels[result.game // self.games]))
                report(doing, (result.game + 1) / total)
                yield result
