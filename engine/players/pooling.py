"""Bringing rounds from another machine: as a folder, as single logs, or as one ZIP file."""

import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import LOG_SUFFIX, MAX_LOG_BYTES, Log
from touchline.engine.formats.cuts import CUTS_SUFFIX, cuts_file, encoded, read_cuts, write_cuts
from touchline.engine.formats.files import MB, opened, read_bytes, replacing, safe_stem, unwritable
from touchline.engine.formats.log_copies import copies_among, read_rounds
from touchline.engine.formats.log_writer import recorded_name
from touchline.engine.players.archive import RecordedRound, list_rounds
from touchline.engine.players.background import BackgroundJob, Connection
from touchline.engine.players.home import free_name, home, logs_folder
from touchline.engine.support.wording import counted

PACK_SUFFIX = ".zip"
MAX_PACKED_FILES = 100_000
_NOT_A_PACK = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass
class Pooled:
    added: Counter[str] = field(default_factory=Counter)  # rounds, by scene
    people: Counter[str] = field(default_factory=Counter)  # the added rounds that each teaches
    known: int = 0

    @property
    def news(self) -> str:
        scenes = [f"{counted(count, 'round')} of {name}" for name, count in self.added.items()]
        people = ", ".join(f"{name} ({count})" for name, count in self.people.most_common())
        news = f"Added {' and '.join(scenes) or 'no rounds'}"
        news += f", played by {people}." if people else "."
        was = "was" if self.known == 1 else "were"
        return f"{news} {counted(self.known, 'round')} {was} here already." if self.known else news


class BackgroundPooling(BackgroundJob):
    """Exports or imports for a window. Afterwards it has `news`, or an `error`."""

    stopped_early = "It stopped early. Run `touchline rounds` to see why."

    def __init__(self, folders: Sequence[Path], scene: str) -> None:
        super().__init__()
        self.news = ""
        self._folders, self._scene = folders, scene

    def save(self) -> None:
        self._start(partial(_save, folders=self._folders, scene=self._scene), urgent=True)

    def add(self, paths: Sequence[Path]) -> None:
        self._start(partial(_add, paths=paths, folders={self._scene: self._folders}), urgent=True)


def _save(outbox: Connection, folders: Sequence[Path], scene: str) -> None:
    path = free_name(home() / "exports" / f"{safe_stem(scene)}-rounds{PACK_SUFFIX}")
    count = export_rounds(list_rounds(folders, scene), path, lambda it: outbox.send({"share": it}))
    outbox.send({"news": f"Saved {counted(count, 'round')} as {path}"})


def _add(outbox: Connection, paths: Sequence[Path], folders: Mapping[str, Sequence[Path]]) -> None:
    warnings: list[str] = []
    pooled = import_rounds(
        paths, warnings.append, folders.get, lambda it: outbox.send({"share": it})
    )
    skipped = [each for each in warnings if each.startswith("Skipped")]
    more = [f"{counted(len(skipped), 'file')} could not be used.", skipped[0]] if skipped else []
    outbox.send({"news": " ".join([pooled.news, *more])})


def export_rounds(
    rounds: Sequence[RecordedRound],
    path: Path,
    progress: Callable[[float], None] = lambda share: None,
) -> int:
    """The kept ones and their cuts, as one file. Returns their number."""
    if not (kept := [each for each in rounds if not each.dropped and each.readable]):
        raise InputError(f"{path}: there is no kept round to put in it; play some first")
    times: Counter[str] = Counter()
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as pack:
        for number, each in enumerate(kept):
            progress(number / len(kept))
            times[each.name] += 1
            stem = each.name if times[each.name] == 1 else f"{each.name}-{times[each.name]}"
            pack.writestr(stem + LOG_SUFFIX, read_bytes(each.path, MAX_LOG_BYTES))
            if stem == each.name and (cuts := each.cuts()):
                pack.writestr(stem + CUTS_SUFFIX, encoded(cuts))
    return len(kept)


