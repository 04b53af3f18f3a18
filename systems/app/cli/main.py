"""The `touchline` command. Its subcommands are found through entry points.

It imports nothing until `main` is ready for Ctrl-C.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    import typer

DEFAULT_COMMAND = "menu"
_INTERRUPTED = 130  # as shells report Ctrl-C


def main(arguments: "Sequence[str] | None" = None) -> None:
    try:
        from touchline.systems.app.cli.interrupts import heeding_ctrl_c

        with heeding_ctrl_c(last=arguments is None):
            from touchline.systems.app.cli.ending import as_a_command

            with as_a_command():
                _command_line()(arguments, prog_name="touchline")
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None


def _command_line() -> "typer.Typer":
    from importlib.metadata import entry_points, version
    from typing import Annotated

    import typer

    from touchline.systems.app.cli.output import say

    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    found = sorted(entry_points(group="touchline.commands"), key=lambda entry: entry.name)
    commands = {entry.name: entry.load() for entry in found}
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            cli.add_typer(command, name=name)
        else:
            cli.command(name)(command)

    @cli.callback(invoke_without_command=True)
    def touchline(
        context: typer.Context,
        show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    ) -> None:
        """A game engine whose characters learn by watching people play.

        With no command, it opens the game on its menu.
        """
        if show_version:
            say(version("touchline"))
            raise typer.Exit
        if context.invoked_subcommand is None:
            commands[DEFAULT_COMMAND]()

    return cli
