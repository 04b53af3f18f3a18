"""A user's own objects and verbs, in TOML alone."""

import math

import pytest

from support.directing import Take, steps_of
from touchline.engine.errors import InputError

YARD = """
[scene.yard]
is_a = "clubhouse"
entities.crate = { is_a = "crate", components.Spatial = { x = -18.5, y = 3.5 } }
entities.crane = { is_a = "crane", components.Spatial = { x = 5, heading = 1.5707963267948966 } }

[object.crate]
is_a = ["solid", "portable"]
components.Solid = { file = "wedge.obj", size = [0.3, 0.3, 0.3] }

[noun.crate]
words = ["box"]

[object.crane]
is_a = "solid"
components.Solid = { shape = "box", size = [1, 1, 2], centre = [0, 0, 1] }

[object.crane.parts.jib]
is_a = "solid"
components.Spatial.z = 2.5
components.Joint.z = [-1, 1]
components.Solid = { shape = "box", size = [2, 1, 1], centre = [1, 0, 0] }
parts.hook = { is_a = "solid", components.Spatial.x = 2 }

[motion.swing]
roles.subj = "crane"
steps = [
    { do = "rotate", subj = "subj.jib", by = [0, 0, 3], start = 0.5, duration = 1.0 },
    { together = [
        { do = "translate", direction = "left", speed = 2.0, duration = 1.5 },
        { do = "scale", by = [2, 2, 2], duration = 0.5 },
    ] },
]

[motion.warm_up]
roles.subj = "character"
steps = [{ do = "pose", name = "stoop", duration = 0.3 }, { do = "pose", name = "none" }]

[motion.polish]
roles = { agent = "character", subj = "portable" }
needs = [{ fact = "holds(agent, subj)" }, { do = "warm_up", priority = 2 }]
steps = [{ do = "wait", duration = 0.2 }]
add = ["shiny(subj)"]

[motion.varnish]
roles = { agent = "character", subj = "portable" }
add = ["shiny(subj)"]

[motion.show_off]
roles = { agent = "character", subj = "portable" }
needs = [{ fact = "shiny(subj)", do = "polish" }]

[motion.sell]
roles = { agent = "character", subj = "portable" }
needs = [{ fact = "shiny(subj)" }, { fact = "priced(subj)", priority = 2 }]

[motion.creep]
is_a = "go"
pace = 0.4
"""
WEDGE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 -1\nf 1 4 2\nf 1/1 2/1 3/1\nf 1 3 4\nf -3 -1 -2 # last\n"


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "wedge.obj").write_text(WEDGE)
    (folder / "yard.toml").write_text(YARD)
    return folder / "yard.toml"


def test_the_centroid_box_and_six_directions_are_derived_from_the_parts(yard):
    rig = Take(yard).directed.tree
    crane = rig.extent("crane")
    assert [*crane.low, *crane.high] == pytest.approx([-0.5, -0.5, 0, 2, 0.5, 3])
    assert crane.centroid == pytest.approx([0.5, 0, 1.75])
    ways = [crane.toward(way) for way in ("front", "back", "left", "right", "top", "bottom")]
    assert [way.sum() for way in ways] == pytest.approx([1.5, -1, 0.5, -0.5, 1.25, -1.75])
    assert rig.extent("crate").centroid == pytest.approx([0.075] * 3)


def test_parts_run_in_sequence_and_in_parallel_within_their_joints(yard):
    take = Take(yard)
    take.do("crane, swing")
    assert take.match.seconds == pytest.approx(0.5 + 1 + 1.5, abs=0.04)
    assert (take.at("crane").x, take.at("crane").y) == pytest.approx((2, 0))
    hook = take.offset("crane.jib.hook", "crane")
    assert (*hook, take.at("crane.jib.hook").z) == pytest.approx(
        (4 * math.cos(1), 4 * math.sin(1), 5)
    )


def test_a_precondition_can_name_the_motion_that_must_supply_it(yard):
    take = Take(yard)
    (task,) = take.do("striker, show the box off")
    assert sorted(steps_of(task)) == [
        "approach the crate",
        "pick up the crate",
        "polish the crate",
        "warm up",
    ]
    assert steps_of(take.do("show it off")[0]) == []


def test_a_state_that_nothing_supplies_is_named(yard):
    with pytest.raises(Exception, match=r"precondition priced\(crate\) cannot be met"):
        Take(yard).say("striker, sell the crate")


def test_a_verb_inherits_from_another(yard):
    (task,) = Take(yard).say("striker creeps to the crate")
    assert (task.action.motion, task.action.pace) == ("creep", 0.4)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('steps = [{ do = "traval" }]', "unknown motion 'traval'; did you mean 'travel'?"),
        ('steps = [{ do = "hop" }]', "its steps go round (hop -> hop)"),
        ('needs = [{ fact = "near subj" }]', "at motion.hop.needs[0]: 'near subj' is not a fact"),
        ('needs = [{ fact = "near(subj)" }]', "give near 2 arguments"),
        ('add = ["near(subj, ref)"]', "'ref' is not among its `roles`"),
        ("pase = 2", "did you mean 'pace'?"),
    ],
)
def test_check_finds_faults_in_a_verb(cli, tmp_path, lines, message):
    path = tmp_path / "hop.toml"
    path.write_text(f'[motion.hop]\nroles.subj = "character"\n{lines}\n')
    ran = cli("check", path)
    assert ran.status == 2
    assert "hop.toml" in ran.err
    assert message in ran.err


def test_a_damaged_mesh_gets_its_line(tmp_path):
    (tmp_path / "wedge.obj").write_text(WEDGE.replace("f 1 3 4", "f 1 3 9"))
    (tmp_path / "yard.toml").write_text(YARD)
    with pytest.raises(InputError, match=r"wedge.obj, line 7"):
        Take(tmp_path / "yard.toml")
