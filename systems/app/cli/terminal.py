"""A match in the terminal, for machines that cannot open a window."""

import time

from rich.console import Console
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from touchline.components.look import Look
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.runs.run import Run
from touchline.engine.schedule import to_ticks
from touchline.engine.support.wording import printable
from touchline.systems.app.cli.output import say
from touchline.systems.app.pacer import Pacer

_ROUNDS = 3
_COLUMNS, _LINES = 60, 17
_FRAME = 1 / 15  # s
_LONGEST = to_ticks(20)  # for a scene with no end of its own


def play_in_terminal(run: Run) -> None:
    """In real time on a terminal; into a pipe, only the results."""
    console = Console(markup=False, highlight=False, emoji=False)
    lineup = run.lineup()
    say("Here is an autonomous match in the terminal instead.")
    for role, seats in lineup.items():
        say(f"  {role}: {seats[0].name if seats else 'nobody'}")
    for game in range(_ROUNDS):
        with (
            run.match(lineup, game, None) as match,
            Live(console=console, transient=True) as live,
        ):
            pacer, due, drawn = Pacer(), 0, time.monotonic()
            while match.outcome is None and match.tick < _LONGEST:
                while console.is_terminal and match.tick >= due:
                    live.update(_pitch(match), refresh=True)
                    time.sleep(_FRAME)
                    before, drawn = drawn, time.monotonic()
                    due += pacer.due(drawn - before)
                match.step()
        say(f"Round {game + 1}: {match.outcome or 'unfinished'} after {match.seconds:.1f} s")


def _pitch(match: Match) -> Panel:
    left, bottom, right, top = match.scene.bounds
    cells = [[Text(" ")] * _COLUMNS for _ in range(_LINES)]
    for name, at, look, _ in reversed(match.world.query(Name, Spatial, Look, Tracked)):
        column = round((at.x - left) / (right - left) * (_COLUMNS - 1))
        line = round((top - at.y) / (top - bottom) * (_LINES - 1))
        if 0 <= column < _COLUMNS and 0 <= line < _LINES:
            mark = "o" if look.shape == "ball" else printable(name.text)[0].upper()
            cells[line][column] = Text(mark, f"bold {look.colour}")
    rows = Text("\n").join(Text("").join(row) for row in cells)
    return Panel.fit(rows, title=f"{match.seconds:4.1f} s", style="on #1f5526")
