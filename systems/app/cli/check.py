"""`touchline check`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import say, warn


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Files or folders.")],
    game: options.Game = None,
) -> None:
    """Validate content, logs, brains, clones, BVH and floor plans."""
    from touchline.engine.formats.clone_file import CLONE_SUFFIX
    from touchline.engine.runs.checking import check_path, checkable

    faults = 0
    for given in files:
        for path in checkable(given):
            try:
                if path.suffix.lower() == CLONE_SUFFIX:
                    from touchline.engine.players.sharing import check_clone_file

                    say(f"{path}: {check_clone_file(options.app_with(game), path)}")
                else:
                    say(f"{path}: {check_path(lambda: options.app_with(game), path, warn)}")
            except InputError as error:
                warn(str(error))
                faults += 1
    if faults:
        raise typer.Exit(InputError.exit_status)
