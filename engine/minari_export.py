"""Logs as Minari datasets, one for each role, in the spaces of the environment for agents."""

import itertools
import re
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from touchline.engine.agent_observations import observation_bounds
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, Log
from touchline.engine.formats.files import move, safe_stem, unwritable
from touchline.engine.plugins import App
from touchline.engine.runs.episodes import Episode, episodes_in, row_after
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.support.extras import needs_extra
from touchline.engine.support.wording import counted

try:
    import gymnasium
    import h5py  # noqa: F401  Minari would miss it only once the work was done
    import minari
    from minari.data_collector import EpisodeBuffer
    from minari.dataset.minari_storage import MinariStorage

    from touchline.engine.env import single_env
    from touchline.engine.env.agent_run import box_of
except ModuleNotFoundError as error:
    raise InputError(f"--minari {needs_extra('minari')}") from error

_BY_HAND = (*PEOPLE, CORRECTION)


class WrittenDataset(NamedTuple):
    name: str  # as `minari.load_dataset` takes it
    players: list[str]
    episodes: int
    steps: int


@dataclass
class _RolePlay:
    """Episodes that have the same observations and actions."""

    scene: Scene
    role: str
    episodes: list[tuple[Episode, Path, int]] = field(default_factory=list)  # with log and seed


def write_minari(
    app: App,
    folder: Path,
    logs: Iterable[Log],
    warn: Callable[[str], None],
    player: str | None = None,
    game: Path | None = None,
) -> list[WrittenDataset]:
    """Each role from the people who played it or, where none did, from everyone who did."""
    plays = _gathered(app, logs, warn)
    names = {each.teacher.name for play in plays for each, *_ in play.episodes}
    if not names:
        raise InputError(
            "no log has play that an agent could have had; give logs of a scene with an `observe` "
            "list and a role with `actions`"
        )
    if player is not None and player.casefold() not in map(str.casefold, names):
        raise InputError(f"--player {player}: nobody of that name played; {suggest(player, names)}")
    written = []
    for play in plays:
        if player is not None:
            theirs = [
                it for it in play.episodes if it[0].teacher.name.casefold() == player.casefold()
            ]
        else:
            theirs = [
                it for it in play.episodes if it[0].teacher.source in _BY_HAND
            ] or play.episodes
        if theirs:
            try:
                written.append(_write(app, folder, replace(play, episodes=theirs), game, warn))
            except OSError as error:
                raise unwritable(folder, error) from error
    return written


def _gathered(app: App, logs: Iterable[Log], warn: Callable[[str], None]) -> list[_RolePlay]:
    plays: dict[object, _RolePlay] = {}
    early = []
    for log in logs:
        try:
            scene = recorded_scene(app, log)
        except InputError as error:
            warn(f"Skipped {error}")
            continue
        if not scene.columns:
            warn(f"Skipped {log.path}: '{scene.name}' declares nothing to `observe`")
            continue
        if (after := row_after(app, log)) is None:
            early.append(log.path)
        for episode in episodes_in(log, scene, after):
            role = episode.role
            kind = scene.name, role, tuple(scene.columns), tuple(scene.roles[role].actions)
            play = plays.setdefault(kind, _RolePlay(scene, role))
            play.episodes.append((episode, log.path, log.header.seed))
    if early:
        warn(
            f"{counted(len(early), 'log')}, such as {early[0]}, cannot be played again exactly "
            "here, so the last observation of each is from 1/60 s before its end"
        )
    return list(plays.values())


def _write(
    app: App, folder: Path, play: _RolePlay, game: Path | None, warn: Callable[[str], None]
) -> WrittenDataset:
    scene, episodes = play.scene, [each for each, *_ in play.episodes]
    actions = list(scene.roles[play.role].actions)
    stem = f"{safe_stem(scene.name)}-{safe_stem(play.role)}"
    name = next(it for n in itertools.count() if not (folder / (it := f"{stem}-v{n}")).exists())
    space = box_of(observation_bounds(scene))
    if (spec := _environment(app, play, game)) is None:
        warn(f"{name} has no environment: '{scene.name}' is not installed as recorded")
    players = sorted({each.teacher.name for each in episodes})
    folder.mkdir(parents=True, exist_ok=True)
    # Minari loses its own files under a relative path.
    with tempfile.TemporaryDirectory(dir=folder.resolve(), prefix=".", suffix=".part") as scratch:
        (whole := Path(scratch, name)).mkdir()
        choices = gymnasium.spaces.Discrete(len(actions))
        storage = MinariStorage.new(whole / "data", space, choices, spec)
        storage.update_metadata(
            {
                "dataset_id": name,
                "minari_version": minari.__version__,
                "description": f"The {play.role} in Touchline's {scene.name}, ten steps a second.",
                "observation_names": list(scene.columns),
                "action_names": actions,
            }
        )
        storage.update_episodes(_buffer(each, seed, space) for each, _, seed in play.episodes)
        storage.update_episode_metadata(
            {
                "log": log.name.encode(errors="replace").decode(),
                "tick": each.tick,
                "actor": each.actor,
                "player": each.teacher.name,
                "source": each.teacher.source,
            }
            for each, log, _ in play.episodes
        )
        move(whole, folder / name)
    return WrittenDataset(name, players, len(episodes), sum(len(it.actions) for it in episodes))


def _environment(app: App, play: _RolePlay, game: Path | None) -> Any:
    """Gymnasium's recipe, if the installed scene is like the log's."""
    scene = play.scene
    if scene.name not in app.library.names("scene"):  # any other name would be taken for a path
        return None
    settings = {  # a log must not lead to a file
        key: value
        for key, value in scene.parameters.items()
        if not isinstance(value, str) or re.fullmatch(r"\w+", value)
    }
    options = {"agent": play.episodes[0][0].actor, "settings": settings}
    for where in [scene.name, *([str(game.resolve())] if game else [])]:
        try:
            env = single_env(where, **options)  # type: ignore[arg-type]
        except InputError:
            continue
        alike = env.action_names() == list(scene.roles[play.role].actions)
        if alike and env.observation_space.shape == (len(scene.columns),):
            return replace(gymnasium.spec("Touchline-v0"), kwargs={"scene": where, **options})
    return None


def _buffer(episode: Episode, seed: int, space: Any) -> EpisodeBuffer:
    going = [False] * (len(episode.actions) - 1)
    return EpisodeBuffer(
        seed=seed,
        observations=list(np.clip(episode.observations, space.low, space.high)),
        actions=episode.actions,
        rewards=episode.rewards,
        terminations=[*going, episode.terminated],
        truncations=[*going, not episode.terminated],
        infos={},
    )
