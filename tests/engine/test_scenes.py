"""Each rule of content files has a test that is named for it."""

import codecs
import math

import numpy as np
import pytest

from touchline.components.look import Look
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError
from touchline.engine.games import open_scene
from touchline.engine.match import Match

SCENE = '\n[scene.mine]\nbounds = [0, 0, 9, 9]\nentities.it.is_a = "thing"\n'


@pytest.fixture
def spawn(app, tmp_path):
    def load(text, **settings):
        (tmp_path / "mine.toml").write_text(text if "[scene" in text else text + SCENE)
        return Match(app, open_scene(app, str(tmp_path / "mine.toml"), settings), {})

    return load


def test_tables_merge_and_the_child_wins(spawn):
    match = spawn("""
        object.base.components.Spatial = { x = 1, y = 2 }
        object.thing = { is_a = "base", components.Spatial = { y = 3 } }""")
    assert match.get("it", Spatial) == Spatial(x=1, y=3)
    assert match.get("it", Name).kinds == {"it", "thing", "base"}


def test_lists_replace(spawn):
    match = spawn("""
        object.base.components.Look = { shape = "ball", points = [[1, 1, 1], [2, 2, 2]] }
        object.thing = { is_a = "base", components.Look.points = [[3, 3, 3]] }""")
    assert match.get("it", Look).points == ((3, 3, 3),)


TWO_PARENTS = """
    object.one.components.Spatial = { x = 1, y = 5 }
    object.two.components.Spatial = { x = 2, z = 6 }
    object.thing.is_a = ["one", "two"]
"""


def test_parents_that_disagree_are_an_error(spawn):
    with pytest.raises(InputError, match=r"thing.is_a: .* components.Spatial.x \(1 and 2\)"):
        spawn(TWO_PARENTS)


def test_the_child_settles_a_disagreement(spawn):
    match = spawn(TWO_PARENTS + "object.thing.components.Spatial.x = 3")
    assert match.get("it", Spatial) == Spatial(3, 5, 6)


def test_parts_are_placed_in_their_parents_frame(spawn):
    match = spawn(f"""
        object.thing.components.Spatial = {{ x = 10, heading = {math.pi / 2} }}
        object.thing.parts.arm.components.Spatial.x = 2
        object.thing.parts.arm.parts.hand.components.Spatial = {{ y = 1, z = 1 }}""")
    hand = match.get("it.arm.hand", Spatial)
    assert (hand.x, hand.y, hand.z, hand.heading) == pytest.approx((9, 2, 1, math.pi / 2))


PARAMETERS = """
    [scene.mine]
    bounds = [0, 0, 9, 9]
    parameters = { many = 2, far = 1.5 }
    entities.it = { count = "$many", components.Spatial.x = "$far" }"""


def test_parameters_are_read_as_the_type_of_their_default(spawn):
    match = spawn(PARAMETERS, many="3", far="4")
    assert list(match.entities) == ["it_1", "it_2", "it_3"]
    assert match.get("it_3", Spatial).x == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"many": "2.5"}, "many must be a whole number, such as 2"),
        ({"many": "-1"}, "many=-1: it must be a whole number from 0 to 40000"),
        ({"far": "nan"}, "far must be a number"),
        ({"far": "1,5"}, "decimal point"),
        ({"far": True}, "far=True: far must be a number"),
        ({"many": np.False_}, "many must be a whole number"),
        ({"fra": "1"}, "mean 'far'"),
    ],
)
def test_a_wrong_setting_is_refused(spawn, settings, message):
    with pytest.raises(InputError, match=message):
        spawn(PARAMETERS, **settings)


@pytest.mark.parametrize(
    ("scene", "setting", "allowed"),
    [
        ("man_drill", "pair=-1", "a whole number of at least 0"),
        ("football", "time_limit=1,5", "a number above 0 and at most 1000000, written with"),
        ("football", "offence_x=-20", "a list of 2 values, each a number from -24 to 0"),
        ("football", "offence_y=0,11", "a list of 2 values, each a number from -10 to 10"),
        ("football", "offence_x=-3,-9", "given lowest first, as -9,-3"),
        ("man_drill", "pair=99999", "0 for a play that is not tracked"),
        ("scrimmage", "pair=1", "0 for a play that is not tracked"),
        ("duel", "kickoff=green", "'blue' or 'red'"),
        ("sprint", "motors=maybe", "true or false"),
        ("floorplan", "start=1.5,2", "a list of 2 values, each a whole number"),
    ],
)
def test_a_refused_setting_says_what_is_allowed(cli, scene, setting, allowed):
    ran = cli("simulate", scene, "--set", setting)
    assert ran.status == 2
    assert ran.err.startswith(f"--set {setting}: {setting.partition('=')[0]} must be {allowed}")


