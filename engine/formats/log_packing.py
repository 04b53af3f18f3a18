"""A log's scene and rows, packed without losing a bit. `docs/formats.md` has the layout."""

import itertools
import struct
import zlib
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from touchline.engine.formats.control_log import (
    LOG_VERSION,
    MAX_LINE,
    MAX_NUMBER,
    TRANSFORMS,
    Header,
    PackedHeader,
    PackedRows,
    PadValues,
    Row,
    Six,
    plain_number,
)
from touchline.engine.formats.documents import MAX_VALUES, check_bulk, decode
from touchline.engine.formats.files import MB

MOST_ROWS = 60
_FULL = 2 * MB  # unpacked; a crowd's second takes several lines, so that each is quick to unpack
_MOST_STATE = 8 * MB  # a full line and a row of 125,000 entities
_STEP = 1 / 60  # s. It and the next are part of the format, whatever the simulation comes to use
_FULL_TILT = 32767  # a pad reports its stick in whole steps
_LEVEL = 1  # zlib's quickest, as it runs during play

_SIX = struct.Struct("<6d")
_Steps = Annotated[int, msgspec.Meta(ge=-_FULL_TILT, le=_FULL_TILT)]
_Stick = tuple[_Steps, _Steps] | None
_Count = Annotated[int, msgspec.Meta(ge=1, le=MOST_ROWS)]


class _Layout(msgspec.Struct, omit_defaults=True):
    spans: list[tuple[_Count, list[str]]]  # so many rows running have these entities
    sticks: list[_Stick] = []  # for each pad of each row; `None` where the row itself holds it


encode = msgspec.json.Encoder(enc_hook=plain_number).encode
_decode_layout = msgspec.json.Decoder(_Layout).decode
_decode_row = msgspec.json.Decoder(Row).decode


def pack_header(header: Header) -> PackedHeader:
    """As text, the scene would be half of a short round's log."""
    named = replace(header, version=LOG_VERSION, scene={"name": header.scene.get("name", "")})
    packed = PackedHeader(*astuple(named))
    packed.packed_scene = zlib.compress(encode(header.scene))
    return packed


def unpack_header(packed: PackedHeader) -> Header:
    """Raises `ValueError`."""
    header = Header(*(getattr(packed, field) for field in Header.__struct_fields__))
    if packed.packed_scene is not None:
        header.scene = decode(_inflated(packed.packed_scene, MAX_LINE).decode(), dict[str, Any])
    return header


class RowPacker:
    """Takes consecutive rows until it is `full`. Each is copied as it stands when it is added."""

    def __init__(self) -> None:
        self.count = 0
        self.full = False
        self._tick = self._size = 0
        self._texts: list[bytes] = []
        self._spans: list[tuple[list[str], list[bytes]]] = []
        self._names: list[str] | None = None  # those of the latest span
        self._states: list[bytes] = []  # likewise
        self._sticks: list[_Stick] = []

    def add(self, row: Row) -> None:
        rest = replace(row, tick=0, state={})  # so that most rows repeat the one before
        if row.pads:
            rest.pads = {name: self._without_stick(pad) for name, pad in row.pads.items()}
        text, state = encode(rest), b"".join(itertools.starmap(_SIX.pack, row.state.values()))
        if (names := [*row.state]) != self._names:
            self._tick = row.tick - self.count
            self._names, self._states = names, []
            self._spans.append((names, self._states))
        self._states.append(state)
        self._texts.append(text)
        self._size += len(text) + len(state)
        self.count += 1
        self.full = self.count == MOST_ROWS or self._size >= _FULL

    def packed(self) -> PackedRows:
        layout = _Layout([(len(states), names) for names, states in self._spans], self._sticks)
        text = b"\n".join([encode(layout), *self._texts])
        state = b"".join(_residuals(len(names), states) for names, states in self._spans)
        return PackedRows(self._tick, zlib.compress(text, _LEVEL), zlib.compress(state, _LEVEL))

    def _without_stick(self, pad: PadValues) -> PadValues:
        """Five digits stand for seventeen, unless it is no pad that gave them."""
        x, y = pad.stick
        if abs(x) <= 1 and abs(y) <= 1:
            right, up = round(x * _FULL_TILT), round(y * _FULL_TILT)
            if right / _FULL_TILT == x and up / _FULL_TILT == y:
                self._sticks.append((right, up))
                return PadValues(dpad=pad.dpad, buttons=pad.buttons)
        self._sticks.append(None)
        return pad


