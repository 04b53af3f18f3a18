"""The commands under `touchline motion`."""

import csv
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from touchline.engine.animation import coach_trainee, compose, footskate
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Clip
from touchline.engine.animation.ik import Chain
from touchline.engine.animation.plants import FEET, Floor, find_plants, skate, sole_points
from touchline.engine.animation.retarget import retarget
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.animation.walking import perform, plan_walk
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.plants_file import read_plants, write_plants
from touchline.engine.schedule import TICK
from touchline.engine.support.wording import printable
from touchline.systems.app.cli import motion_options as options
from touchline.systems.app.cli.motion_options import MotionOptions, numbers, points, within
from touchline.systems.app.cli.options import grouped, spare_stored_work
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn
from touchline.systems.app.cli.windowed import open_game_window
from touchline.systems.app.devices.display import open_hidden_window
from touchline.systems.app.editor.document import Document
from touchline.systems.app.editor.sources import (
    Source,
    about,
    check_bvh_name,
    game_body,
    take_from_log,
)
from touchline.systems.app.render.video import check_picture_name, write_picture

_LONGEST_WAIT = 600  # s; of a gap, or before a start
_ZONE = 0.1  # m
_HELD = 0.001  # m by which a corrected joint may be inside a half-space
_METRES_A_DEGREE = 0.01  # the root's tolerance, for each degree of the joints'

commands = typer.Typer(rich_markup_mode=None)


@commands.command()
@grouped
def info(
    given: MotionOptions,
    name: options.In,
    save_plants: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Write the plants that were found.")
    ] = None,
) -> None:
    """Joints, frames, units, up axis, feet, floor and footskate."""
    spare_stored_work(save_plants)
    source = given.open(name)
    take, anatomy = source.take, source.anatomy
    facts = {
        "Joints": f"{len(take.skeleton)}: {' '.join(take.skeleton.names)}",
        "Frames": f"{len(take)} at {1 / take.frame_time:.4g} Hz, {take.duration:.2f} s",
        "Units": f"{anatomy.unit} ({anatomy.metres:.4g} m)",
        "Up": anatomy.up,
        "Feet": ", ".join(take.skeleton.names[leg.end] for leg in anatomy.legs)
        or "not recognised; name the ankles with --feet LEFT,RIGHT",
    }
    if anatomy.arms:
        facts["Hands"] = ", ".join(take.skeleton.names[arm.end] for arm in anatomy.arms)
    if anatomy.lead:
        facts["Reference pose"] = f"before frame {anatomy.lead}"
    if anatomy.legs or save_plants:
        with about(source.name):
            anatomy.need_legs()
        plants = find_plants(take, anatomy)
        slope = np.linalg.norm(Floor.under(sole_points(take, anatomy), plants).slope)
        facts["Plants"] = f"{len(plants)}, of heels and balls"
        facts["Floor"] = f"slopes by {math.degrees(math.atan(slope)):.1f}°"
        facts["Footskate"] = f"{100 * skate(take, anatomy, plants):.1f} cm/s"
        if save_plants:
            write_plants(save_plants, plants)
    for label, fact in facts.items():
        say(f"{label}: {fact}")


@commands.command()
def positions(
    name: options.In, frame: Annotated[int, typer.Option(metavar="N", help="Counted from 0.")] = 0
) -> None:
    """Each joint's place as CSV, in the file's own units and axes."""
    source = MotionOptions().open(name)
    if not 0 <= frame < len(source.take):
        last = len(source.take) - 1
        raise InputError(f"{source.name}: there is no frame {frame}; give one from 0 to {last}")
    take = source.anatomy.native(source.take[frame : frame + 1])
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["joint", "x", "y", "z"])
    for joint, place in zip(take.skeleton.names, take.world[1][0].round(6) + 0.0, strict=True):
        table.writerow([printable(joint), *(f"{value:.6f}" for value in place)])


@commands.command()
@grouped
def clean(
    given: MotionOptions, name: options.In, output: options.Out, plants: options.Plants = None
) -> None:
    """Remove footskate."""
    source = given.open(name)
    take, anatomy = source.take, source.anatomy
    with about(source.name):
        anatomy.need_legs()
    held = read_plants(plants, len(take)) if plants else find_plants(take, anatomy)
    if not held:
        warn(f"{source.name}: no foot is planted, so nothing changes; give --plants F.csv")
    cleaned = footskate.clean(take, anatomy, held)
    shift = quat.length(cleaned.translations[:, 0] - take.translations[:, 0]).max()
    before, after = (100 * skate(each, anatomy, held) for each in (take, cleaned))
    if after > 1:
        warn(f"{source.name}: some plants are out of reach; shorten them")
    summary = f"{len(held)} plants, footskate {before:.1f} to {after:.1f} cm/s"
    _write(source, cleaned, output, f"{summary}, root moved at most {100 * shift:.1f} cm")


