"""Drills for the people who are playing, from where their clones stray beyond their rounds."""

from collections.abc import Mapping, Sequence

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.formats.drills import Drill
from touchline.engine.formats.log_copies import read_rounds
from touchline.engine.players import archive, clones
from touchline.engine.report.coverage import worst_covered
from touchline.engine.report.rounds import Round, play_rounds
from touchline.engine.runs.run import Run
from touchline.engine.runs.training import Progress
from touchline.engine.seats import brain_seat, role_of

_TRIALS = 40  # rounds that the clones play


def weak_spots(
    run: Run,
    players: Mapping[str, str],
    rounds: Sequence[archive.RecordedRound],
    progress: Progress,
) -> list[Drill]:
    """`players` are by actor, and their clones should be up to date."""
    app, scene = run.app, run.scene
    seats, wanted = {}, set()
    for actor, name in players.items():
        role = role_of(scene, actor)
        if (file := clones.clone_file(scene, name, role)).exists():
            seats[role] = [brain_seat(app, scene, role, file)]
            wanted.add((actor, name.casefold()))
    paths = [
        each.path
        for each in rounds
        if not each.dropped
        and wanted & {(a, s.name.casefold()) for a, s in each.players.items() if s.source in PEOPLE}
    ]
    if not paths:
        raise TouchlineError("There is no clone to test yet. Play some more rounds first.")
    logs = read_rounds(paths[: clones.MAX_ROUNDS], warn=lambda message: None)
    theirs = [Round.of(scene, log) for log in logs]
    trials = []
    lineup = run.lineup(without=run.options.seats) | seats
    for each in play_rounds(app, [(scene, lineup)], _TRIALS, run.options.seed):
        trials.append(each)
        progress("Looking for weak spots", len(trials) / _TRIALS)
    return [situation.drill for situation in worst_covered(scene, theirs, trials)]
