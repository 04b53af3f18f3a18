"""The polygons of a Wavefront OBJ file. Normals, textures and materials are passed over."""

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
    for number, line in enumerate(read_text(path).split("\n"), 1):
        keyword, *values = line.partition("#")[0].lower().split() or [""]
        try:
            if keyword == "v":
                vertices.append(_vertex(values))
            elif keyword == "f":
                faces.append(_face(values, len(vertices)))
        except ValueError as error:
            wanted = "three numbers" if keyword == "v" else "three or more earlier vertices"
            raise InputError(f"{path}, line {number}: give {wanted} after '{keyword}'") from error
        if len(faces) > MAX_FACES or len(vertices) > MAX_VERTICES:
            raise InputError(
                f"{path}, line {number}: there are over {MAX_FACES:,} faces or "
                f"{MAX_VERTICES:,} vertices; simplify the mesh"
            )
    if not faces:
        raise InputError(f"{path}: it has 0 faces; give an OBJ that has some")
    return vertices, faces


def _vertex(values: list[str]) -> Point3:
    x, y, z = (float(value.replace(",", ".")) for value in values[:3])
    if not abs(x) + abs(y) + abs(z) < _FARTHEST:
        raise ValueError
    return x, -z, y


def _face(values: list[str], known: int) -> list[int]:
    numbers = [int(value.partition("/")[0]) for value in values]
    if len(numbers) < 3 or not all(0 < abs(number) <= known for number in numbers):
        raise ValueError
    return [number - 1 if number > 0 else known + number for number in numbers]
