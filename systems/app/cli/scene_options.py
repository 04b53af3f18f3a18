"""The options of the commands that run a scene, or a batch of its games."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError
from touchline.engine.runs.workers import WAIT_SECONDS, Workers
from touchline.systems.app.cli.options import Seed, spare_stored_work
from touchline.systems.app.cli.output import noting_if_slow, warn

if TYPE_CHECKING:
    from touchline.engine.runs.run import Run


@dataclass(frozen=True, slots=True)
class SceneOptions:
    seed: Seed = None
    logs: Annotated[Path | None, typer.Option(metavar="DIR", help="Record each game here.")] = None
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
    body: Annotated[str | None, typer.Option(metavar="KIND", help="Every actor's body.")] = None
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the scene."),
    ] = None

    def prepare(self, scene: str, seconds: float | None = None) -> "Run":
        """Without a seed, one is drawn."""
        from touchline.engine.runs.run import RunOptions, fresh_seed

        options = RunOptions(
            scene,
            fresh_seed() if self.seed is None else self.seed,
            self.logs,
            self.brains,
            _pairs("--seat", "ROLE=WHO", self.seats),
            self.body,
            _pairs("--set", "KEY=VALUE", self.settings),
            seconds,
        )
        with noting_if_slow(f"Reading {scene}"):
            run = options.prepare()
        for warning in run.scene.warnings:
            warn(warning)
        return run


@dataclass(frozen=True, slots=True)
class BatchOptions:
    seconds: Annotated[float | None, typer.Option(metavar="S", help="Cap each game.")] = None
    results: Annotated[
        Path | None,
        typer.Option(metavar="F.csv", help="A row a game; an interrupted run resumes it."),
    ] = None
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Processes to use.")] = 1
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler.")
    ] = None
    wait: Annotated[
        float,
        typer.Option(min=0, metavar="S", help="For a worker, once the cluster has lost them all."),
    ] = WAIT_SECONDS

    def __post_init__(self) -> None:
        spare_stored_work(self.results)

    def workers(self) -> Workers:
        return Workers(self.jobs, self.cluster, self.wait)


@dataclass(frozen=True, slots=True)
class SeededSceneOptions(SceneOptions):
    """For a command whose results should be the same each time."""

    seed: Seed = 0


def _pairs(option: str, shape: str, given: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{option} {text}: write it as {shape}")
        pairs[key.strip()] = value.strip()
    return pairs