def unpack(packed: PackedRows) -> tuple[list[Row], int]:
    """With their size as unpacked bytes. Raises `ValueError` or msgspec's `DecodeError`."""
    text, state = _inflated(packed.rows, MAX_LINE), _inflated(packed.state, _MOST_STATE)
    first, *texts = text.split(b"\n", MOST_ROWS)
    if len(text) > MAX_VALUES:
        check_bulk(text)
    layout = _decode_layout(first)
    if not texts or len(texts) != sum(count for count, _ in layout.spans):
        raise ValueError("the rows are not as many as their spans say")
    if len(state) != _SIX.size * sum(count * len(names) for count, names in layout.spans):
        raise ValueError("the state does not fit the entities")
    if may_have_any_shape(text):
        for each in texts:
            check_bulk(each)
    rows: list[Row] = [*map(_decode_row, texts)]
    for tick, row, placements in zip(itertools.count(packed.tick), rows, _states(layout, state)):
        row.tick, row.state = tick, placements
    if len(layout.sticks) != sum(len(row.pads) for row in rows):
        raise ValueError("the sticks are not as many as the pads")
    pads = ((row.pads, name) for row in rows for name in row.pads)
    for stick, (held, name) in zip(layout.sticks, pads, strict=False):
        if stick is not None:
            held[name] = replace(held[name], stick=(stick[0] / _FULL_TILT, stick[1] / _FULL_TILT))
    return rows, len(text) + len(state)


def may_have_any_shape(text: bytes) -> bool:
    """Elsewhere the schema bounds how deep a row is nested."""
    return b'"notes"' in text or b'"spawned"' in text


def check_row(row: Row) -> None:
    """Raises `ValueError` for what the schema of a row cannot rule out."""
    if not row.state.keys() >= row.intents.keys() >= row.started.keys():
        raise ValueError("an actor has no state or intent")
    if TRANSFORMS in row.notes:
        msgspec.convert(row.notes[TRANSFORMS], dict[str, Six])


def _inflated(deflated: bytes, limit: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(deflated, limit)
    except zlib.error as error:
        raise ValueError(f"it does not unpack: {error}") from error
    if len(content) == limit:
        raise ValueError(f"it unpacks to {limit:,} bytes or more")
    if not stream.eof:
        raise ValueError("what it packs is cut short")
    return content


def _residuals(entities: int, states: list[bytes]) -> bytes:
    """How each number's bits differ from a forecast: mostly by 0, or by the same as before."""
    numbers = np.frombuffer(b"".join(states), "<f8").reshape(len(states), entities, 6).T
    bits = numbers.view("<i8")
    changes = bits.copy()  # by part, then entity, then tick
    changes[..., 1:] -= bits[..., :-1]
    changes[:2, :, 1:] -= _forecast(numbers[:2, :, 0], numbers[4:])
    return changes.tobytes()


def _states(layout: _Layout, residuals: bytes) -> Iterator[dict[str, Six]]:
    start = 0
    for count, names in layout.spans:
        changes = np.frombuffer(residuals, "<i8", 6 * len(names) * count, start)
        start += changes.nbytes
        bits = changes.reshape(6, len(names), count).cumsum(2)
        numbers = bits.view(np.float64)
        bits[:2, :, 1:] += _forecast(numbers[:2, :, 0], numbers[4:]).cumsum(2)
        if not (abs(numbers) <= MAX_NUMBER).all():
            raise ValueError(f"the state has a number that is not within ±{MAX_NUMBER:g}")
        placements = _SIX.iter_unpack(numbers.T.astype("<f8", copy=False).tobytes())
        for _ in range(count):
            yield dict(zip(names, placements, strict=False))


def _forecast(starts: NDArray[np.float64], velocities: NDArray[np.float64]) -> NDArray[np.int64]:
    """The changes in the bits of x and y, had they followed their velocities and nothing else."""
    steps = np.empty(velocities.shape)
    steps[..., 0] = starts
    with np.errstate(all="ignore"):  # such numbers are refused when they are read
        np.multiply(velocities[..., :-1], _STEP, out=steps[..., 1:])
        path = steps.cumsum(2).view(np.int64)
    return path[..., 1:] - path[..., :-1]
