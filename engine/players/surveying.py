"""Bringing every roster up to date: the clones, their cards and the ladders."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.games import open_scene
from touchline.engine.players import clones, ladder
from touchline.engine.players.archive import list_rounds
from touchline.engine.players.background import BackgroundJob, Connection
from touchline.engine.players.cards import measure_cards
from touchline.engine.players.habit_wording import SECTION
from touchline.engine.players.home import brains_folder, logs_folder
from touchline.engine.players.roster import roster_of
from touchline.engine.plugins import App
from touchline.engine.runs.run import RunOptions
from touchline.engine.scenes.scene import Scene


def scenes_with_clones(app: App, first: str) -> list[str]:
    """`first`, those that have words for habits, and any other in which someone has a clone."""
    worded = app.library.names(SECTION)
    others = [
        name
        for name in app.library.names("scene")
        if name in worded
        or any(brains_folder(name).glob("[!.]*/.learned.json"))
        or any(brains_folder(name).glob("[!.]*/profile.json"))
    ]
    return list(dict.fromkeys([first, *others]))


def survey(app: App, scene: Scene, logs: Sequence[Path] = ()) -> Iterator[tuple[str, float]]:
    """Yields what it is doing, and the share of that which is done. It saves as it goes."""
    rounds = list_rounds([*logs, logs_folder(scene.name)], scene.name)
    owners, failures = clones.owners_in(rounds), []
    for number, owner in enumerate(owners):
        yield f"Learning from {owner}", number / len(owners)
        try:
            clones.refresh(app, scene, owner, rounds)
        except TouchlineError as error:  # which must not keep the others from their cards
            failures.append(error)
    yield from measure_cards(app, scene, rounds)
    for share in ladder.play_fixtures(app, scene, roster_of(scene)):
        yield "Playing the ladder", share
    if failures:
        raise failures[0]


class BackgroundSurvey(BackgroundJob):
    stopped_early = "Measuring stopped early. Run `touchline roster list` to see why."

    def __init__(self, options: RunOptions) -> None:
        super().__init__()
        self.scene = ""  # that it is working on
        self.steps = 0  # it grows whenever something may have been saved
        self._options = replace(options, seats={}, brains=None)

    def start(self, scenes: Sequence[str]) -> None:
        self.scene = scenes[0]
        self._start(partial(_survey_each, self._options, scenes, self.steps))

    def _finished(self) -> None:
        self.steps += 1


def _survey_each(
    options: RunOptions, scenes: Sequence[str], steps: int, outbox: Connection
) -> None:
    app, logs = options.prepare().app, [options.logs] if options.logs else []
    for name in scenes:
        try:
            for doing, share in survey(app, open_scene(app, name), logs):
                steps += 1
                outbox.send({"scene": name, "doing": doing, "share": share, "steps": steps})
        except TouchlineError as error:
            outbox.send({"error": str(error)})
