"""Everything that the report says, gathered from logs, brains and fresh rounds of the clones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.explaining import DecisionMap, Explainer
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, BrainFile, brains_in, read_brain
from touchline.engine.formats.control_log import CORRECTION, Header, Log, StoredSeat
from touchline.engine.games import open_scene
from touchline.engine.learning.examples import REPLAYED, Example
from touchline.engine.learning.feature_sets import feature_set_of
from touchline.engine.learning.lesson import Lesson, teacher_name
from touchline.engine.learning.verdicts import EXPLAINED, Context
from touchline.engine.perception import View
from touchline.engine.plugins import App
from touchline.engine.report.coverage import Situation, worst_covered
from touchline.engine.report.curve import CurvePoint, learning_curves
from touchline.engine.report.rounds import ActorRecord, Round, play_rounds
from touchline.engine.report.scores import Score, score_parts, score_rounds
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.runs.simulation import Setting
from touchline.engine.runs.training import Progress, by_teacher, check_player, gather, prior_of
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.seats import Lineup, Seat, brain_seat, make_lineup, make_seat

_MOST_PLAY = 60  # s summed over actors, for each round asked; so a crowd plays fewer
_MOST_SETTINGS = 20
_CURVE_SHARE = 4  # each step of the learning curve plays this many times fewer rounds


@dataclass(frozen=True, slots=True)
class Maps:
    view: View
    actions: list[str]
    adaptive: DecisionMap
    fixed: dict[float, DecisionMap]  # by γ


@dataclass(frozen=True, slots=True)
class RoleComparison:
    teachers: list[str]
    brain: BrainFile
    person: list[ActorRecord]
    clone: list[ActorRecord]
    scores: list[Score]
    maps: Maps | None  # a KNN table has none
    curve: list[CurvePoint]


@dataclass(frozen=True, slots=True)
class Comparison:
    scene: Scene
    person: list[Round]
    clone: list[Round]
    scores: list[Score]
    roles: dict[str, RoleComparison]
    others: dict[str, list[str]]  # who took each of the other roles in the clones' rounds
    situations: list[Situation]


class _Recorded(NamedTuple):
    header: Header
    round: Round
    seats: Sequence[tuple[str | None, StoredSeat]]  # with their roles, those spawned too


def compare(
    app: App,
    logs: Sequence[Path],
    folder: Path,
    *,
    player: str | None = None,
    rounds: int = 200,
    seed: int = 0,
    progress: Progress = lambda doing, share: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Comparison:
    files = brains_in(folder)
    recorded: dict[str, _Recorded] = {}

    def keep(log: Log, scene: Scene) -> None:
        # A corrected round is mostly a clone's own play.
        sources = {stored.source for row in log.rows for stored in row.intents.values()}
        if not sources & {CORRECTION, REPLAYED}:
            actors = actors_in(log, scene).items()
            seats = [(it.role, seat) for name, it in actors for seat in log.seats.get(name, ())]
            recorded[str(log.path)] = _Recorded(log.header, Round.of(scene, log), seats)

    scene, examples = gather(app, logs, progress, warn, keep)
    check_player(examples, player)
    brains = {role: read_brain(files[role]) for role in scene.roles if role in files}
    if not brains:
        wanted = ", ".join(role + BRAIN_SUFFIX for role in scene.roles)
        raise InputError(f"{folder}: none of {wanted} is there; give brains for '{scene.name}'")
    taught = {
        role: chosen
        for role, brain in brains.items()
        if (chosen := _teaching([e for e in examples[role] if e.log in recorded], brain, player))
    }
    if not taught:
        raise InputError(
            f"{', '.join(map(str, logs))}: there is no uncorrected round in which "
            f"{player or 'a person or a script'} played {' or '.join(brains)}; "
            "give the logs that the brains learned from"
        )
    used = list(dict.fromkeys(each.log for chosen in taught.values() for each in chosen))
    person = [recorded[log].round for log in used]
    longest = max(each.seconds for each in person)
    clones = {role: [brain_seat(app, scene, role, files[role])] for role in taught}
    some = used[:: -(-len(used) // _MOST_SETTINGS)]
    settings = _settings(app, {Path(log): recorded[log] for log in some}, longest, clones)
    cost = sum(each.seconds * len(each.parts) for each in person) / len(person)
    rounds = min(rounds, max(1, int(_MOST_PLAY * rounds / (cost or 1))))
    clone = []
    for each in play_rounds(app, settings, rounds, seed):
        clone.append(each)
        progress("Playing the clones", 0.1 + 0.2 * len(clone) / rounds)

    def play(steps: Sequence[Mapping[str, BrainFile]]) -> list[list[ActorRecord]]:
        """All in one batch, and with the same seeds."""
        each_step = [_reseated(app, scene, settings, learned) for learned in steps]
        in_turn = [setting for alike in zip(*each_step, strict=True) for setting in alike]
        count, parts = len(steps) * -(-rounds // _CURVE_SHARE), [list[ActorRecord]() for _ in steps]
        for number, each in enumerate(play_rounds(app, in_turn, count, seed, len(steps))):
            parts[number % len(steps)] += each.parts
            progress("Learning curve", 0.75 + 0.15 * (number + 1) / count)
        return parts

    theirs = {role: _parts(chosen, recorded) for role, chosen in taught.items()}
    feature_set = feature_set_of(app.library, scene, app.features)
    lessons = {}
    for role, chosen in taught.items():
        if (manifest := brains[role].manifest).kind in EXPLAINED and manifest.method in app.methods:
            prior = prior_of(app, scene, role)
            lesson = Lesson(
                scene, role, chosen, app.features, lambda _: None, feature_set, prior=prior
            )
            lessons[role] = manifest.method, lesson
    curves = learning_curves(
        app, lessons, theirs, play, lambda share: progress("Learning curve", 0.3 + 0.45 * share)
    )
    progress("Scoring", 0.9)
    roles = {}
    for role, chosen in taught.items():
        ours = [part for each in clone for part in each.parts if part.role == role]
        if not (ours and theirs[role]):
            warn(f"{role} hardly appeared in the rounds, so it is left out; try more --rounds")
            continue
        roles[role] = RoleComparison(
            sorted({teacher_name(each.teacher) for each in chosen}),
            brains[role],
            theirs[role],
            ours,
            score_parts(scene, theirs[role], ours),
            _maps(app, scene, role, brains[role], chosen) if role in lessons else None,
            curves.get(role, []),
        )
    others = {
        role: sorted({seat.name for _, lineup in settings for seat in lineup.get(role, ())})
        for role in scene.roles
        if role not in taught
    }
    situations = worst_covered(scene, person, clone)
    return Comparison(scene, person, clone, score_rounds(person, clone), roles, others, situations)


def _teaching(examples: list[Example], brain: BrainFile, player: str | None) -> list[Example]:
    """The named player's examples; or else those of the brain's own teachers, if they are here."""
    own = [each for each in examples if teacher_name(each.teacher) in brain.manifest.teachers]
    return own if own and player is None else by_teacher(examples, player, from_brains=False)


def _parts(chosen: Sequence[Example], recorded: Mapping[str, _Recorded]) -> list[ActorRecord]:
    played = dict.fromkeys((each.log, each.actor) for each in chosen)
    return [
        part for log, actor in played for part in recorded[log].round.parts if part.actor == actor
    ]


def _settings(
    app: App, logs: Mapping[Path, _Recorded], longest: float, clones: Lineup
) -> list[Setting]:
    """One for each log. Those with the same scene and the same other players share theirs."""
    made: dict[bytes, Setting] = {}
    settings = []
    for path, log in logs.items():
        others = [(role, seat) for role, seat in log.seats if role not in clones]
        if (key := msgspec.json.encode((log.header.scene, others))) not in made:
            made[key] = _setting(app, path, log, longest, clones)
        settings.append(made[key])
    return settings


def _setting(app: App, path: Path, log: _Recorded, longest: float, clones: Lineup) -> Setting:
    """The scene of a log with the clones seated. A script returns to any other seat that it had."""
    scene = recorded_scene(app, Log(path, log.header, [], None), playable=True)
    scene.time_limit = scene.time_limit or longest
    if scene.name in app.library.names("scene") and scene.roles.keys() - clones.keys():
        scene.bundled_brains = open_scene(app, scene.name).bundled_brains
    lineup: dict[str, Sequence[Seat]] = dict(clones)
    for role in [role for role in scene.roles if role not in clones]:
        seat = next((seat for played, seat in log.seats if played == role), None)
        if seat and seat.source == "scripted" and seat.name in scene.roles[role].styles:
            lineup[role] = [make_seat(app, scene, role, f"scripted:{seat.name}")]
        else:
            lineup[role] = make_lineup(app, scene)[role]
    return scene, lineup


def _reseated(
    app: App, scene: Scene, settings: Sequence[Setting], brains: Mapping[str, BrainFile]
) -> list[Setting]:
    """With these brains in their roles. Settings that shared a lineup still do."""
    seats = {
        role: [app.brains[brain.manifest.kind](app, scene, role, brain)]
        for role, brain in brains.items()
    }
    lineups = {id(lineup): {**lineup, **seats} for _, lineup in settings}
    return [(where, lineups[id(lineup)]) for where, lineup in settings]


def _maps(app: App, scene: Scene, role: str, brain: BrainFile, examples: Sequence[Example]) -> Maps:
    """With the others where they were three quarters through a round of middling length."""
    by_log: dict[str, list[Example]] = {}
    for example in examples:
        by_log.setdefault(example.log, []).append(example)
    typical = sorted(by_log.values(), key=lambda game: game[-1].tick)[len(by_log) // 2]
    explainer = Explainer(app, scene, brain, role)
    moment = min(typical, key=lambda each: abs(each.tick - 0.75 * typical[-1].tick))
    view = moment.view(explainer.delay)
    gammas = explainer.gammas[:1] + explainer.gammas[-1:]
    fixed = {gamma: explainer.decision_map(view, gamma) for gamma in gammas}
    earlier = [each for each in typical if each.actor == moment.actor and each.tick < moment.tick]
    likeliest = explainer.decision_map(view, context=Context(earlier, moment.readings))
    return Maps(view, explainer.actions, likeliest, fixed)
