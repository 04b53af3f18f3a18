"""`touchline motion`. Its commands are imported on use, so that the others start quickly."""

from typing import Any

import typer
from typer.core import TyperGroup


class _ImportedOnUse(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from touchline.systems.app.cli.motion_commands import commands

        self.commands = typer.main.get_group(commands).commands
        return super().parse_args(ctx, args)


motion = typer.Typer(
    cls=_ImportedOnUse,
    help="Inspect, clean, compose and edit BVH files and clips.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
