"""Every kind of text reads the same however it was saved, or is refused with the cause."""

import codecs
import gzip
import re
import shutil
import tracemalloc
import unicodedata
from collections import deque

import pytest

from support.inputs import FIXTURES, KINDS, MESH, PAIRS, PLANTS, TRACKING, fresh_app
from touchline.content.coverage.tracking.pairs import read_pairs
from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB
from touchline.engine.formats.log_reader import log_files
from touchline.engine.formats.text import open_lines, read_text
from touchline.engine.games import open_scene
from touchline.engine.seats import make_lineup

SAVED = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "by Notepad as Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "as big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "as UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "as UTF-32": lambda text: text.encode("utf-32"),
    "as Windows-1252": lambda text: text.encode("cp1252"),
    "with old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "with trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "between blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "with DOS's last byte": lambda text: text.encode() + b"\x1a",
    "gzipped": lambda text: gzip.compress(text.encode()),
}
REWRITTEN = {  # which a log's checksums rightly notice
    "with accents apart": lambda text: unicodedata.normalize("NFD", text),
    "from a web page": lambda text: text.replace(" ", "\u00a0").replace("\n", "\u200b\n"),
    "in a code fence": lambda text: f"```text\n{text}```\n",
}
FROM_A_SPREADSHEET = {
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";")),
    "tabs": lambda text: text.replace(",", "\t"),
    "a title": lambda text: f"sep=,\nWeek 1,,\n\n{text},,,\n",
    "capitals": lambda text: re.sub(r"\A.*", lambda header: header[0].upper(), text),
    "reversed columns": lambda text: re.sub(r".+", lambda r: ",".join(r[0].split(",")[::-1]), text),
    "spaced thousands": lambda text: re.sub(r",1(\d{3})\b", ",1\u202f\\1", text),
}


@pytest.fixture
def read(tmp_path):
    (folder := tmp_path / "Zoé's files (2)").mkdir()

    def saved_and_read(kind, content):
        path = folder / f"my file{KINDS[kind].suffix.upper()}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return KINDS[kind].read(path)

    return saved_and_read