@commands.command()
@grouped
def join(
    given: MotionOptions,
    first_name: options.First,
    second_name: options.Second,
    output: options.Out,
    gap: Annotated[float, typer.Option(metavar="S", help="Seconds from A's end to B.")] = 0.25,
    mode: Annotated[
        str,
        typer.Option(
            metavar="after|before|fixed|zero",
            help="A stays and B follows; B stays and A precedes; both stay; or A starts at 0.",
        ),
    ] = "after",
    starts: Annotated[
        str, typer.Option(metavar="A,B", help="The second at which each starts, before the join.")
    ] = "0,0",
    align: options.Align = True,
) -> None:
    """Concatenate: A, a gap, then B."""
    first, second = given.open(first_name), given.open(second_name)
    if mode not in list(compose.Mode):
        raise InputError(f"--mode {mode}: there is no such mode; {suggest(mode, compose.Mode)}")
    within("--gap", gap, 0, _LONGEST_WAIT)
    start_a, start_b = (
        within("--starts", s, 0, _LONGEST_WAIT) for s in numbers("--starts", starts, 2)
    )
    if mode == compose.Mode.FIXED and (gap := start_b - start_a - first.motion.duration) < 0:
        raise InputError(
            f"--starts {starts}: B starts {-gap:.3f} s before A ends; "
            "start it later, or use `motion blend`"
        )
    a, b = _clips(first, second, gap, align)
    joined = compose.concatenate(a.shifted(start_a), b.shifted(start_b), compose.Mode(mode), gap)
    # A file has no start time, so a late start becomes a wait.
    take = replace(joined, start=min(joined.start, 0.0)).sampled(first.take.frame_time)
    _write(first, take, output, f"from {joined.start:.2f} to {joined.end:.2f} s")


@commands.command()
@grouped
def blend(
    given: MotionOptions,
    first_name: options.First,
    second_name: options.Second,
    output: options.Out,
    overlap: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds that they share; by default 0.5.")
    ] = None,
    tolerance: Annotated[
        float, typer.Option(metavar="DEGREES", help="How far the keys may stray from the blend.")
    ] = 0.1,
    align: options.Align = True,
) -> None:
    """Pass from the end of A into B by the cubic step."""
    first, second = given.open(first_name), given.open(second_name)
    shorter, step = min(first.motion.duration, second.motion.duration), first.take.frame_time
    if shorter < step:
        raise InputError(f"{first.name}, {second.name}: one is a single pose; use `motion join`")
    overlap = within("--overlap", min(0.5, shorter) if overlap is None else overlap, step, shorter)
    angle = math.radians(within("--tolerance", tolerance, 0, 45))
    a, b = compose.arranged(*_clips(first, second, -overlap, align), gap=-overlap)
    blended = compose.blend(a, b, step, angle, tolerance * _METRES_A_DEGREE)
    take = blended.sampled(step)
    samples = len(take) * len(blended.tracks)
    _write(first, take, output, f"{blended.key_count} keys for {samples} samples")


@commands.command()
@grouped
def correct(
    given: MotionOptions,
    name: options.In,
    output: options.Out,
    joint: Annotated[str, typer.Option(metavar="NAME", help="The joint to keep out.")],
    base: Annotated[
        str | None, typer.Option(metavar="NAME", help="The first that may turn; else its limb's.")
    ] = None,
    plane: Annotated[
        list[str] | None, typer.Option(metavar="X,Y,Z,NX,NY,NZ", help="Keep to the normal's side.")
    ] = None,
    sphere: Annotated[
        list[str] | None, typer.Option(metavar="X,Y,Z,R", help="Keep out; with R below 0, keep in.")
    ] = None,
    cylinder: Annotated[
        list[str] | None, typer.Option(metavar="X,Y,Z,AX,AY,AZ,R", help="Likewise, round an axis.")
    ] = None,
    zone: Annotated[
        float | None, typer.Option(metavar="D", help="The transition's thickness; else 10 cm.")
    ] = None,
) -> None:
    """Keep a joint out of half-spaces by Coach-Trainee. Lengths and axes are the file's own."""
    source = given.open(name)
    spaces = options.half_spaces(source, plane or [], sphere or [], cylinder or [])
    check_bvh_name(output)
    whole, anatomy = source.limited(), source.anatomy
    take, skeleton = whole[anatomy.lead :], whole.skeleton
    thickness = _ZONE if zone is None else within("--zone", zone, 1e-6, 1e6) * anatomy.metres
    with about(source.name):
        line = skeleton.lineage(skeleton.index(joint))
        tops = [limb.top for limb in anatomy.legs + anatomy.arms if limb.top in line[:-1]]
        start = skeleton.index(base) if base else (tops or line[-3:])[0]
        chain = Chain.of(skeleton, start, line[-1])
    with progress_bar() as report:
        corrected = coach_trainee.correct(
            take, chain, spaces, thickness, lambda share: report("Correcting", share)
        )
    before, after = (coach_trainee.clearances(each, chain, spaces) for each in (take, corrected))
    if after.min() < -_HELD:
        raise TouchlineError(
            f"{source.name}, frame {anatomy.lead + after.argmin()}: {joint} cannot be kept out, by "
            f"{-100 * after.min():.1f} cm; start the chain higher with --base, or move the space"
        )
    changed = (corrected.rotations != take.rotations).any(axis=(1, 2)).sum()
    summary = f"least clearance {100 * before.min():.1f} to {100 * max(after.min(), 0):.1f} cm"
    _write(source, corrected.after(whole[: anatomy.lead]), output, f"{changed} changed, {summary}")


