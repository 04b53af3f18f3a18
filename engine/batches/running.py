"""A long run from start to finish: resumed if it was interrupted, and written down as it goes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from touchline.engine.batches.ledger import Ledger
from touchline.engine.batches.parcel import pack
from touchline.engine.batches.workers import Workers
from touchline.engine.match import game_seed
from touchline.engine.setup import Setup
from touchline.engine.simulation import Result, check_playable, play_series


@dataclass(frozen=True, slots=True)
class Run:
    """`games` games of each setup in turn, numbered on from one setup to the next."""

    setups: Sequence[Setup]
    games: int
    columns: Sequence[str] = ()  # of the table, after a result's own
    labels: Sequence[Sequence[str]] = ((),)  # those columns' values, for each setup

    def identity(self) -> Iterator[bytes]:
        yield repr((self.games, self.labels, self.setups[0].recipe.logs)).encode()
        yield from map(pack, self.setups)

    def play(
        self, workers: Workers, table: Path | None, report: Callable[[str, float], None]
    ) -> Iterator[Result]:
        """Every result in order, those from before an interruption included."""
        for setup in self.setups:
            check_playable(setup)
        total = self.games * len(self.setups)
        with Ledger(table, (*Result._fields, *self.columns), self.identity()) as ledger:
            done = len(ledger.rows)
            for game, seed, outcome, seconds, *_ in ledger.rows:
                yield Result(int(game), int(seed), outcome, float(seconds))
            doing = f"Resuming from game {done}" if done else "Playing"
            recipe = self.setups[0].recipe
            ledger.drop_unlisted_log(recipe.logs, game_seed(recipe.seed, done))
            left = [
                (setup, games)
                for index, setup in enumerate(self.setups)
                if (games := range(max(done, index * self.games), (index + 1) * self.games))
            ]
            for result in play_series(left, workers):
                ledger.add((*result, *self.labels[result.game // self.games]))
                report(doing, (result.game + 1) / total)
                yield result
