"""`touchline roster`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn

if TYPE_CHECKING:
    from touchline.engine.players.archive import RecordedRound
    from touchline.engine.players.cards import Card
    from touchline.engine.runs.run import Run

roster = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="The clones on this machine, and sharing them.",
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Whose clone.")]
Where = Annotated[str | None, typer.Option("--scene", metavar="SCENE", help=options.WHICH_GAME)]


@roster.command("list")
def list_clones(scene: Where = None) -> None:
    """Measure and rate every clone of a game, and list them from the top of the ladder."""
    from touchline.engine.players.cards import cards_of
    from touchline.engine.players.surveying import survey

    run = _prepare(scene)
    with progress_bar() as report:
        for doing, share in survey(run.app, run.scene):
            report(doing, share)
    cards = sorted(cards_of(run.scene), key=lambda it: (not it.rating, it.rating or ()))
    columns = "rank", "clone", "rating", "learned from", "likeness", "guessed right", "habits"
    print_table(columns, map(_row, cards))


@roster.command("export")
def export_to_a_file(
    name: Name,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.clone", help="The file.")],
    scene: Where = None,
) -> None:
    """Write someone's clone as one file, to send to a friend."""
    from touchline.engine.formats.clone_file import CLONE_SUFFIX
    from touchline.engine.players.sharing import export_clone_file

    options.spare_stored_work(output, CLONE_SUFFIX)
    run = _prepare(scene)
    with progress_bar() as report:
        export_clone_file(run.app, run.scene, name, output, report)
    say(f"Wrote {output}")


@roster.command("import")
def import_from_files(
    files: Annotated[list[Path], typer.Argument(metavar="F.clone...", help="Friends' clones.")],
    game: options.Game = None,
) -> None:
    """Add friends' clones. A bad file is named and skipped, and the exit status is then 2."""
    from touchline.engine.players.sharing import import_clone_file

    app, refused = options.app_with(game), False
    for file in files:
        try:
            say(import_clone_file(app, file).news)
        except InputError as error:
            warn(str(error))
            refused = True
    if refused:
        raise typer.Exit(InputError.exit_status)


@roster.command()
def rename(
    name: Name,
    new: Annotated[str, typer.Argument(metavar="NEW", help="The name that it is to have.")],
    scene: Where = None,
) -> None:
    """Give a clone, and the rounds that it learned from, another name."""
    from touchline.engine.players import clones, roster

    run = _prepare(scene)
    old = roster.entry_named(run.scene, name).name
    say(f"{old} is now {roster.rename(run.scene, old, new, clones.owners_in(_rounds(run)))}.")


@roster.command()
def delete(name: Name, scene: Where = None) -> None:
    """Remove a clone from the roster. `restore` brings it back."""
    from touchline.engine.players import roster

    run = _prepare(scene)
    owner = roster.entry_named(run.scene, name).name
    roster.delete(run.scene, owner)
    say(f"Deleted the clone of {owner}. `touchline roster restore` brings it back.")


@roster.command()
def restore(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the latest.")
    ] = None,
    scene: Where = None,
) -> None:
    """Bring back a clone that was deleted."""
    from touchline.engine.errors import suggest
    from touchline.engine.players import clones, roster

    run = _prepare(scene)
    if not (deleted := roster.deleted(run.scene)):
        raise InputError(f"No clone of '{run.scene.name}' has been deleted; check --scene")
    found = [each for each in deleted if (name or each.old).casefold() == each.old.casefold()]
    if not found:
        remedy = suggest(name or "", {each.old for each in deleted})
        raise InputError(f"{name}: no clone of that name has been deleted; {remedy}")
    owner = roster.restore(run.scene, found[0], clones.owners_in(_rounds(run)))
    say(f"Restored the clone of {owner}.")


def _prepare(scene: str | None) -> "Run":
    from touchline.engine.players.football_rules import rules_played
    from touchline.engine.runs.run import RunOptions

    return RunOptions(scene or rules_played()).prepare()


def _rounds(run: "Run") -> "list[RecordedRound]":
    from touchline.engine.players.archive import list_rounds
    from touchline.engine.players.home import logs_folder

    return list_rounds([logs_folder(run.scene.name)], run.scene.name)


def _row(card: "Card") -> list[object]:
    entry, rating, likeness, guesses = card.entry, card.rating, card.likeness, card.guesses
    name = entry.name
    return [
        rating.rank if rating else "",
        name if entry.origin == "learned" else f"{name} ({entry.origin})",
        f"{rating.points} (+{rating.won} ={rating.drawn} -{rating.lost})" if rating else "",
        card.learned_from,
        f"{likeness.clone:.0%} (owner {likeness.owner:.0%}, bundled {likeness.bundled:.0%})"
        if likeness
        else f"foresaw {card.foresight:.0%} of moves"
        if card.foresight is not None
        else "",
        f"{guesses.right} of {guesses.made}" if guesses.made else "",
        card.measured.problem or "; ".join(card.measured.habits),
    ]