def import_rounds(
    paths: Sequence[Path],
    warn: Callable[[str], None],
    folders_of: Callable[[str], Sequence[Path] | None] = lambda scene: None,
    progress: Callable[[float], None] = lambda share: None,
) -> Pooled:
    """Copy in each round that is new, byte for byte. One that is here gains only their cuts.

    They go to the first of their scene's folders, or else to its folder at home.
    """
    pooled = Pooled()
    here: dict[str, dict[str, list[RecordedRound]]] = {}  # by scene, and then by seed
    with _unpacked(paths, warn) as (sources, as_given):
        try:
            for log in read_rounds(sources, lambda message: warn(as_given(message)), progress):
                scene = str(log.header.scene.get("name"))
                places = folders_of(scene) or [logs_folder(scene)]
                if scene not in here:
                    here[scene] = {}
                    for each in list_rounds(places, scene):
                        here[scene].setdefault(str(each.seed), []).append(each)
                if twin := _twin(log, here[scene].get(str(log.header.seed), [])):
                    pooled.known += 1
                else:
                    twin = _copy_in(log, places[0])
                    pooled.added[scene] += 1
                    pooled.people.update(set(twin.teaches))
                if log.cuts:
                    file = cuts_file(twin.path, twin.name)
                    write_cuts(file, [*read_cuts([file]), *log.cuts])
        except InputError as error:
            raise InputError(as_given(str(error))) from error
    return pooled


def _twin(log: Log, candidates: Sequence[RecordedRound]) -> RecordedRound | None:
    """The same round, if it is here in full or was dropped."""
    by_path = {path: each for each in candidates for path in each.files}
    for copies in copies_among([*by_path, log.path]):
        twins = [by_path[path] for path in copies if path in by_path]
        for twin in twins if log.path in copies else ():
            if copies[0] in twin.files or (twin.dropped and twin.name == recorded_name(log.header)):
                return twin
    return None


def _copy_in(log: Log, folder: Path) -> RecordedRound:
    content = read_bytes(log.path, MAX_LOG_BYTES)
    path = free_name(folder / f"{recorded_name(log.header)}{LOG_SUFFIX}")
    with replacing(path) as temporary:
        temporary.write_bytes(content)
    return RecordedRound(path, len(content))


@contextmanager
def _unpacked(
    paths: Sequence[Path], warn: Callable[[str], None]
) -> Iterator[tuple[list[Path], Callable[[str], str]]]:
    """With a folder in place of each ZIP file, and a way to name the file again in a message."""
    sources, packs = [], {}
    with ExitStack() as stack:
        for path in paths:
            if path.suffix.lower() != PACK_SUFFIX:
                sources.append(path)
                continue
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            try:
                _unpack(path, folder)
            except InputError as error:
                if len(paths) == 1:
                    raise
                warn(f"Skipped {error}")
            sources.append(folder)
            packs[str(folder)] = str(path)

        def as_given(message: str) -> str:
            for folder, pack in packs.items():
                message = message.replace(folder, pack)
            return message

        yield sources, as_given


def _unpack(path: Path, folder: Path) -> None:
    with opened(path, MAX_LOG_BYTES) as file:
        try:
            with zipfile.ZipFile(file) as pack:
                kinds = LOG_SUFFIX, CUTS_SUFFIX
                wanted = [it for it in pack.infolist() if it.filename.lower().endswith(kinds)]
                size = sum(each.file_size for each in wanted)
                if len(wanted) > MAX_PACKED_FILES or size > MAX_LOG_BYTES:
                    raise InputError(
                        f"{path}: it holds over {MAX_PACKED_FILES:,} files or "
                        f"{MAX_LOG_BYTES // MB:,} MB; unpack it, and give the folder"
                    )
                pack.extractall(folder, wanted)  # which keeps every name inside the folder
        except (*_NOT_A_PACK, ValueError) as error:
            raise InputError(
                f"{path}: this ZIP file cannot be unpacked ({error}); copy it again"
            ) from error
        except OSError as error:
            raise unwritable(folder, error) from error
