"""What logs cost on disk, in memory and in time, beside commit 131b9ff in the same run.

python tests/benchmarks/log_costs.py OLD_PYTHON [disk] [memory] [listing]

OLD_PYTHON has that commit installed. Each figure comes from a fresh process. `memory` reads Linux's
peak resident size, and `listing` needs a display.
"""

import cmath
import pkgutil
import random
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from touchline import engine

OLD = {  # where that commit has what is used here
    "engine.runs.run:RunOptions": "engine.setup:Recipe",
    "engine.runs.playback:Playback": "engine.replays.playback:Playback",
    "systems.input.controls:Controls": "systems.devices.controls:Controls",
    "systems.input.latching": "systems.devices.latching",
    "systems.app.devices.display:open_window": "systems.display:open_window",
    "systems.app.screens.game_window:GameWindow": "systems.screens.shell:Shell",
    "systems.app.screens.play_session:PlaySession": "systems.screens.sitting:Sitting",
    "systems.app.screens.title:TitleScreen": "systems.screens.title:TitleScreen",
    "systems.app.screens.recordings": "systems.screens.recordings",
}
SOURCE = Path(engine.__file__).parents[1]
GAMES = {  # the scene, the roles on simulated pads, the seconds of a round at most, and the rounds
    "football, brains": ("football", "", 15, 40),
    "football, one pad": ("football", "offence", 5, 40),
    "football, three pads": ("football", "offence defence keeper", 5, 40),
    "duel, brains": ("duel", "", 30, 6),
    "duel, two pads": ("duel", "red blue", 30, 6),
    "crowd of 22": ("football_crowd", "", 20, 1),
}
ROUNDS, RUNS = 2000, 5


def use(name):
    old = not (SOURCE / "engine/runs").is_dir()
    return pkgutil.resolve_name(f"touchline.{OLD.get(name, name) if old else name}")


def record(folder, scene, on_pads, seconds, rounds):
    """A simulated thumb wanders and trembles, so that its stick differs at every tick."""
    run = use("engine.runs.run:RunOptions")(scene, seconds=seconds).prepare()
    latching, chance, lineup = use("systems.input.latching"), random.Random(0), run.lineup()
    pads = {role: use("systems.input.controls:Controls")("pad", role) for role in on_pads.split()}
    lineup |= {r: [latching.person_seat(latching.Person(r, pad))] for r, pad in pads.items()}
    angles, ticks = dict.fromkeys(pads, 0.0), 0
    start = time.process_time()
    for game in range(rounds):
        writer = use("engine.formats.log_writer:LogWriter")(folder) if folder else None
        with use("engine.match:Match")(run.app, run.scene, lineup, game, journal=writer) as match:
            while match.outcome is None:
                for role, pad in pads.items():
                    angles[role] += chance.gauss(0, 0.1)
                    stick = 32767 * cmath.rect(chance.uniform(0.9, 1), angles[role])
                    pad.move_stick(round(stick.real) / 32767, round(stick.imag) / 32767)
                match.step()
            ticks += match.tick
    return ticks, time.process_time() - start


def disk(folder, game):
    """MB a minute; then µs a tick to play and record, to play alone, and to read."""
    read_log, times = use("engine.formats.log_reader:read_log"), []
    for attempt in range(RUNS):
        ticks, recording = record(logs := folder / str(attempt), *GAMES[game])
        playing, start = record(None, *GAMES[game])[1], time.process_time()
        for path in logs.iterdir():
            read_log(path)
        times.append((recording, playing, time.process_time() - start))
    size = sum(path.stat().st_size for path in logs.iterdir())
    recording, playing, reading = (1e6 * min(each) / ticks for each in zip(*times, strict=True))
    return (
        f"{size / ticks * 3600 / 1e6:.3f} MB a minute; µs a tick: {recording:.1f} recording, "
        f"{playing:.1f} not recording, {reading:.1f} reading"
    )


