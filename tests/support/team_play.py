"""How two teams play, measured from the places of the players and from their touches."""

import itertools
import math
import statistics
from collections import Counter
from dataclasses import dataclass, field, replace

from touchline.engine.games import load_app, open_scene
from touchline.engine.match import game_seed, play_together
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import play_games
from touchline.engine.runs.training import train
from touchline.engine.schedule import ROW
from touchline.engine.seats import make_lineup

APP = load_app()
SHORTEST_PASS = 2.0  # m
NEAR_BALL = 2.0  # m
MARKING = 2.0  # m
GOAL = 12.5  # m from the centre
_BATCH = 25


@dataclass
class Record:
    """One team's."""

    points: Counter = field(default_factory=Counter)  # won, lost, drawn
    seconds: float = 0.0
    strikes: int = 0
    passes: int = 0  # strikes after which the next touch was a mate's, some way off
    spacing: list = field(default_factory=list)  # m from each player to the nearest mate
    crowding: list = field(default_factory=list)  # whether two or more are near the ball
    guarding: list = field(default_factory=list)  # with the ball in its half: is anyone in goal?
    marking: list = field(default_factory=list)  # of rivals in its half, away from the ball

    def share(self, result):
        return self.points[result] / self.points.total()

    def mean(self, name):
        return statistics.fmean(getattr(self, name) or [math.nan])

    def a_minute(self, count):
        return 60 * count / self.seconds


def play(first, second, side, points, seed, seconds=None):
    """The records of two teams, as `--seat` names them. Ends and kick-offs alternate."""
    records, fixtures = (Record(), Record()), [("red", "blue"), ("blue", "red")]
    for turn, kickoff in enumerate(("red", "blue")):
        if not (numbers := [point for point in range(points) if point // 2 % 2 == turn]):
            continue
        scene = open_scene(APP, "teams", {"side": side, "kickoff": kickoff}, seconds=seconds)
        seats = [
            {r: who for r, who in zip(it, (first, second), strict=True) if who} for it in fixtures
        ]
        lineups = [make_lineup(APP, scene, each) for each in seats]
        for start in range(0, len(numbers), _BATCH):
            some = numbers[start : start + _BATCH]
            games = [(lineups[point % 2], game_seed(seed, point), None) for point in some]
            with play_together(APP, scene, games) as batch:
                watches = [
                    _watch(match, dict(zip(fixtures[point % 2], records, strict=True)))
                    for match, point in zip(batch.matches, some, strict=True)
                ]
                while watches:
                    batch.step()
                    watches = [each for each in watches if next(each, False)]
    return records


def clone_of(style, side, seconds, folder):
    """As of a person: it learns from one seat, among passers and against them. Returns its file."""
    seats = {"red": "scripted", "blue": "scripted", "red_1": f"scripted:{style}"}
    run = RunOptions("teams", 1, seats=seats, settings={"side": side}, seconds=min(seconds, 60))
    run = run.prepare(APP)
    lineup = run.lineup()
    lineup["red_1"] = [replace(lineup["red_1"][0], name="Teacher")]
    for game in itertools.count():
        (result,) = play_games(run, lineup, range(game, game + 1), folder / "logs")
        if (seconds := seconds - result.seconds) <= 0:
            break
    return str(train(APP, [folder / "logs"], player="Teacher").save(folder)["red"])


def _watch(match, records):
    """Yields true after looking at each tick but the last."""
    struck = None  # by whom, and where
    while True:
        if match.events or not match.tick % ROW:
            now = {name: at[:2] for name, at in match.history[0].items()}
        for event in match.events:
            player = _toucher(event)
            if player and struck and player != struck[0]:
                mates = _role(player) == _role(struck[0])
                far = math.dist(now["ball"], struck[1]) >= SHORTEST_PASS
                records[_role(player)].passes += mates and far
                struck = None
            if event.name == "strike":
                struck = player, now["ball"]
                records[_role(player)].strikes += 1
        if not match.tick % ROW:
            for role, record in records.items():
                _survey(now, role, record)
        if match.outcome is not None:
            break
        yield True
    for role, record in records.items():
        record.seconds += match.seconds
        record.points[{role: "won", "timeout": "drawn"}.get(match.outcome, "lost")] += 1


def _survey(now, role, record):
    ball, end = now["ball"], -1 if role == "red" else 1
    team = [at for name, at in now.items() if _role(name) == role]
    rivals = [at for name, at in now.items() if _role(name) not in (role, "ball")]
    for at in team:
        record.spacing.append(min(math.dist(at, mate) for mate in team if mate is not at))
    record.crowding.append(sum(math.dist(at, ball) < NEAR_BALL for at in team) > 1)
    if ball[0] * end > 0:
        record.guarding.append(any(math.dist(at, (end * GOAL, 0)) < 3 for at in team))
    for rival in rivals:
        if rival[0] * end > 0 and math.dist(rival, ball) > 3:
            record.marking.append(any(math.dist(at, rival) < MARKING for at in team))


def _toucher(event):
    names = {event.actor, event.other}
    if event.name == "contact" and "ball" in names:
        return next((name for name in names if _role(name) in ("red", "blue")), None)
    return event.actor if event.name == "strike" else None


def _role(name):
    return name.partition("_")[0]
