"""`touchline motion`: its options. The work is in `systems/animation/motion_tools.py`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.systems.app.cli.options import spare_stored_work

if TYPE_CHECKING:
    from touchline.systems.app.editor.sources import Source
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.screen import Screen

motion = typer.Typer(
    help="Inspect, clean, compose and edit BVH files and clips.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

In = Annotated[str, typer.Argument(metavar="IN", help="A BVH file, or a clip's name.")]
First = Annotated[str, typer.Argument(metavar="A", help="A BVH file, or a clip's name.")]
Second = Annotated[str, typer.Argument(metavar="B", help="Another, with the same joints.")]
Out = Annotated[Path, typer.Option("-o", "--output", metavar="OUT.bvh", help="Where to write.")]
Units = Annotated[
    str | None, typer.Option(metavar="UNIT", help="m, dm, cm, mm, in, ft, cmu, or metres in one.")
]
Up = Annotated[str | None, typer.Option(metavar="AXIS", help="x, y, z, -x, -y or -z.")]
Feet = Annotated[str | None, typer.Option(metavar="LEFT,RIGHT", help="The ankle joints.")]
Plants = Annotated[
    Path | None, typer.Option(metavar="F.csv", help="Your own plants: foot,part,first,last.")
]
Align = Annotated[bool, typer.Option(help="Turn and slide B to carry on from A.")]


@motion.command()
def info(
    name: In,
    save_plants: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Write the plants that were found.")
    ] = None,
    units: Units = None,
    up: Up = None,
    feet: Feet = None,
) -> None:
    """Joints, frames, units, up axis, feet, floor and footskate."""
    from touchline.systems.app.cli import motion_tools

    spare_stored_work(save_plants)
    motion_tools.describe(_open(name, units, up, feet), save_plants)


@motion.command()
def positions(
    name: In, frame: Annotated[int, typer.Option(metavar="N", help="Counted from 0.")] = 0
) -> None:
    """Each joint's place as CSV, in the file's own units and axes."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.print_positions(_open(name), frame)


@motion.command()
def clean(
    name: In,
    output: Out,
    plants: Plants = None,
    units: Units = None,
    up: Up = None,
    feet: Feet = None,
) -> None:
    """Remove footskate."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.clean(_open(name, units, up, feet), plants, output)


@motion.command()
def join(
    first: First,
    second: Second,
    output: Out,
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
    align: Align = True,
    units: Units = None,
    up: Up = None,
    feet: Feet = None,
) -> None:
    """Concatenate: A, a gap, then B."""
    from touchline.systems.app.cli import motion_tools

    pair = _open(first, units, up, feet), _open(second, units, up, feet)
    motion_tools.join(*pair, mode, gap, starts, align, output)


@motion.command()
def blend(
    first: First,
    second: Second,
    output: Out,
    overlap: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds that they share; by default 0.5.")
    ] = None,
    tolerance: Annotated[
        float, typer.Option(metavar="DEGREES", help="How far the keys may stray from the blend.")
    ] = 0.1,
    align: Align = True,
    units: Units = None,
    up: Up = None,
    feet: Feet = None,
) -> None:
    """Pass from the end of A into B by the cubic step."""
    from touchline.systems.app.cli import motion_tools

    pair = _open(first, units, up, feet), _open(second, units, up, feet)
    motion_tools.blend(*pair, overlap, tolerance, align, output)


@motion.command()
def correct(
    name: In,
    output: Out,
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
    units: Units = None,
    up: Up = None,
) -> None:
    """Keep a joint out of half-spaces by Coach-Trainee. Lengths and axes are the file's own."""
    from touchline.systems.app.cli import motion_tools

    source = _open(name, units, up)
    spaces = motion_tools.half_spaces(source, plane or [], sphere or [], cylinder or [])
    motion_tools.correct(source, joint, base, spaces, zone, output)


@motion.command("filter")
def filter_motion(
    name: In,
    output: Out,
    cutoff: Annotated[float, typer.Option(metavar="HZ", help="Faster motion is damped.")] = 6.0,
) -> None:
    """Smooth away jitter, with no lag."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.smooth(_open(name), cutoff, output)


@motion.command()
def mirror(name: In, output: Out, up: Up = None, feet: Feet = None) -> None:
    """Swap left and right."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.mirror(_open(name, None, up, feet), output)


@motion.command()
def retarget(name: In, output: Out, units: Units = None, up: Up = None, feet: Feet = None) -> None:
    """Put motion on the game's skeleton."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.put_on_game_body(_open(name, units, up, feet), output)


@motion.command()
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
    from touchline.systems.app.cli import motion_tools

    motion_tools.walk(path, speed, stones, height, output)


@motion.command()
def take(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A control log.")],
    output: Out,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Else the first.")] = None,
) -> None:
    """Export one character's motion from a log."""
    from touchline.systems.app.cli import motion_tools

    motion_tools.export_take(log, actor, output)


@motion.command()
def sheet(
    names: Annotated[list[str], typer.Argument(metavar="IN", help="BVH files or clips' names.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="F.png", help="Where to write.")
    ],
    units: Units = None,
    up: Up = None,
) -> None:
    """Draw a contact sheet, a row for each motion; needs no display."""
    from touchline.systems.app.devices.display import open_hidden_window
    from touchline.systems.app.render.video import check_picture_name, write_picture

    check_picture_name(output)
    sources = [_open(name, units, up) for name in names]
    with open_hidden_window():
        from touchline.systems.app.editor.sheets import contact_sheet, stills

        write_picture(output, contact_sheet({each.name: stills(each) for each in sources}))
    print(f"Wrote {output}")


@motion.command()
def edit(
    name: In = "stand",
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="OUT.bvh", help="Save here; else IN-edited.bvh."),
    ] = None,
    plants: Plants = None,
    units: Units = None,
    up: Up = None,
    feet: Feet = None,
) -> None:
    """Open the editor: the figure beside its tracks."""
    from touchline.systems.app.cli.windowed import show
    from touchline.systems.app.editor.document import Document

    document = Document(_open(name, units, up, feet), output, plants)

    def first(window: GameWindow) -> Screen:
        from touchline.systems.app.editor.screen import EditorScreen

        return EditorScreen(window, document)

    show(first)


def _open(
    name: str, units: str | None = None, up: str | None = None, feet: str | None = None
) -> Source:
    from touchline.systems.app.cli.output import warn
    from touchline.systems.app.editor.sources import open_motion

    source = open_motion(name, units, up, feet)
    for warning in source.warnings:
        warn(warning)
    return source
