"""A long run from start to finish: resumed if it was interrupted, and written down as it goes."""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from threadpoolctl import threadpool_limits

from touchline.engine.batches.ledger import Ledger
from touchline.engine.batches.series import Series, play_series
from touchline.engine.batches.workers import Workers
from touchline.engine.setup import Setup
from touchline.engine.simulation import Result


@dataclass(frozen=True)
class Run:
    """`games` games of each setup in turn, numbered on from one setup to the next."""

    setups: Sequence[Setup]
    games: int
    columns: Sequence[str] = ()  # of the table, after a result's own
    labels: Sequence[Sequence[str]] = ((),)  # those columns' values, for each setup

    @cached_property
    def _series(self) -> list[Series]:
        return [Series.of(setup) for setup in self.setups]

    def identity(self) -> Iterator[bytes]:
        yield repr((self.games, self.labels, self.setups[0].recipe.logs)).encode()
        yield from (series.parcel for series in self._series)

    def play(
        self,
        workers: Workers,
        table: Path | None,
        report: Callable[[str, float], None],
        warn: Callable[[str], None],
    ) -> Iterator[Result]:
        """Every result in order, those from before an interruption included."""
        total = self.games * len(self._series)
        workers.check()  # before an earlier table is replaced
        gc.freeze()  # or every module is walked by each full collection, and again on leaving
        with (
            Ledger(table, (*Result._fields, *self.columns), self.identity()) as ledger,
            threadpool_limits(1),  # a tick's matrices are small, so BLAS's threads would only spin
        ):
            if ledger.set_aside:
                warn(f"{table}: it held another run, unfinished, which is now {ledger.set_aside}")
            done = len(ledger.rows)
            for game, seed, outcome, seconds, *_ in ledger.rows:
                yield Result(int(game), int(seed), outcome, float(seconds))
            doing = f"Resuming from game {done}" if done else "Playing"
            left = [
                (series, games)
                for index, series in enumerate(self._series)
                if (games := range(max(done, index * self.games), (index + 1) * self.games))
            ]
            for result in play_series(left, workers, lambda games: report(doing, games / total)):
                if result.game == done:
                    ledger.drop_unlisted_log(self.setups[0].recipe.logs, result.seed)
                ledger.add((*result, *self.labels[result.game // self.games]))
                report(doing, (result.game + 1) / total)
                yield result