def long_log(folder, minutes):
    """Football in which nobody scores: the attacker stays where he is, and so does the defender."""
    run = use("engine.runs.run:RunOptions")(settings={"time_limit": "9999"}).prepare()
    lineup = {"keeper": run.lineup()["keeper"]}
    writer = use("engine.formats.log_writer:LogWriter")(folder)
    with use("engine.match:Match")(run.app, run.scene, lineup, 0, journal=writer) as match:
        for _ in range(3600 * int(minutes)):
            match.step()
    return writer.path


def memory(folder, log, job):
    start = time.process_time()
    if job == "playback":
        app, read = use("engine.games:load_app")(), use("engine.formats.log_reader:read_log")
        playback = use("engine.runs.playback:Playback")(app, read(Path(log)))
        for tick in range(0, len(playback.log.rows), 50):
            playback.run_to(tick)
    else:
        output = ["-o", str(folder / "table.csv")] * job.startswith("export")
        sys.argv = ["touchline", *job.split(), log, *output]
        try:
            runpy.run_path(str(SOURCE / "run_game.py"), run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                raise
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return f"{peak * 1024 / 1e6:.0f} MB, {time.process_time() - start:.1f} s"


def listing(folder, names):
    """From choosing the screen to the end of its first frame, the first time in the process."""
    record(logs := folder / "logs", "football", "offence", 0.5, ROUNDS)
    for number, log in enumerate(sorted(logs.iterdir()) if names == "renamed" else ()):
        log.rename(logs / f"round {number}.jsonl")
    native = use("systems.app.devices.display:open_window")()
    window = use("systems.app.screens.game_window:GameWindow")(native)
    run = use("engine.runs.run:RunOptions")(logs=logs).prepare()
    session = use("systems.app.screens.play_session:PlaySession")(window, run)
    window.push(use("systems.app.screens.title:TitleScreen")(window, session))
    screen = use("systems.app.screens.recordings").RecordingsScreen
    for _ in range(5):
        window.frame(0.02)
    start, own = time.perf_counter(), time.thread_time()
    window.push(screen(window, session))
    listed = time.perf_counter() - start
    window.frame(0.02)
    seconds, own = time.perf_counter() - start, time.thread_time() - own
    count = len(window.screens[-1].rounds)
    window.close()
    return f"{count} in {seconds:.3f} s ({listed:.3f} s to list; {own:.3f} s of its thread's CPU)"


def in_a_process(python, job, folder, *arguments):
    command = [python, __file__, "--one", job.__name__, folder, *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()[-1]


def show(label, pythons, job, *arguments):
    for age, python in pythons.items():
        with tempfile.TemporaryDirectory() as folder:
            print(f"{label}, {age}: {in_a_process(python, job, folder, *arguments)}", flush=True)


def main(old, *parts):
    pythons, parts = {"old": old, "new": sys.executable}, parts or ("disk", "memory", "listing")
    for game in GAMES if "disk" in parts else ():
        show(game, pythons, disk, game)
    for names in ("as recorded", "renamed") if "listing" in parts else ():
        show(f"Recorded rounds, {names}", pythons, listing, names)
    for minutes in ("6", "60") if "memory" in parts else ():
        with tempfile.TemporaryDirectory() as folder:
            first, second = (in_a_process(p, long_log, folder, minutes) for p in pythons.values())
            for job in ("check", "export", "export --play-table", "replay --verify", "playback"):
                # Only the simulation that recorded a log can verify it.
                readers = {"old": old} if "--verify" in job else pythons
                show(f"{job}, {minutes} min, text", readers, memory, first, job)
                show(f"{job}, {minutes} min, packed", {"new": sys.executable}, memory, second, job)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--one":
        print(globals()[sys.argv[2]](Path(sys.argv[3]), *sys.argv[4:]))
    else:
        main(*sys.argv[1:])
