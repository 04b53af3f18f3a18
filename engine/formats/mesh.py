"""The polygons of a Wavefront OBJ file. Lines, points, normals and materials are passed over."""

from collections.abc import Iterator
from pathlib import Path

from touchline.components.values import Point3
from touchline.engine.errors import InputError
from touchline.engine.formats.text import read_text

MAX_FACES = 20_000  # each is drawn afresh every frame, and stored in every log
MAX_VERTICES = 3 * MAX_FACES
_FARTHEST = 1e9


def read_mesh(path: Path) -> tuple[list[Point3], list[list[int]]]:
    """Vertices, turned from the format's y-up to z-up, and faces that number them from 0."""
    vertices: list[Point3] = []
    faces: list[list[int]] = []
    for number, words in _statements(read_text(path)):
        keyword, *values = words
        try:
            if keyword == "v":
                vertices.append(_vertex(values))
            elif keyword == "f" and len(face := _face(values, len(vertices))) > 2:
                faces.append(face)  # one with fewer corners has no surface
        except ValueError as error:
            wanted = "three numbers" if keyword == "v" else "the numbers of earlier vertices"
            raise InputError(f"{path}, line {number}: give {wanted} after '{keyword}'") from error
        if len(faces) > MAX_FACES or len(vertices) > MAX_VERTICES:
            raise InputError(
                f"{path}, line {number}: there are over {MAX_FACES:,} faces or "
                f"{MAX_VERTICES:,} vertices; simplify the mesh"
            )
    if not faces:
        raise InputError(
            f"{path}: it has 0 faces of three or more corners; give an OBJ that has some"
        )
    return vertices, faces


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """The first line and the words of each. A backslash carries one on to the next line."""
    words: list[str] = []
    first = 1
    for number, line in enumerate([*text.split("\n"), ""], 1):
        code = line.partition("#")[0].rstrip().lower()
        words += code.removesuffix("\\").split()
        # A folder's name may end in a backslash too, so only what is read is carried on.
        if code.endswith("\\") and words[:1] in (["v"], ["f"]):
            continue
        if words:
            yield first, words
        first, words = number + 1, []


def _vertex(values: list[str]) -> Point3:
    x, y, z = (float(value.replace(",", ".")) for value in values[:3])
    if not abs(x) + abs(y) + abs(z) < _FARTHEST:
        raise ValueError
    return x, -z, y


def _face(values: list[str], known: int) -> list[int]:
    numbers = [int(value.partition("/")[0]) for value in values]
    if not all(0 < abs(number) <= known for number in numbers):
        raise ValueError
    return [number - 1 if number > 0 else known + number for number in numbers]
