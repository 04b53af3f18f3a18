"""The `floorplan` walker on Moving AI problems: map known, map unknown, and a second trip.

uv run python tests/benchmarks/floor_plans.py [FOLDER] [--problems N]

FOLDER holds `.scen` files with their `.map` files. The second trip starts from the same cell,
with the map that the first one saved.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.walking import play
from touchline.engine.formats.grid_map import read_grid_map
from touchline.engine.games import load_app
from touchline.systems.app.cli.output import print_table, progress_bar

DEFAULT_FOLDER = Path(__file__).parents[3] / "shared" / "data" / "maps"


def measure(app, scenario, count, saved, report):
    problems = [line.split("\t") for line in scenario.read_text().splitlines()[1 : count + 1]]
    path = scenario.with_name(Path(problems[0][1]).name)
    rows = read_grid_map(path).rows
    ways = {"known": {"known": True}, "first": {"save_map": saved}, "second": {"load_map": saved}}
    ratios = {way: [] for way in ways}
    arrivals = dict.fromkeys(ways, 0)
    contacts, clearance = 0, 1.0
    for number, fields in enumerate(problems):
        report(path.stem, number / len(problems))
        ends = {"start": ",".join(fields[4:6]), "goal": ",".join(fields[6:8])}
        for way, settings in ways.items():
            walk = play(app, "floorplan", map=str(path), **ends, **settings)
            ratios[way].append(walk.length / max(1.0, float(fields[8])))
            arrivals[way] += walk.outcome == "arrived"
            contacts += walk.contacts
            clearance = min(clearance, walk.wall_clearance(rows))
            if walk.outcome != "arrived" or walk.contacts:
                print(f"{path.name} {ends} {way}: {walk.outcome}, {walk.contacts} contacts")
    trips = list(zip(ratios["first"], ratios["second"], strict=True))
    return (
        path.stem,
        *(f"{arrivals[way]}, {statistics.mean(ratios[way]):.3f}×" for way in ways),
        sum(second < first for first, second in trips),
        sum(second > 1.02 * first for first, second in trips),
        contacts,
        f"{clearance:.2f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--problems", type=int, default=50)
    options = parser.parse_args()
    scenarios = sorted(options.folder.glob("*.scen"))
    if not scenarios:
        parser.error(f"{options.folder} has no .scen files; name a folder of Moving AI benchmarks")
    app = load_app()
    with tempfile.TemporaryDirectory() as folder, progress_bar() as report:
        saved = str(Path(folder) / "map.json")
        results = [measure(app, each, options.problems, saved, report) for each in scenarios]
    print("Arrivals, and the mean of path length over the listed optimum. The radius is 0.25 m.")
    columns = ("known", "unknown", "second trip", "shorter", ">2% longer", "contacts", "clearance")
    print_table(("map", *columns), results)


if __name__ == "__main__":
    main()