@pytest.mark.parametrize("given", [".5", "+0.5", " 5E-1 ", np.float32(0.5)])
def test_a_number_is_read_however_it_is_written(spawn, given):
    assert spawn(PARAMETERS, far=given).get("it_1", Spatial).x == 0.5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ranges.fra.min = 0", "ranges.fra: .*mean 'far'"),
        ("ranges.far.least = 0", "ranges.far.least: unknown key"),
        ("ranges.far.min = 2", "ranges.far: the default, 1.5, is not a number of at least 2"),
        ("ranges.far.choices = ['a']", "ranges.far: `choices` are for words"),
        ("ranges.far.ascending = true", "ranges.far: `ascending` needs a default that lists"),
        ("ranges.many.max = 2.5", "ranges.many: .*whole numbers"),
    ],
)
def test_a_wrong_range_is_refused(spawn, line, message):
    with pytest.raises(InputError, match=message):
        spawn(f"{PARAMETERS}\n{line}")


def test_a_default_beyond_an_inherited_range_lifts_it(spawn):
    text = '[scene.mine]\nis_a = "football"\nparameters.offence_x = [-40.0, -30.0]'
    assert spawn(text, offence_x="-50,-50").get("offence", Spatial).x == -50


def test_a_scene_can_extend_a_built_in_one(spawn):
    match = spawn('[scene.mine]\nis_a = "football"\nentities.ball.components.Look.radius = 0.3')
    assert match.get("ball", Look) == Look("ball", radius=0.3)
    assert (match.scene.bundled_brains / "keeper.brain").exists()


def test_entities_do_not_share_components(spawn):
    match = spawn(PARAMETERS)
    assert match.get("it_1", Spatial) is not match.get("it_2", Spatial)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("object.thing.components.Spatial.headng = 1", "Spatial.headng: .* mean 'heading'"),
        ("object.thing.components.Spacial = {}", "Spacial: .* mean 'Spatial'"),
        ("object.thing.component.Spatial = {}", "thing.component: .* mean 'components'"),
        ("objct.thing = {}", "at objct: .* mean 'object'"),
        ('object.thing.is_a = "charakter"', "thing.is_a: .* mean 'character'"),
        ("object.thing.is_a = 3", "thing.is_a: expected a name"),
        ('object.thing.is_a = "b"\nobject.b.is_a = "thing"', "thing -> b -> thing"),
        ('object.thing.parts.again.is_a = "thing"', "parts contain themselves"),
        (
            'object.thing.components.Spatial.x = "far"',
            "Spatial.x: it must be a number; change 'far'",
        ),
        ("object.thing.components.Spatial.x = nan", "Spatial.x: nan is not a finite"),
        ('object.thing.components.Spatial.x = "$far"', r"Spatial.x: unknown parameter '\$far'"),
        ("object.thing.components.RigidBody = { radius = 1, mass = -1 }", "mass: .*number above 0"),
        ("object.thing.components.RigidBody = { radius = 1 }", "'mass' is missing"),
        ("object.thing.components.RigidBody = { radius = 1, mass = 1 }", "needs a Spatial"),
        ('object.thing.components.Look = { shape = "ball", colour = "red" }', "colour: .*a colour"),
        ('object.thing.components.Motor.tree = "@tree.runer"', "mean 'runner'"),
        ("object.thing.components.Motor.tree.motions = {}", "no motion 'stand'"),
        ("object.thing = 3", "expected a table"),
        ("object.thing = ", "line 1"),
    ],
)
def test_an_error_names_the_file_and_the_place(spawn, text, message):
    with pytest.raises(InputError, match=rf"mine\.toml.*{message}"):
        spawn(text)


@pytest.mark.parametrize("mark", [codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_a_file_saved_on_windows_reads_the_same(app, tmp_path, mark):
    text = '[scene.mine]\r\ntitle = "Café"\r\nis_a = "football"\r\n'
    encoding = "utf-8" if mark == codecs.BOM_UTF8 else "utf-16-le"
    (tmp_path / "my scene.toml").write_bytes(mark + text.encode(encoding))
    assert open_scene(app, str(tmp_path / "my scene.toml")).title == "Café"


def test_a_plugin_that_raises_is_named_with_its_line(app, tmp_path):
    (tmp_path / "plugin.py").write_text("def register(app):\n    1 / 0\n")
    with pytest.raises(InputError, match=r"plugin\.py, line 2: .*ZeroDivisionError"):
        open_scene(app, str(tmp_path))


def test_what_is_changed_for_one_heir_is_not_for_another(app, spawn, monkeypatch):
    def lengthen(look):
        look["points"].append([2, 2, 2])

    monkeypatch.setitem(app.embedders, "Look", lengthen)
    match = spawn("""
        object.thing.parts.tip.components.Spatial.x = 1
        object.thing.parts.tip.components.Look = { shape = "line", points = [[1, 1, 1]] }
        [scene.mine]
        bounds = [0, 0, 9, 9]
        entities.near = { is_a = "thing", components.Spatial.x = 2 }
        entities.far = { is_a = "thing", components.Spatial.x = 5 }""")
    tips = "near.tip", "far.tip"
    assert [match.get(tip, Spatial).x for tip in tips] == [3, 6]
    assert [len(match.get(tip, Look).points) for tip in tips] == [2, 2]