@commands.command("filter")
def filter_motion(
    name: options.In,
    output: options.Out,
    cutoff: Annotated[float, typer.Option(metavar="HZ", help="Faster motion is damped.")] = 6.0,
) -> None:
    """Smooth away jitter, with no lag."""
    source = MotionOptions().open(name)
    take = compose.filtered(source.motion, within("--cutoff", cutoff, 0.01, 1000))
    _write(source, take.after(source.take[: source.anatomy.lead]), output, f"below {cutoff:g} Hz")


@commands.command()
@grouped
def mirror(given: MotionOptions, name: options.In, output: options.Out) -> None:
    """Swap left and right."""
    source = given.open(name)
    with about(source.name):
        source.anatomy.need_legs()
    if unpaired := [source.take.skeleton.names[joint] for joint in source.anatomy.unpaired]:
        warn(f"{source.name}: these have no twin, so they move as before: {', '.join(unpaired)}")
    _write(source, compose.mirrored(source.take, source.anatomy), output, "mirrored")


@commands.command("retarget")
@grouped
def put_on_game_body(given: MotionOptions, name: options.In, output: options.Out) -> None:
    """Put motion on the game's skeleton."""
    source = given.open(name)
    with about(source.name):
        take = retarget(source.take, source.anatomy, game_body())
    _write(Source.made(source.name, take), take, output, "on the game's skeleton")


@commands.command()
def walk(
    path: Annotated[str, typer.Option(metavar='"X,Y X,Y …"', help="Points to pass, in metres.")],
    speed: Annotated[
        str, typer.Option(metavar="V,V,…", help="m/s, spread evenly along the path.")
    ] = "1.3",
    stones: Annotated[str, typer.Option(metavar='"X,Y X,Y …"', help="Places to step on.")] = "",
    height: Annotated[float, typer.Option(metavar="M", help="Of the walker.")] = 1.8,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="OUT.bvh", help="Write the walk too.")
    ] = None,
) -> None:
    """Walk or run a path, listing its footprints and permitted speeds."""
    body = game_body()
    profile = [within("--speed", each, 0.01, 100) for each in numbers("--speed", speed)]
    scale = within("--height", height, 0.2, 20) / body.height
    plan = plan_walk(body, points("--path", path), profile, points("--stones", stones), scale)
    columns = (plan.times, plan.speeds, *plan.permitted.T)
    at_prints = np.column_stack([np.interp(plan.passes, plan.distances, c) for c in columns])
    print_table(
        ("foot", "x", "y", "seconds", "speed", "least", "most"),
        (
            (FEET[number % 2], *(f"{value:.2f}" for value in row))
            for number, row in enumerate(np.hstack([plan.prints[:, :2], at_prints]))
        ),
    )
    if output is not None:
        take = perform(plan, TICK)
        _write(Source.made("walk", take), take, output, f"{plan.distances[-1]:.1f} m")


@commands.command()
def take(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A control log.")],
    output: options.Out,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Else the first.")] = None,
) -> None:
    """Export one character's motion from a log."""
    check_bvh_name(output)
    recorded = read_log(log)
    for warning in recorded.warnings:
        warn(warning)
    with progress_bar() as report:
        source = take_from_log(recorded, actor, lambda share: report("Posing", share))
    _write(source, source.take, output, source.name)


@commands.command()
@grouped
def sheet(
    given: MotionOptions,
    names: Annotated[list[str], typer.Argument(metavar="IN", help="BVH files or clips' names.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="F.png", help="Where to write.")
    ],
) -> None:
    """Draw a contact sheet, a row for each motion; needs no display."""
    check_picture_name(output)
    sources = [given.open(name) for name in names]
    with open_hidden_window():
        from touchline.systems.app.editor.sheets import contact_sheet, stills

        write_picture(output, contact_sheet({each.name: stills(each) for each in sources}))
    say(f"Wrote {output}")


@commands.command()
@grouped
def edit(
    given: MotionOptions,
    name: options.In = "stand",
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="OUT.bvh", help="Save here; else IN-edited.bvh."),
    ] = None,
    plants: options.Plants = None,
) -> None:
    """Open the editor: the figure beside its tracks."""
    document = Document(given.open(name), output, plants)
    window = open_game_window()
    from touchline.systems.app.editor.screen import EditorScreen

    window.run(lambda window: EditorScreen(window, document, warn))


def _write(source: Source, take: SampledMotion, output: Path, summary: str) -> None:
    source.save(output, take)
    say(f"Wrote {output}: {len(take)} frames, {summary}")


def _clips(first: Source, second: Source, gap: float, align: bool) -> tuple[Clip, Clip]:
    a = first.motion
    with about(first.name, second.name):
        b = compose.on_skeleton(second.motion, a.skeleton)
    if align:
        b = compose.following(a, b, first.anatomy, gap)
    return Clip.fitted(a), Clip.fitted(b)
