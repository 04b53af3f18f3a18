"""How like their teachers clones play, by method, over every match-up of styles.

uv run python tests/benchmarks/likeness.py [--teachers people|habits] [--seeds 10] [--keep DIR]

Each seed records 20 games, learns from them, and plays 100 fresh rounds with each method and
with the teachers. The whole run takes about 40 minutes of CPU; `--keep` makes it resumable.
"""

import argparse
import itertools
import pickle
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

import held_out_teachers

from support import people
from support.peer_learners import PEERS, peer_seat
from touchline.components.intent import IDLE
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match, game_seed
from touchline.engine.runs.training import train
from touchline.engine.seats import Seat, make_seat
from touchline.systems.app.cli.output import print_table, progress_bar

GAMES, ROUNDS = 20, 100  # for each seed
TEACHER = "teacher"
METHODS = ("network", "layered", "paper", "knn", *PEERS)
OUTCOMES = ("goal", "tackled", "saved", "out", "timeout")
HABITS = (
    ("curler", "shepherd", "leaner"),
    ("curler", "erratic", "rusher"),
    ("moody", "shepherd", "rusher"),
    ("moody", "erratic", "leaner"),
)
UNSEEN = [(x, y) for x in (-23, -12, -1) for y in (-9.5, 9.5)]  # logs start it near (-10.5, 0)
STANDING = Seat("scripted", "statue", lambda match, actor: lambda: IDLE)

APP = load_app()
SCENE = open_scene(APP)
MOVED = [open_scene(APP, settings={"defence_x": [x, x], "defence_y": [y, y]}) for x, y in UNSEEN]
MATCHUPS = {
    "styles": list(itertools.product(*(role.styles for role in SCENE.roles.values()))),
    "people": people.MATCHUPS,
    "habits": HABITS,  # never tune on these
}


def play(lineup, seed, scene=SCENE):
    """A round's outcome, seconds, whether there was a shot, and each role's route."""
    states, shot = [], False
    with Match(APP, scene, lineup, seed) as match:
        while match.outcome is None:
            match.step()
            states.append(match.history[0])
            shot = shot or bool(match.events and any(e.name == "kick" for e in match.events))
    moments = np.linspace(0, len(states) - 1, 10).astype(int)
    routes = np.array([[states[at][role][:2] for at in moments] for role in SCENE.roles])
    return match.outcome, match.seconds, shot, routes


def teaching(styles):
    def seat(role, style):
        if style in SCENE.roles[role].styles:
            return make_seat(APP, SCENE, role, f"scripted:{style}")
        if style in people.PEOPLE:
            return people.seat(style)
        return held_out_teachers.seat(getattr(held_out_teachers, style))

    return {role: [seat(role, style)] for role, style in zip(SCENE.roles, styles, strict=True)}


def record(styles, seed, folder, games=GAMES):
    lineup = teaching(styles)
    for game in range(games):
        with Match(APP, SCENE, lineup, game_seed(seed, game), journal=LogWriter(folder)) as match:
            match.play()


def learn(method, logs):
    if method in PEERS:
        APP.methods[method] = lambda lesson: peer_seat(method, lesson)
        return {role: [seat] for role, seat in train(APP, [logs], method=method).brains.items()}
    return {
        role: [APP.brains[brain.manifest.kind](APP, SCENE, role, brain)]
        for role, brain in train(APP, [logs], method=method).brains.items()
    }


def trial(method, styles, seed, logs):
    if method != TEACHER and not any(logs.iterdir()):
        record(styles, seed, logs)
    start = time.process_time()
    lineup = teaching(styles) if method == TEACHER else learn(method, logs)
    training = time.process_time() - start
    # A role that cannot be learned, such as a keeper who never moved, stands still.
    lineup = {role: lineup.get(role, [STANDING]) for role in SCENE.roles}
    fresh = (game_seed(seed, game) for game in itertools.count(1000 if method == TEACHER else 2000))
    return {
        "training": training,
        "rounds": [play(lineup, next(fresh)) for _ in range(ROUNDS)],
        "playing": [play(lineup, next(fresh), scene)[2] for scene in MOVED],
        "standing": [play(lineup | {"defence": [STANDING]}, next(fresh), s)[2] for s in MOVED],
    }


