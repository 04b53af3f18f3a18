import pytest

from touchline.engine.errors import InputError
from touchline.engine.formats.mesh import read_mesh

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4"


@pytest.mark.parametrize(
    ("plain", "written"),
    [
        ("f 1 3 2", "f 1 3 \\\n  2"),
        ("f 1 3 2", "f\\\r\n1/1 \\ \r\n3/2\\\r\n2/3"),
        ("v 1 0 0", "v 1 \\\n0 0"),
        ("f 2 3 4", "f 2 3 4 \\"),
        ("v 1 0 0", "# from C:\\models\\\nv 1 0 0"),
        ("v 1 0 0", "mtllib C:\\models\\\nv 1 0 0"),
        ("v 1 0 0", "vn 1 \\\n0 0\nv 1 0 0"),
        ("f 1 2 4", "f 1 2\nf -1\nf\nl 1 2\nf 1 2 4"),
    ],
)
def test_continued_lines_and_short_faces_change_nothing(tmp_path, plain, written):
    (tmp_path / "plain.obj").write_text(TETRAHEDRON)
    (tmp_path / "odd.obj").write_bytes(TETRAHEDRON.replace(plain, written).encode())
    vertices, faces = read_mesh(tmp_path / "odd.obj")
    assert (vertices, faces) == read_mesh(tmp_path / "plain.obj")
    assert len(vertices) == len(faces) == 4


@pytest.mark.parametrize(
    ("faces", "words"), [("f 1 2", "0 faces"), ("f 1 \\\n1 1\nf 1 \\\n2 9", "line 5")]
)
def test_a_mesh_without_sound_faces_is_refused(tmp_path, faces, words):
    (path := tmp_path / "bad.obj").write_text(f"v 0 0 0\nv 1 0 0\n{faces}")
    with pytest.raises(InputError, match=words):
        read_mesh(path)
