"""Names over players who are close together."""

from support.children import Child
from touchline.systems.app.devices.display import open_hidden_window


def stack_tags():
    with open_hidden_window():
        from touchline.systems.app.render.canvas import Box
        from touchline.systems.app.screens.name_tags import stacked

        near, away = Box(100, 200, 80, 30), Box(400, 195, 80, 30)
        tags = {"far": Box(90, 185, 80, 30), "near": near, "mid": Box(120, 190, 80, 30)}
        placed = stacked(tags | {"away": away})
        assert [placed[name].y for name in ("near", "mid", "far", "away")] == [200, 170, 140, 195]
        rises = [stacked({"near": near, "it": away._replace(x=x)})["it"].y for x in (200, 190, 180)]
        assert rises == [195, 182.5, 170]


def test_tags_rise_smoothly_rather_than_cover_each_other(opengl):
    ran = Child(stack_tags).finish()
    assert ran.status == 0, ran.err
