"""A small sample of each kind of text that a user brings, with a reader that gives plain values."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from support.desktop import ROOT
from touchline.content.coverage.plays import read_play
from touchline.content.coverage.tracking.pairs import read_pairs
from touchline.content.coverage.tracking.tables import read_tracking
from touchline.engine.errors import InputError
from touchline.engine.formats.bvh import read_bvh
from touchline.engine.formats.drills import read_drills
from touchline.engine.formats.grid_map import read_grid_map
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.map_file import read_graph
from touchline.engine.formats.mesh import read_mesh
from touchline.engine.formats.plants_file import read_plants
from touchline.engine.games import load_app, open_scene
from touchline.engine.planning.english import parse
from touchline.engine.planning.lexicon import Lexicon
from touchline.systems.app.devices.pad_mappings import users_mappings
from touchline.systems.app.session.takes import read_script

FIXTURES = ROOT / "tests" / "fixtures"
LEXICON = Lexicon(["fetch", "walk", "sit", "go"], ["zoé", "keeper", "ball", "bench"])

SCENE = """\
# A kick-about
[object.look]
shape = "box"

[object.cone]
components.Look = { shape = "ball", colour = "#ff8800", radius = "$size" }
parts."café".components.Spatial = { x = -3.25, y = 1200.5 }

[scene.mine]
title = "Sunday at the café"
bounds = [0, 0, 9, 9]
parameters = { size = 0.25 }
entities.marker = { is_a = ["cone"], count = 2 }
entities.twin.components.Look = "@object.look"
"""
PLAY = """\
[play.slant]
about = "Zoé’s slant"
seconds = 2.5
routes.receiver = { speed = 7.5, points = [[0.0, 10.5], [4.0, 10.5], [9.0, 2.0]] }
"""
PAIRS = """\
file,defender_id,receiver_id,first_frame,last_frame
café.csv,2543021,2495454,4,28
week one/other.csv,53,12,1004,1030
"""
TRACKING = """\
time,x,y,event,nflId,displayName,position,frameId,team,gameId,playId,playDirection
14.5,39.25,42.5,None,2495454,Zoé Smith,WR,1,home,2018090600,1075,right
14.6,39.75,42.25,ball_snap,2495454,Zoé Smith,WR,2,home,2018090600,1075,right
14.5,44.125,42.5,None,2543021,Al Jones,CB,1,away,2018090600,1075,right
14.5,39.6,26.0,None,,Football,,1,football,2018090600,1075,right
14.6,38.6,26.0,ball_snap,,Football,,2,football,2018090600,1075,right
"""
PLANTS = "foot,part,first,last\nleft,heel,0,4\nright,ball,1200,1250\n"
SCRIPT = """\
# The opening
Zoé, fetch the ball.
Keeper, walk 2.5 metres left - then sit on a bench.
Zoé, go to the keeper's left
"""
FLOOR_PLAN = "type octile\nheight 3\nwidth 4\nmap\n..@.\nT...\n....\n"
BVH = """\
HIERARCHY
ROOT Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Fémur
  {
    OFFSET 0.5 -4.25 0.0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0.0 -4.0 0.0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.033333
0.0 9.5 0.0 1.5 -2.0 3.0 10.0 20.0 30.0
0.5 9.5 0.0 1.5 -2.0 3.0 11.0 21.0 31.5
"""
PADS = """\
# Pads
03000000c82d00001038000000000000,Manette Zoé,a:b0,b:b1,leftx:a0,lefty:a1,dpup:h0.1,
03000000c82d00001039000000000000,Other Pad,a:b1,-leftx:-a0,lefty:a1~,platform:Linux,
"""
DRILLS = """\
{"version": 1, "scene": "football",
 "drills": [{"name": "By the café", "places": {"offence": [-3, 9.5]}}]}
"""
CHART = """\
{"format": "touchline-map", "version": 1, "found": 0, "passages": [], "origin": [0, 0],
 "places": [{"name": "café", "centre": [1, 1], "size": [2, 2]}],
 "ground": ["#####", "#...#", "#..?#", "#...#", "#####"]}
"""
MESH = "# Café\nv 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nv 0 0 -1.5\nf 1 2 3\nf 1/1 3/1 -1/1\n"


class Kind(NamedTuple):
    suffix: str
    sample: str
    read: Callable[[Path], object]


@functools.cache
def _app():
    app = load_app()
    return app, app.library


def fresh_app():
    """An app without what earlier calls loaded into it, far sooner than `load_app` gives one."""
    app, library = _app()
    app.library = object.__new__(type(library))
    vars(app.library).update({name: value.copy() for name, value in vars(library).items()})
    app.loaded_games.clear()
    return app


def _scene(path):
    return open_scene(fresh_app(), str(path)).resolved


def _play(path):
    name, play = read_play(path)
    return name, play, [route.path(play.seconds).tolist() for route in play.routes.values()]


def _pairs(path):
    return [(p.file.name, p.defender, p.receiver, p.first, p.last) for p in read_pairs(path)]


def _tracking(path):
    return [(p.game, p.play, p.leftward, p.players, p.ball) for p in read_tracking(path)]


def _script(path):
    return [parse(command, LEXICON) for _, command in read_script(path)]


def _floor_plan(path):
    grid = read_grid_map(path)
    return grid.rows


def _motion(path):
    take = read_bvh(path).take
    return take.skeleton.names, take.frame_time, take.world[1].tolist()


def _graph(path):
    graph = read_graph(path)
    return [(place.name, place.centre) for place in graph.places], graph.ground.states.tobytes()


def _log(path):
    log = read_log(path)
    return log.header, log.rows, log.outcome, log.warnings


def _pads(path):
    skipped = []
    lines = list(users_mappings(path, "Linux", skipped.append))
    if skipped:
        raise InputError(skipped[0])
    return lines


KINDS = {
    "scene": Kind(".toml", SCENE, _scene),
    "play": Kind(".toml", PLAY, _play),
    "pairs": Kind(".csv", PAIRS, _pairs),
    "tracking": Kind(".csv", TRACKING, _tracking),
    "plants": Kind(".csv", PLANTS, lambda path: read_plants(path, 2000)),
    "script": Kind(".txt", SCRIPT, _script),
    "floor-plan": Kind(".map", FLOOR_PLAN, _floor_plan),
    "bvh": Kind(".bvh", BVH, _motion),
    "pads": Kind(".txt", PADS, _pads),
    "drills": Kind(".drills.json", DRILLS, read_drills),
    "chart": Kind(".json", CHART, _graph),
    "mesh": Kind(".obj", MESH, read_mesh),
    "log": Kind(".jsonl", (FIXTURES / "take-v1.jsonl").read_text("utf-8"), _log),
}