@pytest.mark.parametrize("kind", KINDS)
def test_it_reads_the_same_however_it_was_saved(read, kind):
    sample = KINDS[kind].sample
    clean = read(kind, sample)
    forms = SAVED | (REWRITTEN if kind != "log" else {})
    forms |= FROM_A_SPREADSHEET if KINDS[kind].suffix == ".csv" else {}
    assert clean
    assert [name for name, save in forms.items() if read(kind, save(sample)) != clean] == []


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("bvh", ".", ","),
        ("bvh", "HIERARCHY", "Take 3, left foot\n\nHIERARCHY"),
        ("pairs", "last_frame\n", "last_frame\n# a,b,c,d,e\n#note\n"),
        ("mesh", ".", ","),
        ("script", "2.5", "2,5"),
        ("script", " - ", " – "),
        ("script", "'", "’"),
        ("script", "Keeper,", "2. Keeper,"),
    ],
)
def test_another_way_of_typing_it_means_the_same(read, kind, old, new):
    sample = KINDS[kind].sample
    assert old in sample
    assert read(kind, sample.replace(old, new)) == read(kind, sample)


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("pairs", PAIRS.replace("1004", '"1,000"'), "line 3: .* thousands or decimals"),
        ("pairs", PAIRS.replace(",", ";").replace("53", "53.000"), "thousands or decimals"),
        ("plants", PLANTS + "Total,,1200,1254\n", "line 4: part is empty; .* totals"),
        ("tracking", TRACKING.replace("39.75", "#DIV/0!"), "line 3: x is '#DIV/0!'"),
        ("plants", PLANTS.replace("left", "#REF!"), "line 2: foot is '#REF!'"),
        ("plants", 'foot,part,first,last,note\nleft,ball,0,1,"ok\nleft,heel,0,1,', "line 2.*quote"),
        ("log", (FIXTURES / "knn-v1.brain").read_bytes()[:99], "this is a brain"),
        ("tracking", b"PK\x03\x04\x14\x00", "a workbook"),
        ("script", "{\\rtf1\\ansi Keeper, sit}", "rich text"),
        ("script", "keeper, walk 1,500 metres", "thousands or decimals"),
        ("pads", "\n<!DOCTYPE html>\n<html>", "a web page"),
        ("bvh", "version https://git-lfs.example/spec/v1\n", "git lfs pull"),
        ("bvh", b"Kaydara FBX Binary  \x00\x1a\x00\xe8", "not text"),
        ("tracking", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text"),
        ("pairs", bytes(range(256)) * 9, "not text"),
        ("log", bytes(range(256)) * 9, "not text"),
        ("play", "[play.a]\nabout = “Out”", "line 2.* straight quotes"),
        ("play", "[play.a]\nseconds = 2,5", "line 2.* decimal point"),
        ("play", "[play.a]\nmirror = True", "line 2.* lower case"),
        ("play", "[play.a]\nabout = Out", "line 2.* quotes round text"),
        ("scene", '[scene.a]\nbrains = "C:\\Users\\Ada"', "line 2.* write /"),
        ("drills", '{"version": 1,\n"scene": "football",\n}', "trailing comma .* line 3"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, kind, content, cause):
    with pytest.raises(InputError, match=cause):
        read(kind, content)


SHAPES = [
    "{}",
    "{}\n",
    "Anna\n{}\n",
    "name,x,y\n{},1,2\n",
    "name,x,y\n{},1,22\n",
    "# The {} room\n########\n#......#\n",
    "id,name\n" + "1,Ann\n" * 50_000 + "2,{}\n",
]
WESTERN = ["Ann", "Zoé", "José", "Müller", "Åsa", "É", "Šimon", "O’Neil", "€", "°", "½"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_one_name_is_read_rightly_in_a_file_of_any_length(tmp_path, encoding):
    names = WESTERN + ["Łukasz", "李", "Иван", "😀"] * (encoding != "cp1252")
    shapes = SHAPES[2:] if encoding.endswith("e") else SHAPES  # with no mark, ASCII must come first
    for text in (shape.format(name) for shape in shapes for name in names):
        (path := tmp_path / "names.txt").write_bytes(text.encode(encoding))
        assert read_text(path) == text


@pytest.mark.parametrize("tail", [b"\x1a", bytes(4096)])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_padding_does_not_make_a_short_file_binary(tmp_path, encoding, tail):
    (path := tmp_path / "padded.txt").write_bytes("Zoé, sit\n".encode(encoding) + tail)
    assert read_text(path) == "Zoé, sit\n"


@pytest.mark.parametrize("tail", [b'{"notes":"Zo\xc3', bytes(4096), b"\xff\x01" * 2000])
def test_a_torn_end_does_not_change_how_a_log_is_decoded(tmp_path, tail):
    whole = ['{"about":"' + "x" * 99 + '"}', '{"notes":"Zoé"}']
    (path := tmp_path / "torn.jsonl").write_bytes("\n".join([*whole, ""]).encode() + tail)
    with open_lines(path, verbatim=True) as lines:
        assert list(lines)[:2] == whole


def test_a_large_file_is_read_in_bounded_memory(tmp_path):
    (path := tmp_path / "large.csv").write_bytes((b"x" * 999 + b"\n") * 150_000 + "Zoé".encode())
    tracemalloc.start()
    with open_lines(path, 200 * MB) as lines:
        (last,) = deque(lines, maxlen=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (last, peak < 120 * MB) == ("Zoé", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_accents_and_line_ends_survive_wherever_they_fall_in_a_long_file(tmp_path, encoding):
    text = "x" * 70_000 + "\n" + "é€ \n" * 70_000
    (path := tmp_path / "long.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(path) == text


def test_a_path_written_on_another_system_finds_its_file(tmp_path):
    (tmp_path / "Week One").mkdir()
    files = [tmp_path / unicodedata.normalize("NFD", "Café.CSV"), tmp_path / "Week One/other.csv"]
    for file in files:
        file.touch()
    (tmp_path / "pairs.csv").write_text(PAIRS.replace("/", "\\"), "utf-8")
    pairs = read_pairs(tmp_path / "pairs.csv")
    assert [pair.file.samefile(file) for pair, file in zip(pairs, files, strict=True)] == [True] * 2


def test_a_mesh_is_found_by_a_path_written_on_windows(tmp_path):
    (tmp_path / "meshes").mkdir()
    (tmp_path / "meshes/Rock.OBJ").write_text(MESH, "utf-8")
    (path := tmp_path / "mine.toml").write_text(
        "[scene.mine]\nbounds = [0, 0, 9, 9]\n"
        "entities.it.components.Solid.file = 'meshes\\rock.obj'"
    )
    solid = open_scene(fresh_app(), str(path)).entities["it"].components["Solid"]
    assert len(solid["faces"]) == 2


def test_folders_are_searched_in_any_letter_case_and_past_the_twins_of_macos(football, tmp_path):
    shutil.copy(FIXTURES / "log-v1.jsonl", tmp_path / "ROUND.JSONL")
    shutil.copy(football.bundled_brains / "keeper.brain", tmp_path / "KEEPER.BRAIN")
    (tmp_path / "._round.jsonl").write_bytes(b"\x00\x05\x16\x07")
    assert log_files([tmp_path]) == [tmp_path / "ROUND.JSONL"]
    (seat,) = make_lineup(fresh_app(), football, brains=tmp_path)["keeper"]
    assert seat.brain.path.samefile(tmp_path / "KEEPER.BRAIN")
