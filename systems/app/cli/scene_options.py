"""The options of every command that runs a scene, declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli.options import Seed

if TYPE_CHECKING:
    from touchline.engine.runs.run import Run

Command = Callable[..., None]


@dataclass(frozen=True, slots=True)
class SceneOptions:
    seed: Seed = None
    logs: Annotated[
        Path | None, typer.Option("--logs", metavar="DIR", help="Record each game here.")
    ] = None
    brains: Annotated[
        Path | None, typer.Option("--brains", metavar="DIR", help="Seat each DIR/ROLE.brain.")
    ] = None
    seats: Annotated[
        list[str] | None,
        typer.Option(
            "--seat",
            metavar="ROLE=WHO",
            help="pad, keyboard, scripted, scripted:STYLE, vision or a brain file.",
        ),
    ] = None
    body: Annotated[
        str | None, typer.Option("--body", metavar="KIND", help="Every actor's body.")
    ] = None
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the scene."),
    ] = None

    def prepare(self, scene: str, seconds: float | None = None) -> "Run":
        """Without a seed, one is drawn."""
        from touchline.engine.runs.run import RunOptions, fresh_seed

        return RunOptions(
            scene,
            fresh_seed() if self.seed is None else self.seed,
            self.logs,
            self.brains,
            _pairs("--seat", "ROLE=WHO", self.seats),
            self.body,
            _pairs("--set", "KEY=VALUE", self.settings),
            seconds,
        ).prepare()


def runs_a_scene(**defaults: object) -> Callable[[Command], Command]:
    """Give a command these options. It receives them together, as its first argument.

    Typer reads options from a signature and cannot share a group of them, so one is made for it.
    """
    shared = [
        option.replace(default=defaults.get(option.name, option.default))
        for option in inspect.signature(SceneOptions).parameters.values()
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(SceneOptions(*(given.pop(option.name) for option in shared)), **given)

        _, *own = inspect.signature(command, eval_str=True).parameters.values()
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {option.name: option.annotation for option in (*own, *shared)}
        return run

    return decorate


def _pairs(option: str, shape: str, given: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{option} {text}: write it as {shape}")
        pairs[key.strip()] = value.strip()
    return pairs
