"""Nearly every test loads the same built-in games or builds the same command line."""

import functools
import importlib.metadata
import sys

import typer.main

from support.desktop import ROOT
from touchline.engine import games
from touchline.engine.scenes import library
from touchline.systems.app.cli import main


@functools.cache
def load_each_thing_once():
    """For the rest of this process. Each app still has registries and scenes of its own."""
    read, read_once = library.read_table, functools.cache(library.read_table)
    built_in = ROOT / "content"
    library.read_table = lambda path: (read_once if path.is_relative_to(built_in) else read)(path)
    games.entry_points = importlib.metadata.entry_points = _until_installing(games.entry_points)
    main._command_line = _until_installing(main._command_line)
    typer.main.get_command = functools.cache(typer.main.get_command)


def _until_installing(function):
    """A test installs a package by adding its folder to `sys.path`."""
    cached = functools.cache(lambda path, **options: function(**options))
    return lambda **options: cached(tuple(sys.path), **options)
