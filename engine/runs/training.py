"""From control logs to a brain for each role."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import (
    BrainFile,
    read_brain,
    role_file,
    write_brain,
)
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, Log, StoredSeat
from touchline.engine.formats.log_copies import read_rounds
from touchline.engine.formats.log_writer import recorded_name
from touchline.engine.games import open_scene
from touchline.engine.learning import network_method
from touchline.engine.learning.columns import from_other_side
from touchline.engine.learning.examples import REPLAYED, Example, examples_by_role
from touchline.engine.learning.feature_sets import feature_set_of
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.memory import has_memory, remembered_examples
from touchline.engine.learning.seated_network import SeatedNetwork
from touchline.engine.learning.snapshots import SnapshotFile
from touchline.engine.plugins import App
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import bundled_prior

DEFAULT_METHOD = network_method.METHOD
MIN_EXAMPLES = 20  # about four seconds of play

Progress = Callable[[str, float], None]
"""Told what is being done, and the share of the whole job that is complete."""

_READING_SHARE = 0.1
_BY_HAND = (*PEOPLE, CORRECTION)
_ITSELF = StoredSeat("brain", "")  # with no name, since it adds no teacher


@dataclass(slots=True)
class Trained:
    brains: dict[str, BrainFile] = field(default_factory=dict)
    advice: dict[str, str] = field(default_factory=dict)  # what to record, for roles without one

    def save(self, folder: Path) -> dict[str, Path]:
        paths = {role: role_file(folder, role) for role in self.brains}
        for role, path in paths.items():
            write_brain(path, self.brains[role])
        return paths


def train(
    app: App,
    logs: Iterable[Path],
    *,
    method: str | None = None,
    player: str | None = None,
    from_brains: bool = False,
    base: Mapping[str, Path] | None = None,
    progress: Progress = lambda doing, share: None,
    warn: Callable[[str], None] = lambda message: None,
    also: Callable[[Log, Scene], None] = lambda log, scene: None,
) -> Trained:
    """Learn each role from the people who played it or, where none did, from its other teachers.

    Corrections always count. A role in `base` also learns what that brain remembers; from the
    logs it then takes only what people did and the brain has not seen. Unless `method` says
    otherwise, it keeps that brain's method. `also` sees each log before it is learned from.
    """
    if method and method not in app.methods:
        raise InputError(
            f"--method {method}: there is no such method; {suggest(method, app.methods)}"
        )
    names: dict[str, str] = {}  # that the logs were recorded under

    def note(log: Log, scene: Scene) -> None:
        names[str(log.path)] = recorded_name(log.header)
        also(log, scene)

    scene, examples = gather(app, list(logs), progress, warn, note)
    check_player(examples, player)
    if base and not base.keys() & scene.roles.keys():
        warn(f"--base has no brain for {' or '.join(scene.roles)}, so it was not used.")
    feature_set = feature_set_of(app.library, scene, app.features)
    sides = scene.table.sides if player is not None else ()
    examples |= {  # what a person did at either end teaches both
        role: examples[role] + from_other_side(scene, by_teacher(examples[other], player, False))
        for role, other in zip(sides, reversed(sides), strict=True)
    }
    trained = Trained()
    for index, role in enumerate(examples):
        chosen = by_teacher(examples[role], player, from_brains)
        earlier = read_brain(base[role]) if base and role in base else None
        if earlier:
            chosen = _on_top_of(earlier, chosen, examples[role], scene, role, names)
        if advice := _what_to_record(scene, role, chosen, examples[role], player):
            trained.advice[role] = advice
            continue
        twin = trained.brains.get(sides[0]) if role in sides and not base else None
        if twin and twin.manifest.kind == network_method.METHOD:  # a network plays at either end
            trained.brains[role] = twin
            continue

        def report(share: float, role: str = role, index: int = index) -> None:
            done = (index + share) / len(examples)
            progress(f"Learning {role}", _READING_SHARE + (1 - _READING_SHARE) * done)

        prior = earlier if earlier and _is_bare_network(earlier) else prior_of(app, scene, role)
        manifest = earlier.manifest if earlier else None
        lesson = Lesson(scene, role, chosen, app.features, report, feature_set, manifest, prior)
        kept = manifest.method if manifest and manifest.method in app.methods else DEFAULT_METHOD
        brain = trained.brains[role] = app.methods[method or kept](lesson)
        learned = {names[each.log] for each in chosen if each.log in names}
        brain.manifest.rounds = sorted(learned | (_rounds_in(earlier) if earlier else set()))
    return trained


def prior_of(app: App, scene: Scene, role: str) -> BrainFile | None:
    """The installed scene's, so that old logs gain from it, unless the logs' scene was another."""
    if scene.name not in app.library.names("scene"):
        return None
    path = bundled_prior(open_scene(app, scene.name), role)
    if path is None:
        return None
    prior = read_brain(path)
    try:
        SeatedNetwork(prior, scene, role)
    except InputError:
        return None
    return prior


def gather(
    app: App,
    paths: Sequence[Path],
    progress: Progress,
    warn: Callable[[str], None],
    also: Callable[[Log, Scene], None] = lambda log, scene: None,
) -> tuple[Scene, dict[str, list[Example]]]:
    """The examples of whichever scene most of the logs are of. `also` sees each log."""
    games, file = [], SnapshotFile()
    firsts: dict[Hashable, tuple[tuple[int, Path], Scene]] = {}  # of each kind, by seed
    scene_of = _scene_reader(app)
    for log in read_rounds(paths, warn, lambda share: progress("Reading", _READING_SHARE * share)):
        try:
            scene, kind = scene_of(log)
        except InputError as error:
            warn(f"Skipped {error}")
            continue
        also(log, scene)
        place = log.header.seed, log.path  # so that the time of recording cannot change a brain
        if kind not in firsts or place < firsts[kind][0]:
            firsts[kind] = place, scene
        games.append((place, kind, examples_by_role(log, scene, file)))
    if not games:
        raise InputError(f"{paths[0]}: no log has a scene that can be read; record new ones")
    games.sort(key=lambda game: game[0])
    commonest = Counter(kind for _, kind, _ in games).most_common(1)[0][0]
    main = firsts[commonest][1]
    examples: dict[str, list[Example]] = {role: [] for role in main.roles}
    for (_, path), kind, found in games:
        if kind.signature != commonest.signature:
            warn(f"Skipped {path}: its scene is unlike '{main.name}'; train on it separately")
            continue
        for role in examples:
            examples[role] += found[role]
    return main, examples


class _SceneKind(NamedTuple):
    name: str
    signature: Hashable


def _scene_reader(app: App) -> Callable[[Log], tuple[Scene, _SceneKind]]:
    """Logs in a row mostly have one scene, which takes as long to compile as a game to read."""
    latest: dict[bytes, tuple[Scene, _SceneKind]] = {}

    def scene_of(log: Log) -> tuple[Scene, _SceneKind]:
        if (text := msgspec.json.encode(log.header.scene)) not in latest:
            scene = recorded_scene(app, log)
            latest.clear()
            latest[text] = scene, _SceneKind(scene.name, _signature(scene))
        return latest[text]

    return scene_of


def _signature(scene: Scene) -> Hashable:
    """What logs must share to be learned from together."""
    actions = frozenset((name, *role.actions) for name, role in scene.roles.items())
    return tuple(scene.columns), actions


def check_player(examples: Mapping[str, Sequence[Example]], player: str | None) -> None:
    names = {example.teacher.name for found in examples.values() for example in found}
    if player is not None and player.casefold() not in map(str.casefold, names):
        raise InputError(f"--player {player}: nobody of that name played; {suggest(player, names)}")


def by_teacher(examples: Sequence[Example], player: str | None, from_brains: bool) -> list[Example]:
    barred = (REPLAYED,) if from_brains else (REPLAYED, "brain")
    usable = [each for each in examples if each.teacher.source not in barred]
    if player is not None:
        return [each for each in usable if each.teacher.name.casefold() == player.casefold()]
    if from_brains or not any(each.teacher.source in PEOPLE for each in usable):
        return usable
    return [each for each in usable if each.teacher.source in _BY_HAND]


def _is_bare_network(brain: BrainFile) -> bool:
    """One that keeps no examples. It is built on as a prior."""
    return brain.manifest.kind == network_method.METHOD and not has_memory(brain)


def _rounds_in(brain: BrainFile) -> set[str]:
    """Those that it remembers. An older brain has only the names of their files."""
    manifest = brain.manifest
    return set(manifest.rounds or (Path(log).stem for log in manifest.logs if has_memory(brain)))


def _on_top_of(
    brain: BrainFile,
    new: Sequence[Example],
    every: Sequence[Example],
    scene: Scene,
    role: str,
    names: Mapping[str, str],
) -> list[Example]:
    if _is_bare_network(brain):  # its own play in the corrected rounds stands in for examples
        rounds = {each.log for each in new}
        return [
            each if each.teacher.source in _BY_HAND else replace(each, teacher=_ITSELF)
            for each in every
            if each.log in rounds
        ]
    known = _rounds_in(brain)
    seen = {log for log, name in names.items() if name in known}
    if not brain.manifest.rounds:
        seen |= {log for log in names if Path(log).stem in known}
    return remembered_examples(brain, scene, role) + [
        each for each in new if each.teacher.source in _BY_HAND and each.log not in seen
    ]


def _what_to_record(
    scene: Scene, role: str, chosen: Sequence[Example], every: Sequence[Example], player: str | None
) -> str | None:
    if not chosen and player is not None:
        return f"{player} never played {role}. Record some rounds in that seat."
    if not chosen and every:
        return (
            f"Only brains played {role}. Record rounds with a person or `--seat {role}=scripted` "
            "there, or pass --from-brains."
        )
    if chosen and all(each.teacher.source == CORRECTION for each in chosen):
        return (
            f"There are only corrections of {role}. Add the logs that its brain learned from, or "
            "give that brain with --base."
        )
    if len(chosen) < MIN_EXAMPLES:
        return (
            f"There is too little of {role} to learn from: {len(chosen)} decisions, where "
            f"{MIN_EXAMPLES} is the least. Record more rounds; twenty make a good clone."
        )
    runs = {name for name, action in scene.roles[role].actions.items() if action.direction}
    if runs and not any(example.action in runs for example in chosen):
        return f"The {role} never moved. Record some rounds in which that player runs."
    return None
