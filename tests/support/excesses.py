"""Inputs past each limit. Run with a folder, it reads them all under a cap on memory."""

import gzip
import json
import struct
import sys
import zipfile
import zlib
from pathlib import Path

from support.inputs import BVH, FIXTURES, KINDS, PAIRS, PLANTS, TRACKING
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain

HEADROOM = 200 * 2**20  # bytes, beyond what the imports have taken
_SCENE = '[scene.mine]\nbounds = [0, 0, 9, 9]\nentities.it.is_a = "o0"\n'
_HEADER = KINDS["log"].sample.splitlines()[0] + "\n"
_ROW = '{"type":"tick","tick":0,"state":{},"intents":{},"notes":{"x":%s}}\n'


def _objects(count, body):
    """A scene of the first of a chain of objects. In `body`, NEXT is the name of the next."""
    chain = "".join(
        f"object.o{n} = {{ {body} }}\n".replace("NEXT", f"o{n + 1}") for n in range(count)
    )
    return f"{chain}object.o{count} = {{}}\n{_SCENE}"


def _sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def _brain(declared):
    """With an array that is 300 MB of zeros, whatever size the ZIP declares for it."""

    def write(path):
        packer = zlib.compressobj(wbits=-15)
        megabyte = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
        with (
            zipfile.ZipFile(FIXTURES / "knn-v1.brain") as sound,
            zipfile.ZipFile(path, "w") as bomb,
        ):
            bomb.writestr("manifest.json", sound.read("manifest.json"))
            bomb.writestr("zeros.npy", megabyte * 300)
        content = bytearray(path.read_bytes())
        entry = content.rindex(b"PK\x01\x02")
        struct.pack_into("<H", content, entry + 10, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", content, entry + 24, declared)
        path.write_bytes(content)

    return write


EXCESSES = {  # the kind of file, its content or what writes it, and words of the refusal
    "content size": ("scene", _sparse(10**10), "over 8 MB"),
    "TOML nesting": ("scene", "x = " + "[" * 5000 + "]" * 5000, "nested over 64"),
    "slight TOML nesting": ("scene", "x = " + "[" * 70 + "]" * 70, "nested over 64"),
    "parts of a key": ("scene", "a." * 100_000 + "a = 1", "over 64 parts"),
    "digits": ("scene", "a = " + "9" * 5000, "digits"),
    "inheritance": ("scene", _objects(70, 'is_a = "NEXT"'), "over 64 deep"),
    "parents": ("scene", _objects(1, f"is_a = {['NEXT'] * 300}"), "over 256"),
    "parts": ("scene", _objects(30, 'parts = { a.is_a = "NEXT", b.is_a = "NEXT" }'), "over 40,000"),
    "references": ("scene", _objects(30, 'a = "@object.NEXT", b = "@object.NEXT"'), "2,000,000"),
    "count": ("scene", _objects(1, "count = 1000000"), "from 0 to 40000"),
    "number": ("scene", _objects(1, "components.Spatial.x = 1e300"), "within ±1e+09"),
    "log size": ("log", _sparse(10**10), "over 2,000 MB"),
    "log line": ("log", lambda path: path.write_text("x" * 33_000_000), "32,000,000 characters"),
    "header nesting": ("log", '{"scene":' + "[" * 5000, "nested over 100"),
    "header values": ("log", lambda path: path.write_text("[" + "{}," * 3_000_000), "4,000,000"),
    "note nesting": ("log", _HEADER + _ROW % ("[" * 200 + "]" * 200) * 2, "nested over 100"),
    "brain size": ("brain", _sparse(10**10), "over 536 MB"),
    "unpacked brain": ("brain", _brain(2**31), "over 512 MiB"),
    "understated brain": ("brain", _brain(10_000), "Bad CRC"),
    "table size": ("tracking", _sparse(10**10), "over 2,000 MB"),
    "gzip": ("tracking", gzip.compress(TRACKING.encode() * 3000) * 2000, "200 times its size"),
    "table line": ("tracking", TRACKING + "x" * 1_100_000, "line 7: the line has over"),
    "columns": ("tracking", "x," * 2000, "over 1,000 columns"),
    "rows": ("tracking", lambda path: path.write_text(TRACKING + "\n" * 20_000_000), "20,000,000"),
    "pairs": ("pairs", PAIRS + "a,1,2,3,4\n" * 100_000, "over 100,000 rows"),
    "plants": ("plants", PLANTS + "left,heel,0,4\n" * 100_000, "over 100,000 rows"),
    "motion size": ("bvh", _sparse(10**10), "over 500 MB"),
    "frames": ("bvh", BVH.replace("Frames: 2", "Frames: 900000000"), "from 0 to 5000000 frames"),
    "joints": (
        "bvh",
        BVH[: BVH.index("JOINT")] + "JOINT a {\nOFFSET 0 0 0\n" * 2000,
        "1,000 joints",
    ),
    "floor plan": ("floor-plan", ("." * 2049 + "\n") * 2049, "at most 2,048"),
    "saved map": ("chart", _sparse(10**10), "over 64 MB"),
    "vertices": ("mesh", "v 0 0 0\n" * 61_000, "60,000 vertices"),
    "drills": ("drills", '{"version":1,"drills":' + "[" * 5000, "nested over 100"),
    "pad mappings": ("pads", _sparse(10**10), "over 8 MB"),
    "commands": ("script", "sit\n" * 1001, "over 1000 commands"),
    "characters": ("script", "x" * 900_000, "over 2,000 characters"),
    "words": ("script", "sit, " * 100, "over 120 words"),
}


def refusal(kind, content, path):
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        (read_brain if kind == "brain" else KINDS[kind].read)(path)
    except (InputError, MemoryError) as error:
        return f"{type(error).__name__}: {error}"
    finally:
        path.unlink()
    return "accepted"


def main(folder):
    import resource

    refusal("scene", KINDS["scene"].sample, folder / "sound")  # which loads the games
    cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + HEADROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    missed = {}
    for name, (kind, content, words) in EXCESSES.items():
        if words not in (said := refusal(kind, content, folder / "excess")):
            missed[name] = said
    print(json.dumps(missed))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
