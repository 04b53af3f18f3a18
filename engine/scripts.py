"""What a scripted player is. Games register theirs in `app.scripts`."""

from collections.abc import Callable

from touchline.components.values import Point
from touchline.engine.perception import View

Wish = Point | str
"""A direction to run in, (0, 0) to stand, or the name of one of the role's actions."""

STAND: Wish = (0.0, 0.0)

Script = Callable[[View], Wish]
"""Asked whenever its body is ready. The engine adds the delay and noise of its style."""

ScriptFactory = Callable[..., Script]
"""Called once a match, with a `random.Random` and then the style's `tuning` as keywords.

If it has a `SUBJECTS`, it is refused in a scene that observes fewer kinds than that.
"""
