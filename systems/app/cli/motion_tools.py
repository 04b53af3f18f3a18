"""What each `touchline motion` command does, from its options to its report."""

import csv
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from touchline.components.values import Point
from touchline.engine.animation import coach_trainee, compose, footskate
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Clip
from touchline.engine.animation.coach_trainee import Cylinder, HalfSpace, Plane, Sphere
from touchline.engine.animation.ik import Chain
from touchline.engine.animation.plants import FEET, Floor, find_plants, skate, sole_points
from touchline.engine.animation.retarget import retarget
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.animation.walking import perform, plan_walk
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.plants_file import read_plants, write_plants
from touchline.engine.schedule import TICK
from touchline.systems.app.cli.output import print_table, progress_bar, warn
from touchline.systems.app.editor.sources import Source, check_bvh_name, game_body, take_from_log

_LONGEST_WAIT = 600  # s; of a gap, or before a start
_ZONE = 0.1  # m
_HELD = 0.001  # m by which a corrected joint may be inside a half-space
_METRES_A_DEGREE = 0.01  # the root's tolerance, for each degree of the joints'


def describe(source: Source, plants_file: Path | None) -> None:
    take, anatomy = source.take, source.anatomy
    facts = {
        "Joints": f"{len(take.skeleton)}: {' '.join(take.skeleton.names)}",
        "Frames": f"{len(take)} at {1 / take.frame_time:.4g} Hz, {take.duration:.2f} s",
        "Units": f"{anatomy.unit} ({anatomy.metres:.4g} m)",
        "Up": anatomy.up,
        "Feet": ", ".join(take.skeleton.names[leg.end] for leg in anatomy.legs)
        or "not recognised; name the ankles with --feet LEFT,RIGHT",
    }
    if anatomy.lead:
        facts["Reference pose"] = f"before frame {anatomy.lead}"
    if anatomy.legs or plants_file:
        with source.blamed():
            anatomy.need_legs()
        plants = find_plants(take, anatomy)
        slope = np.linalg.norm(Floor.under(sole_points(take, anatomy), plants).slope)
        facts["Plants"] = f"{len(plants)}, of heels and balls"
        facts["Floor"] = f"slopes by {math.degrees(math.atan(slope)):.1f}°"
        facts["Footskate"] = f"{100 * skate(take, anatomy, plants):.1f} cm/s"
        if plants_file:
            write_plants(plants_file, plants)
    for label, fact in facts.items():
        print(f"{label}: {fact}")


def print_positions(source: Source, frame: int) -> None:
    if not 0 <= frame < len(source.take):
        last = len(source.take) - 1
        raise InputError(f"{source.name}: there is no frame {frame}; give one from 0 to {last}")
    take = source.anatomy.native(source.take[frame : frame + 1])
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["joint", "x", "y", "z"])
    for name, place in zip(take.skeleton.names, take.world[1][0].round(6) + 0.0, strict=True):
        table.writerow([name, *(f"{value:.6f}" for value in place)])


def clean(source: Source, plants_file: Path | None, output: Path) -> None:
    take, anatomy = source.take, source.anatomy
    with source.blamed():
        anatomy.need_legs()
    plants = read_plants(plants_file, len(take)) if plants_file else find_plants(take, anatomy)
    if not plants:
        warn(f"{source.name}: no foot is planted, so nothing changes; give --plants F.csv")
    cleaned = footskate.clean(take, anatomy, plants)
    shift = quat.length(cleaned.translations[:, 0] - take.translations[:, 0]).max()
    before, after = (100 * skate(each, anatomy, plants) for each in (take, cleaned))
    if after > 1:
        warn(f"{source.name}: some plants are out of reach; shorten them")
    summary = f"{len(plants)} plants, footskate {before:.1f} to {after:.1f} cm/s"
    _write(source, cleaned, output, f"{summary}, root moved at most {100 * shift:.1f} cm")


