"""What all the games of one environment have in common."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Box, Discrete

from touchline.engine.agent_observations import Bounds, observation_bounds
from touchline.engine.env.reset_options import ResetOptions
from touchline.engine.env.state import StateLayout
from touchline.engine.errors import InputError, suggest
from touchline.engine.games import open_scene
from touchline.engine.runs.run import RunOptions
from touchline.engine.scenes.placing import check_places, with_places
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import Lineup, Seat, check_roles, role_of, seat_key

STEP = 0.1  # s
SOURCE = "agent"
_PLACES = "options['places']"


def box_of(bounds: Bounds) -> Box:
    return Box(bounds.low, bounds.high, dtype=np.float32)


class AgentRun:
    """The scene, who usually plays it, and the seats that are open. Copies share it."""

    def __init__(self, options: RunOptions, wanted: Sequence[str] | None, name: str) -> None:
        self._recipe = options, wanted, name
        run = options.prepare()
        self.app, self.scene, self.options, self.name = run.app, run.scene, options, name
        self.usual = run.lineup()
        self.roles: dict[str, str] = {}  # by agent, of those that are known before a game
        self._open = self._open_seats(wanted)
        self.bounds = observation_bounds(self.scene)
        self.lasting = {
            name: [each.act is None or each.held for each in role.actions.values()]
            for name, role in self.scene.roles.items()
        }
        """For each of a role's actions, whether that holds until it is replaced."""
        self._latest = ResetOptions(), self.scene

    def __reduce__(self) -> tuple[Any, ...]:
        return AgentRun, self._recipe

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def state(self) -> StateLayout:
        return StateLayout(self.scene, list(self.roles), self.bounds)

    def action_space(self, role: str) -> "Discrete[Any]":
        return Discrete(len(self.scene.roles[role].actions))

    def lineup(self, agent: Seat) -> dict[str, Sequence[Seat]]:
        usual: Lineup = self.usual
        return {**usual, **dict.fromkeys(self._open, (agent,))}

    def scene_for(self, options: ResetOptions) -> Scene:
        if options != self._latest[0]:
            scene = self._with_settings(options.settings) if options.settings else self.scene
            if options.places:
                check_places(scene, options.places, _PLACES)
                scene = with_places(self.app, scene, options.places, _PLACES)
            self._latest = options, scene
        return self._latest[1]

    def _with_settings(self, settings: dict[str, Any]) -> Scene:
        own, every = self.options, self.options.settings | settings
        scene = open_scene(self.app, self.scene.name, every, body=own.body, seconds=own.seconds)
        if _spaces(scene) != _spaces(self.scene):
            raise InputError(
                f"options['settings']: {', '.join(settings)} would change the observations or "
                "actions; make another environment with those `settings`"
            )
        return scene

    def _open_seats(self, wanted: Sequence[str] | None) -> list[str]:
        """The actors that are asked for, or else whole roles."""
        scene, taken = self.scene, self.options.seats
        roles = [name for name, role in scene.roles.items() if role.actions]
        able = {each.name: str(each.role) for each in scene.blueprints if each.role in roles}
        if wanted is None:
            agents = [name for name, role in able.items() if not taken.keys() & {name, role}]
            seats = [role for role in roles if role not in taken]
        else:
            agents, seats = [*map(str, [wanted] if isinstance(wanted, str) else wanted)], []
        if not (agents or seats) or not scene.columns:
            raise InputError(
                f"'{scene.name}' has no seat for an agent; it needs an `observe` list, and a role "
                "with `actions` that `seats` leaves open"
            )
        for name in agents:
            with suppress(InputError):  # it may be one that is yet to be spawned
                check_roles(self.app, scene, [name])
                if name not in (*able, *scene.roles) and role_of(scene, name) in roles:
                    able[name] = role_of(scene, name)
            if name not in able:
                raise InputError(f"'{scene.name}' has no agent '{name}'; {suggest(name, able)}")
            self.roles[name] = able[name]
        return [*seats, *(seat_key(name, able[name]) for name in agents)]


def _spaces(scene: Scene) -> object:
    return scene.columns, {name: list(role.actions) for name, role in scene.roles.items()}
