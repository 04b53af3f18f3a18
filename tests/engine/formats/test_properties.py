"""Seeded properties of the readers."""

import contextlib
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from support.directing import Take
from support.inputs import BVH, FIXTURES, KINDS, LEXICON
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.brain_file import read_brain, write_brain
from touchline.engine.formats.bvh import ROTATIONS, read_bvh
from touchline.engine.formats.bvh_writer import write_bvh
from touchline.engine.formats.documents import MAX_NESTING, check_bulk
from touchline.engine.planning.english import parse
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location

ODD_WORDS = ["", "0", "-1", "1e308", "nan", "9" * 30, "{", "}", '"', "\n", "\x00", "é", "[]", "@"]


def seeded(examples):
    quiet = list(HealthCheck)
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=quiet,
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@seeded(10)
@given(st.data())
def test_a_file_with_words_swapped_is_read_or_refused_by_name(tmp_path, kind, data):
    suffix, sample, read = KINDS[kind]
    pieces = re.split(r"([\w.-]+)", sample)
    for place in data.draw(st.lists(st.integers(0, len(pieces) - 1), min_size=1, max_size=3)):
        pieces[place] = data.draw(st.sampled_from(ODD_WORDS) | st.sampled_from(pieces))
    (path := tmp_path / f"odd{suffix}").write_text("".join(pieces), "utf-8")
    refusal = None
    try:
        read(path)
    except InputError as error:
        refusal = str(error)
    assert (
        refusal is None or refusal.startswith(str(path)) or kind == "script"
    )  # whose caller places it


@seeded(25)
@given(
    st.permutations(ROTATIONS),
    st.lists(st.lists(st.integers(-180, 180), min_size=9, max_size=9), min_size=1, max_size=3),
)
def test_motion_that_is_written_and_read_again_puts_every_joint_back(tmp_path, order, rows):
    header = BVH[: BVH.index("Frames")].replace("Zrotation Xrotation Yrotation", " ".join(order))
    lines = [f"Frames: {len(rows)}", "Frame Time: 0.1", *(" ".join(map(str, row)) for row in rows)]
    (path := tmp_path / "take.bvh").write_text(header + "\n".join(lines), "utf-8")
    first = read_bvh(path)
    write_bvh(path, first.take, first.layout)
    places = read_bvh(path).take.world[1]
    np.testing.assert_allclose(places, first.take.world[1], atol=1e-3)
    np.testing.assert_allclose(places[:, 0], np.array(rows)[:, :3], atol=1e-3)
    np.testing.assert_allclose(
        np.linalg.norm(places[:, 1] - places[:, 0], axis=1), 4.279, atol=1e-2
    )


@seeded(25)
@given(st.integers(0, BVH.rindex(" ")))
def test_motion_that_is_cut_short_is_refused_by_line(tmp_path, length):
    (path := tmp_path / "cut.bvh").write_text(BVH[:length], "utf-8")
    with pytest.raises(InputError, match=r"cut\.bvh, line \d+: "):
        read_bvh(path)


@seeded(20)
@given(
    arrays.arrays(
        st.sampled_from(["<f8", ">f4", "<i8", "u1"]),
        arrays.array_shapes(min_side=0),
        elements=st.integers(0, 255),
    )
)
def test_a_brain_gives_back_its_arrays(tmp_path, values):
    brain = replace(read_brain(FIXTURES / "knn-v1.brain"), arrays={"a/b": values, "t": values.T})
    write_brain(tmp_path / "a.brain", brain)
    again = read_brain(tmp_path / "a.brain")
    assert again.manifest == brain.manifest
    np.testing.assert_array_equal(again.arrays["a/b"], values, strict=True)
    np.testing.assert_array_equal(again.arrays["t"], values.T, strict=True)


@seeded(20)
@given(st.integers(MAX_NESTING - 3, MAX_NESTING + 3), st.text('[]{}"\\'))
def test_brackets_within_strings_do_not_count_as_nesting(depth, text):
    value = text
    for _ in range(depth):
        value = [text, value]
    refused = pytest.raises(ValueError, match="nested")
    with refused if depth > MAX_NESTING else contextlib.nullcontext():
        check_bulk(json.dumps(value).encode())


@seeded(25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["zoé", "keeper"]),
            st.integers(1, 99),
            st.sampled_from(["left", "back"]),
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([", then ", ". ", "; please ", " and "]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_a_command_is_read_as_the_clauses_that_it_was_made_of(orders, joint, case):
    text = joint.join(f"{who}, walk {metres} metres {way}" for who, metres, way in orders)
    clauses = parse(case(text), LEXICON)
    read = [(c.addressees[0].text, c.amounts["distance"], *c.directions) for c in clauses]
    assert read == orders


@pytest.fixture(scope="module")
def director():
    take = Take("robot")
    yield take.directed.director
    take.match.close()


@seeded(50)
@given(st.data())
def test_any_string_of_known_words_is_planned_or_refused_without_a_trace(director, data):
    small = ["to", "the", "and", "then", "it", "left", "behind", "2", "metres", "slowly", ",", "'s"]
    names, verbs = st.sampled_from(director.names), st.sampled_from(director.verbs)
    rest = data.draw(st.lists(st.sampled_from(small) | names | verbs, max_size=4))
    before = director.tasks.copy(), director.knowledge.things.copy()
    try:
        list(director.consider(" ".join([data.draw(names), data.draw(verbs), *rest])))
    except TouchlineError:
        assert (director.tasks, director.knowledge.things) == before
    else:
        assert len(director.tasks) > len(before[0])
        director.tasks.clear()


@seeded(30)
@given(st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(0, 1)), min_size=3, max_size=3))
def test_two_parents_merge_in_either_order_unless_they_disagree_unheard(tmp_path, frames):
    one, two, own = frames
    lines = []
    for name, values in {"one": one, "two": two, "ab": own, "ba": own}.items():
        lines += [f"[object.{name}]", *(f"inner.{key} = {n}" for key, n in values.items())]
        lines += {"ab": ['is_a = ["one", "two"]'], "ba": ['is_a = ["two", "one"]']}.get(name, [])
    (tmp_path / "family.toml").write_text("\n".join(lines))
    library = Library()
    library.add_files([tmp_path / "family.toml"])
    unheard = any(one[key] != two[key] for key in (one.keys() & two.keys()) - own.keys())
    for child in ("ab", "ba"):
        with pytest.raises(InputError, match="disagree") if unheard else contextlib.nullcontext():
            assert library.frame("object", child, Location("")).table("inner") == one | two | own
