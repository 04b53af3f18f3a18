"""Rebuilds the duel's prior and opponents from the open recordings.

    python -m touchline.content.duel.rebuild_brains TABLES

`brains/CREDITS.txt` says whose they are. The files hold weights and counts, and none of the rows.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from touchline.engine.clone.brain import Clone
from touchline.engine.errors import InputError
from touchline.engine.formats.play_table import PlayTable, read_play_tables
from touchline.systems.app.cli.ending import as_a_command
from touchline.systems.app.cli.output import progress_bar, warn

OPPONENTS = {  # in the lobby's order; the first is the default, and the last two won most
    "p38": "the learner",
    "p08": "the blocker",
    "p12": "the fidget",
    "p22": "the cool head",
    "p23": "the dribbler",
}
_ABSENT = 3.0  # s without an arrow key


def rebuild(tables: Path, output: Path = Path(__file__).parent / "brains") -> None:
    with progress_bar() as report:
        table = read_play_tables(
            [tables], ["move", "kick"], warn=warn, progress=lambda share: report("Reading", share)
        )
        if missing := OPPONENTS.keys() - table.players:
            raise InputError(
                f"{tables}: {min(missing)} did not play; give the folder of open tables"
            )
        _leave_out_absences(table)
        prior = Clone.learn(table, None, 0, lambda share: report("Learning the prior", share))
        prior.save(output / "prior.brain")
        for number, (player, nickname) in enumerate(OPPONENTS.items(), 1):
            report("Learning the opponents", number / len(OPPONENTS))
            theirs = table.only([segment for segment in table.segments if segment.player == player])
            clone = replace(
                Clone.learn(theirs, prior, 0, lambda share: None),
                teachers=[f"{player}, {nickname}"],
            )
            clone.save(output / "opponents" / f"{number}-{player}.brain")


def _leave_out_absences(table: PlayTable) -> None:
    """People stop to chat, and wait for each other. A bundled opponent should get on with it."""
    idle = table.actions["move"].indices(["none"]) == 0
    stretches = np.cumsum(~idle)
    table.weights[idle & (np.bincount(stretches)[stretches] > _ABSENT * table.rate)] = 0


if __name__ == "__main__":
    with as_a_command():
        if len(sys.argv) != 2:
            raise InputError("give the folder of the open recordings' play tables")
        rebuild(Path(sys.argv[1]))
