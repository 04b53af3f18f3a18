"""Gives each field of real logs and brains one odd value after another, and uses the result.

uv run python tests/benchmarks/odd_values.py [SCENE...]

A log is checked, exported, learned from, verified, played back and its scene played afresh; a brain
plays. Each trial is a child process with 3 GB and 5 s (POSIX only). Anything but the product's own
error is printed, and so is a trial that is killed.
"""

import copy
import json
import os
import resource
import sys
import tempfile
import traceback
import warnings
import zipfile
from contextlib import closing, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.logs import as_version_1
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.formats.tracks import write_tracks, write_transforms
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.match import Match
from touchline.engine.runs.playback import Playback, recorded_scene
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import Stage
from touchline.engine.seats import brain_seat, make_lineup
from touchline.systems.app.session.takes import under_direction

SCENES = {  # with how each is set up
    "football": {},
    "sprint": {"body": "jointed"},
    "man_drill": {},
    "floorplan": {},
    "matchday": {},
    "rocket": {},
}
TICKS = 8
ABSENT = "(absent)"
_BY_NAME = ("entities", "state", "intents", "started", "actions", "motions", "roles", "styles")


def fields(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:2]:
            yield from fields(value[key], (*path, key))


def odd_for(value, typed):
    """Where a schema checks the type, only values of the right type get any further."""
    alike = {
        int: [0, -1, 10**9, 10**30],
        float: [0, -1e9, 1e9, 1e-300, 1e300],
        str: ["", "x"],
        bool: [not value],
        list: [[]],
        dict: [{}],
    }
    return [ABSENT, *alike.get(type(value), []), *([] if typed else [None, "x", 7, [[]], {"x": 1}])]


def spoilings(document, tried):
    for path, value in fields(document):
        field = tuple(
            "*" if before in _BY_NAME or isinstance(key, int) else key
            for before, key in zip((None, *path), path, strict=False)
        )
        if len(path) > 1 and field not in tried:
            tried.add(field)
            for odd in odd_for(value, typed=not {"notes", "model", "parameters"} & set(path)):
                spoiled = holder = copy.deepcopy(document)
                for key in path[:-1]:
                    holder = holder[key]
                holder[path[-1]] = odd
                if odd is ABSENT:
                    del holder[path[-1]]
                yield f"{'.'.join(map(str, path))} = {odd!r}", spoiled


def play(app, scene, lineup):
    with Match(app, scene, lineup, stages=frozenset(Stage)) as match:
        for _ in range(TICKS):
            match.step()


def use_log(app, lines, folder):
    (path := folder / "odd.jsonl").write_text("\n".join(map(json.dumps, lines)))
    log = read_log(path)
    write_tracks(folder / "tracks.csv", [log])
    with suppress(TouchlineError):
        write_transforms(folder / "tracks.csv", [log])
    for examples in examples_by_role(log, recorded_scene(app, log)).values():
        [example.view(3) for example in examples]
    with suppress(TouchlineError), closing(Playback(app, log)) as playback:
        playback.run_to(TICKS)
    with suppress(TouchlineError):
        verify(app, log)
    scene = recorded_scene(app, log, playable=True)
    play(app, scene, make_lineup(app, scene))


def use_brain(run, role, manifest, members, folder):
    with zipfile.ZipFile(path := folder / "odd.brain", "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    play(run.app, run.scene, {role: [brain_seat(run.app, run.scene, role, path)]})


def survives(label, use, *arguments):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status < 0:
            print(f"{label}: killed by signal {-status}", flush=True)
        return status == 0
    try:
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
        warnings.simplefilter("error", RuntimeWarning)
        with suppress(TouchlineError):
            use(*arguments)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        at = [frame for frame in frames if "site-packages" not in frame.filename][-1]
        print(f"{label}: {error!r:.90} at {Path(at.filename).name}:{at.lineno}", flush=True)
        os._exit(1)
    os._exit(0)


def trials(name, folder, tried):
    run = RunOptions(name, **SCENES[name]).prepare()
    if name == "matchday":
        run = under_direction(run, ["striker, wave"], ends=True)
    with run.match(run.lineup(), 0, log := LogWriter(folder)) as match:
        for _ in range(TICKS):
            match.step()
    lines = [json.loads(line) for line in as_version_1(log.path).read_text().splitlines()]
    lines = [line for line in lines if line["type"] != "check"]
    use_log(run.app, lines, folder)  # which must succeed, and fills the caches
    for label, spoiled in spoilings(lines, tried):
        yield survives(f"{name} log {label}", use_log, run.app, spoiled, folder)
    bundled = run.scene.bundled_brains
    for path in sorted(bundled.glob("*.brain"))[-1:] if bundled and name != "matchday" else ():
        with zipfile.ZipFile(path) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
        for label, (spoiled,) in spoilings([json.loads(members["manifest.json"])], tried):
            arguments = run, path.stem, spoiled, members, folder
            yield survives(f"{name} brain {label}", use_brain, *arguments)


def main(names):
    tried = set()
    with tempfile.TemporaryDirectory() as folder:
        results = [ok for name in names or SCENES for ok in trials(name, Path(folder), tried)]
    print(f"{results.count(False)} of {len(results)} trials failed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main(sys.argv[1:])
