"""`clone export` and `clone recorder`: from the name of a file to its content."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from touchline.engine.clone.brain import KIND, Clone
from touchline.engine.errors import InputError
from touchline.engine.export.languages import LANGUAGES
from touchline.engine.export.program import Program
from touchline.engine.export.scripts import player_source, recorder_source
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.files import replacing
from touchline.engine.support.extras import needs_extra

_ONNX = ".onnx"


def export_clone(brain: BrainFile, path: Path) -> int:
    """Returns the size of the file in bytes."""
    suffix, manifest = _suffix_of(path, [_ONNX, *LANGUAGES]), brain.manifest
    if manifest.kind != KIND:
        raise InputError(
            f"{brain.path}: a '{manifest.kind}' brain cannot be exported; learn one that can "
            f"with `touchline train LOGS --method {KIND} -o DIR`, or with `touchline clone learn`"
        )
    if suffix == _ONNX and find_spec("onnx") is None:
        raise InputError(f"{path}: writing ONNX {needs_extra('onnx')}")
    program = Program.of(Clone.of(brain).network)
    if suffix == _ONNX:
        from touchline.engine.export.onnx_graph import onnx_model

        return _write(path, onnx_model(program, manifest.label))
    return _write(
        path, player_source(program, LANGUAGES[suffix], path.stem, manifest.label).encode()
    )


def export_recorder(path: Path) -> None:
    _write(path, recorder_source(LANGUAGES[_suffix_of(path, LANGUAGES)], path.stem).encode())


def _suffix_of(path: Path, known: Collection[str]) -> str:
    suffix = path.suffix.lower().replace(".mjs", ".js")
    if suffix not in known:
        raise InputError(f"{path}: its ending says what to write; use one of {', '.join(known)}")
    return suffix


def _write(path: Path, content: bytes) -> int:
    with replacing(path) as temporary:
        return temporary.write_bytes(content)
