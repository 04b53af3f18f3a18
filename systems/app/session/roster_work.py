"""What a window has going on for the roster in other processes, whichever screen is open."""

from collections.abc import Callable, Iterable
from pathlib import Path

from touchline.engine.players.home import home
from touchline.engine.players.sharing import BackgroundSharing, CloneExport, ImportedClone
from touchline.engine.players.surveying import BackgroundSurvey
from touchline.engine.runs.run import RunOptions

_MOST_TOLD = 3  # of the files of one drop
_STOPPING = 5.0  # s that a survey is given to end


class RosterWork:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self.options: RunOptions | None = None  # of the game that the window was opened for
        self.survey, self.sharing = BackgroundSurvey(), BackgroundSharing()
        self.arrived: ImportedClone | None = None  # the latest, until a screen has shown it
        self._tell = tell
        self._first = ""  # the scene that is on show
        self._due = True
        self._waiting: list[Path | CloneExport] = []

    def share(self, tasks: Iterable[Path | CloneExport]) -> None:
        """A path is a file to import."""
        self._waiting += tasks

    def survey_again(self, first: str) -> None:
        """Once it returns, nothing is writing to the clones' folders until the next `update`."""
        self.survey.close(_STOPPING)
        self._first, self._due = first, True

    def update(self, *, idle: bool) -> None:
        """The survey runs only while the window is `idle`, so that it costs a match no frames."""
        options = self.options or RunOptions()
        if self.sharing.busy:
            self.sharing.poll()
            if not self.sharing.busy:
                self._report()
        elif self._waiting:
            self.sharing.start(options, self._waiting)
            self._waiting = []
        if self.sharing.busy or not idle:
            self.survey.close()
            self._due = True
        elif self._due:
            self._due = False
            if self._first or any(home().glob("brains/*/*/*.brain")):
                self.survey.start(options, self._first)
        self.survey.poll()

    def close(self) -> None:
        self.survey.close()
        self.sharing.close()

    def _report(self) -> None:
        sharing = self.sharing
        self.arrived = sharing.arrived
        if len(sharing.news) > _MOST_TOLD:
            taken = len(sharing.news) - len(sharing.refusals)
            self._tell(f"{taken} of the {len(sharing.news)} files were whole clones.")
        for news in sharing.refusals[:_MOST_TOLD] if sharing.news[_MOST_TOLD:] else sharing.news:
            self._tell(news)
        if sharing.error:
            self._tell(sharing.error)
