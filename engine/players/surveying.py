"""Bringing every roster up to date: the clones, their cards and the ladders."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.games import open_scene
from touchline.engine.players import clones, ladder
from touchline.engine.players.archive import list_rounds
from touchline.engine.players.background import BackgroundJob, Connection
from touchline.engine.players.cards import measure_cards
from touchline.engine.players.football_rules import ARCADE
from touchline.engine.players.habit_wording import SECTION
from touchline.engine.players.home import brains_folder, logs_folder
from touchline.engine.players.roster import roster_of
from touchline.engine.plugins import App
from touchline.engine.runs.run import RunOptions
from touchline.engine.scenes.scene import Scene


def scenes_with_clones(app: App, first: str) -> dict[str, str]:
    """Titles by name: of `first`, those with words for habits, and any other with a clone."""
    worded = app.library.names(SECTION)
    others = [
        name
        for name in app.library.names("scene")
        if name in worded
        or any(brains_folder(name).glob("[!.]*/.learned.json"))
        or any(brains_folder(name).glob("[!.]*/profile.json"))
    ]
    titles = {name: name.replace("_", " ").capitalize() for name in (first, *others)}
    return {name: "Arcade" if name == ARCADE else title for name, title in titles.items()}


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

    def __init__(self) -> None:
        super().__init__()
        self.steps = 0  # it grows whenever something may have been saved

    def start(self, options: RunOptions, first: str = "") -> None:
        """Of every scene with clones, beginning with `first`, or else with that of the options."""
        self._start(partial(_survey_each, options, first, self.steps))

    def _finished(self) -> None:
        self.steps += 1


def _survey_each(options: RunOptions, first: str, steps: int, outbox: Connection) -> None:
    run, logs = options.prepare(), [options.logs] if options.logs else []
    for number, (name, title) in enumerate(
        scenes_with_clones(run.app, first or run.scene.name).items()
    ):
        try:
            for doing, share in survey(run.app, open_scene(run.app, name), logs):
                steps += 1
                said = f"{title}: {doing}" if number else doing
                outbox.send({"doing": said, "share": share, "steps": steps})
        except TouchlineError as error:
            outbox.send({"error": str(error)})