def join(
    first: Source, second: Source, mode: str, gap: float, starts: str, align: bool, output: Path
) -> None:
    if mode not in list(compose.Mode):
        raise InputError(f"--mode {mode}: there is no such mode; {suggest(mode, compose.Mode)}")
    _within("--gap", gap, 0, _LONGEST_WAIT)
    start_a, start_b = (
        _within("--starts", s, 0, _LONGEST_WAIT) for s in _numbers("--starts", starts, 2)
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


def blend(
    first: Source,
    second: Source,
    overlap: float | None,
    tolerance: float,
    align: bool,
    output: Path,
) -> None:
    shorter, step = min(first.motion.duration, second.motion.duration), first.take.frame_time
    if shorter < step:
        raise InputError(f"{first.name}, {second.name}: one is a single pose; use `motion join`")
    overlap = _within("--overlap", min(0.5, shorter) if overlap is None else overlap, step, shorter)
    angle = math.radians(_within("--tolerance", tolerance, 0, 45))
    a, b = compose.arranged(*_clips(first, second, -overlap, align), gap=-overlap)
    blended = compose.blend(a, b, step, angle, tolerance * _METRES_A_DEGREE)
    take = blended.sampled(step)
    samples = len(take) * len(blended.tracks)
    _write(first, take, output, f"{blended.key_count} keys for {samples} samples")


def half_spaces(
    source: Source, planes: Sequence[str], spheres: Sequence[str], cylinders: Sequence[str]
) -> list[HalfSpace]:
    """From the file's units and axes to metres with z up."""
    anatomy = source.anatomy

    def direction(option: str, values: Sequence[float]) -> quat.Array:
        if not any(values):
            raise InputError(f"{option}: 0,0,0 is no direction; give one such as 0,1,0")
        return anatomy.standard_point(values)

    spaces: list[HalfSpace] = []
    for values in (_numbers("--plane", text, 6) for text in planes):
        spaces.append(Plane(anatomy.standard_point(values[:3]), direction("--plane", values[3:])))
    for values in (_numbers("--sphere", text, 4) for text in spheres):
        spaces.append(Sphere(anatomy.standard_point(values[:3]), values[3] * anatomy.metres))
    for values in (_numbers("--cylinder", text, 7) for text in cylinders):
        point, axis = anatomy.standard_point(values[:3]), direction("--cylinder", values[3:6])
        spaces.append(Cylinder(point, axis, values[6] * anatomy.metres))
    if not spaces:
        raise InputError("There is nothing to keep out of; give --plane, --sphere or --cylinder")
    return spaces


def correct(
    source: Source,
    joint: str,
    base: str | None,
    spaces: Sequence[HalfSpace],
    zone: float | None,
    output: Path,
) -> None:
    check_bvh_name(output)
    whole, anatomy = source.limited(), source.anatomy
    take, skeleton = whole[anatomy.lead :], whole.skeleton
    thickness = _ZONE if zone is None else _within("--zone", zone, 1e-6, 1e6) * anatomy.metres
    with source.blamed():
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


def smooth(source: Source, cutoff: float, output: Path) -> None:
    take = compose.filtered(source.motion, _within("--cutoff", cutoff, 0.01, 1000))
    _write(source, take.after(source.take[: source.anatomy.lead]), output, f"below {cutoff:g} Hz")


def mirror(source: Source, output: Path) -> None:
    with source.blamed():
        source.anatomy.need_legs()
        left, right = source.anatomy.legs
        if source.take.skeleton.twins[left.end] != right.end:
            raise InputError("its joints do not pair up; name them like LeftFoot and RightFoot")
    _write(source, compose.mirrored(source.take, source.anatomy), output, "mirrored")


def put_on_game_body(source: Source, output: Path) -> None:
    with source.blamed():
        take = retarget(source.take, source.anatomy, game_body())
    _write(Source.made(source.name, take), take, output, "on the game's skeleton")


def walk(path: str, speed: str, stones: str, height: float, output: Path | None) -> None:
    body = game_body()
    profile = [_within("--speed", each, 0.01, 100) for each in _numbers("--speed", speed)]
    scale = _within("--height", height, 0.2, 20) / body.height
    plan = plan_walk(body, _points("--path", path), profile, _points("--stones", stones), scale)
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


def export_take(path: Path, actor: str | None, output: Path) -> None:
    check_bvh_name(output)
    log = read_log(path)
    for warning in log.warnings:
        warn(warning)
    with progress_bar() as report:
        source = take_from_log(log, actor, lambda share: report("Posing", share))
    _write(source, source.take, output, source.name)


def _write(source: Source, take: SampledMotion, output: Path, summary: str) -> None:
    source.save(output, take)
    print(f"Wrote {output}: {len(take)} frames, {summary}")


def _clips(first: Source, second: Source, gap: float, align: bool) -> tuple[Clip, Clip]:
    a = first.motion
    try:
        b = compose.on_skeleton(second.motion, a.skeleton)
    except InputError as error:
        raise InputError(f"{first.name}, {second.name}: {error}") from error
    if align:
        b = compose.following(a, b, first.anatomy, gap)
    return Clip.fitted(a), Clip.fitted(b)


def _within(option: str, value: float, least: float, most: float) -> float:
    if not least <= value <= most:
        raise InputError(f"{option} {value:g}: give a number from {least:.4g} to {most:.4g}")
    return value


def _numbers(option: str, text: str, count: int | None = None) -> list[float]:
    try:
        values = [float(word) for word in text.split(",")]
    except ValueError:
        values = [math.nan]
    if not all(abs(value) < 1e9 for value in values) or len(values) != (count or len(values)):
        raise InputError(f"{option} {text}: give {count or 'some'} numbers with commas between")
    return values


def _points(option: str, text: str) -> list[Point]:
    return [(x, y) for x, y in (_numbers(option, word, 2) for word in text.split())]