def run(methods, matchups, seeds, keep):
    """The trials of each seed, by method and match-up."""
    trials = {method: {styles: [] for styles in matchups} for method in methods}
    jobs = list(itertools.product(range(seeds), enumerate(matchups)))
    with progress_bar() as report:
        for done, (seed, (number, styles)) in enumerate(jobs):
            report("Playing", done / len(jobs))
            with tempfile.TemporaryDirectory() as logs:
                for method in methods:
                    file = keep / f"{method}-{'-'.join(styles)}-{seed}.pickle"
                    if not file.exists():
                        result = trial(method, styles, 10_000 + 100 * seed + number, Path(logs))
                        file.write_bytes(pickle.dumps(result))
                    trials[method][styles].append(pickle.loads(file.read_bytes()))
    return trials


def rounds_of(trials):
    return [each for one in trials for each in one["rounds"]]


def shares(rounds):
    return np.array([np.mean([each[0] == outcome for each in rounds]) for outcome in OUTCOMES])


def distance(rounds, others):
    return np.abs(shares(rounds) - shares(others)).sum() / 2


def seconds(rounds):
    return np.mean([each[1] for each in rounds])


def on_the_left(rounds):
    return np.mean([each[3][0, 5:, 1].mean() > 0 for each in rounds])


def described(rounds):
    """What the classifier of styles sees: the routes, their width, and the round's length."""
    routes = np.array([each[3] for each in rounds])
    parts = routes, np.abs(routes[..., 1]), np.array([each[1] for each in rounds])
    return np.hstack([part.reshape(len(rounds), -1) for part in parts])


def report(trials):
    taught = {styles: rounds_of(each) for styles, each in trials[TEACHER].items()}
    judge = RandomForestClassifier(60, random_state=0).fit(
        np.vstack([described(rounds[::2]) for rounds in taught.values()]),
        [styles for styles, rounds in taught.items() for _ in rounds[::2]],
    )
    summary, detail = [], []
    for method, by_styles in trials.items():
        rows, by_seed, recognised = [], [], []
        for styles, each in by_styles.items():
            rounds, theirs = rounds_of(each), taught[styles]
            if method == TEACHER:  # half against half shows the noise, and suits the judge
                rounds, theirs = rounds[1::2], rounds[::2]
            by_seed += [distance(one["rounds"], theirs) for one in each]
            recognised.append(judge.predict(described(rounds)) == styles)
            length = seconds(rounds) / seconds(theirs) - 1
            rows.append((distance(rounds, theirs), length, shares(rounds)[3:].sum()))
            if method == METHODS[0]:
                mixes = (" ".join(f"{s:.2f}" for s in shares(r)) for r in (theirs, rounds))
                sides = f"{on_the_left(theirs):.0%} / {on_the_left(rounds):.0%}"
                detail.append(
                    (" ".join(styles), *mixes, f"{rows[-1][0]:.3f}", f"{length:+.1%}", sides)
                )
        distances, lengths, lost = np.abs(rows).T
        every = [one for each in by_styles.values() for one in each]
        right = np.vstack(recognised)
        summary.append(
            (
                method,
                f"{distances.mean():.3f} / {distances.max():.3f}",
                f"{np.mean(by_seed):.3f}",
                f"{lengths.mean():.1%} / {lengths.max():.1%}",
                f"{lost.mean():.1%} / {lost.max():.1%}",
                f"{right.mean(axis=0).min():.1%} / {right.all(axis=1).mean():.1%}",
                " / ".join(
                    f"{np.mean([t[k] for t in every]):.0%}" for k in ("standing", "playing")
                ),
                f"{np.mean([one['training'] for one in every]):.1f}",
            )
        )
    print_table(
        (
            "method",
            "distance: mean / worst",
            "of one seed",
            "length: mean / worst",
            "out + timeout: mean / worst",
            "style: worst role / all three",
            "shoots, defender standing / playing",
            "training s",
        ),
        summary,
    )
    mix = " ".join(OUTCOMES)
    print_table(("match-up", f"teacher: {mix}", "clone", "distance", "length", "left"), detail)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teachers", choices=MATCHUPS, default="styles")
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=METHODS)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="A folder for finished trials.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        keep = asked.keep or Path(scratch)
        keep.mkdir(parents=True, exist_ok=True)
        report(run([TEACHER, *asked.methods], MATCHUPS[asked.teachers], asked.seeds, keep))


if __name__ == "__main__":
    main()
