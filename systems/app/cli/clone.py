"""`touchline clone`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn

clone = typer.Typer(
    rich_markup_mode=None, no_args_is_help=True, help="Clones from any game's play tables."
)

Tables = Annotated[list[Path], typer.Argument(metavar="TABLES", help="CSV files or folders.")]
Player = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Use this player's rows alone.")
]
_READING = 0.15  # of the whole job
_LARGE = 1_000_000  # bytes


@clone.command()
def learn(
    tables: Tables,
    actions: Annotated[
        str, typer.Option(metavar="A,B", help="The columns that hold what the player did.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.brain", help="The clone.")],
    player: Player = None,
    prior: Annotated[
        Path | None, typer.Option(metavar="P.brain", help="Start from a brain of many people.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**62, metavar="N", help="Of the fitting.")] = 0,
) -> None:
    """Learn a clone from play tables."""
    from touchline.engine.clone import Clone, load
    from touchline.engine.formats.play_table import SUFFIXES, action_names, read_play_tables

    if output.is_dir() or output.name.lower().endswith((*SUFFIXES, ".jsonl")):
        raise InputError(
            f"{output}: that is a folder, a table or a log; name a file such as me.brain"
        )
    start = load(prior) if prior else None
    with progress_bar() as report:
        table = read_play_tables(
            tables, action_names(actions), player, warn, lambda at: report("Reading", _READING * at)
        )
        learned = Clone.learn(
            table, start, seed, lambda at: report("Learning", _READING + (1 - _READING) * at)
        )
    learned.save(output)
    minutes = f"{len(table) / table.rate / 60:.1f}"
    print_table(
        ("brain", "games", "minutes", "rows a second", "file"),
        [(learned.file().manifest.label, len(table.games), minutes, f"{table.rate:g}", output)],
    )


@clone.command()
def report(
    brain: Annotated[Path, typer.Argument(metavar="F.brain", help="The clone.")],
    tables: Tables,
    output: options.Report,
    player: Player = None,
) -> None:
    """Report how like the play in some tables a clone's is.

    Where the tables have the clone's own teachers, only their rows are used.
    """
    from touchline.engine.clone import Clone
    from touchline.engine.clone.likeness import likeness_of
    from touchline.engine.formats.brain_file import read_brain
    from touchline.engine.formats.play_table import SUFFIXES, plain, read_play_tables
    from touchline.engine.report import layout, table_page

    options.spare_stored_work(output, ".html")
    if output.name.lower().endswith(SUFFIXES):
        raise InputError(f"{output}: that is the name of a table; name a file such as report.html")
    layout.check_output(output)
    file = read_brain(brain)
    judged = Clone.of(file)
    actions = [action.name for action in judged.network.schema.actions]
    with progress_bar() as show:
        table = read_play_tables(tables, actions, player, warn, lambda at: show("Reading", at / 4))
        teachers = set(map(plain, [*judged.teachers, file.manifest.role]))  # as `export` names them
        theirs = [segment for segment in table.segments if plain(segment.player) in teachers]
        table = table.only(theirs) if theirs else table
        found = likeness_of(judged, table, 0, lambda at: show("Comparing", 0.25 + at / 2))
        show("Drawing", 0.8)
        layout.write_page(output, table_page.render(found))
    if caveat := table_page.caveat(found):
        warn(caveat)
    say(table_page.summary(found))
    say(f"Report: {output}")


@clone.command()
def export(
    brain: Annotated[Path, typer.Argument(metavar="F.brain", help="The clone.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="F", help="A .gd, .cs, .js or .onnx file.")
    ],
) -> None:
    """Write a clone as one file that plays in your own game, without Python."""
    from touchline.engine.export.files import export_clone
    from touchline.engine.formats.brain_file import read_brain

    size = export_clone(read_brain(brain), output)
    say(f"Wrote {output} ({size / 1000:,.0f} kB)")
    if size >= _LARGE:
        warn(f"{output} is large, and will be slow to play; record fewer columns.")


@clone.command()
def recorder(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="F", help="A .gd, .cs or .js file.")
    ],
) -> None:
    """Write a recorder of play tables for your own game."""
    from touchline.engine.export.files import export_recorder

    export_recorder(output)
    say(f"Wrote {output}")
