"""A match for outside agents: every seat through PettingZoo, or one through Gymnasium."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.components.intent import IDLE, Actor, Hold, Intent
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import ABSENT
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.perception import Attention, read_fields, snapshot, stand_ins, view_of
from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Seat, action_set_of, check_roles, role_of, seat_key
from touchline.engine.support.extras import needs_extra

try:
    import gymnasium
    from gymnasium.spaces import Box, Discrete
    from gymnasium.utils import EzPickle
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"Playing as an outside agent {needs_extra('rl')}", name=error.name
    ) from None

STEP = 0.1  # s
_LONGEST_WAIT = 60.0  # s of a game that `reset` plays through, if it starts with no agent
_SOURCE = "agent"
_FARTHEST = 10_000.0  # m and m/s; learning libraries want finite spaces

Observation = NDArray[np.float32]
Info = dict[str, Any]
Where = str | PathLike[str]


class _Orders:
    """One agent's decider. A run holds until it is replaced; an act waits for the body."""

    def __init__(self, match: Match, actor: str) -> None:
        action_set = action_set_of(match, actor)
        self._intents, self._actions = action_set.intents, action_set.actions
        self._status = match.get(actor, MotorStatus)
        self._motions = match.get(actor, Motor).tree.motions
        self._facts = match.get(actor, Actor).facts
        self._run = IDLE
        self._waiting: Intent | None = None

    def give(self, action: int) -> None:
        intent = self._intents[action]
        if intent.act is None or self._actions[action].held:
            self._run = intent
        elif self._may(intent):
            self._waiting = intent

    def __call__(self) -> Intent:
        if self._waiting is None or not self._status.ready:
            return self._run
        intent, self._waiting = self._waiting, None
        if not self._may(intent):
            return self._run
        return replace(intent, move=self._run.move) if isinstance(intent.move, Hold) else intent

    def _may(self, intent: Intent) -> bool:
        needs = self._motions[intent.act.name].needs if intent.act else None
        return needs is None or needs in self._facts


class MatchEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """Each actor whose role has actions is an agent, unless `agents` or `seats` say otherwise.

    One that is spawned joins `agents`, and one that is deleted is terminated and leaves.

    `seats`, `brains`, `body`, `settings` and `seconds` are the options of `touchline simulate`.
    `name` is the agents' name in the logs, for `touchline train --player`.
    """

    metadata = {"name": "touchline_v0", "render_modes": [], "is_parallelizable": True}  # noqa: RUF012
    render_mode = None

    def __init__(
        self,
        scene: Where = "football",
        logs: Where | None = None,
        *,
        agents: Sequence[str] | None = None,
        seats: Mapping[str, Where] | None = None,
        brains: Where | None = None,
        body: str | None = None,
        settings: Mapping[str, Any] | None = None,
        seconds: float | None = None,
        name: str = "agent",
        render_mode: None = None,  # learning libraries pass it
    ) -> None:
        options = {"agents": agents, "seats": seats, "brains": brains, "body": body}
        EzPickle.__init__(
            self, scene, logs, **options, settings=settings, seconds=seconds, name=name
        )
        self._run = RunOptions(
            fspath(scene),
            fresh_seed(),
            None if logs is None else Path(logs),
            None if brains is None else Path(brains),
            {role: fspath(who) for role, who in (seats or {}).items()},
            body,
            dict(settings or {}),
            seconds,
        ).prepare()
        self.scene = self._run.scene
        self._stand_ins = np.array(stand_ins(self.scene), np.float32)
        self._roles: dict[str, str] = {}
        self.possible_agents: list[str] = []
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Box] = {}
        self.action_spaces: dict[str, Discrete[Any]] = {}
        self._usual = self._run.lineup()
        self._open = dict.fromkeys(self._open_seats(agents), (Seat(_SOURCE, name, self._seat),))
        self._lineup: dict[str, Sequence[Seat]] = {}
        self._orders: dict[str, _Orders] = {}
        self._observations: dict[str, Observation] = {}  # the latest, which a deleted agent keeps
        self._match: Match | None = None
        self._log: LogWriter | None = None
        self._game = 0

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[Any]":
        return self.action_spaces[agent]

    def action_names(self, agent: str) -> list[str]:
        return list(self.scene.roles[self._roles[agent]].actions)

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """After `seed`, the games are those of `touchline simulate --seed`, in order."""
        self.close()
        if seed is not None:
            reseeded = replace(self._run.options, seed=operator.index(seed))
            self._run, self._game = replace(self._run, options=reseeded), 0
        logs = self._run.options.logs
        self._log = LogWriter(logs) if logs else None
        self._lineup = {**self._usual, **self._open}
        self._orders.clear()
        self._match = self._run.match(self._lineup, self._game, self._log)
        self._game += 1
        match = self._match
        while not self._playing(match) and match.outcome is None and match.seconds < _LONGEST_WAIT:
            match.step()
        if not (playing := self._playing(match)):
            self.close()
            raise TouchlineError(f"no agent appeared in '{self.scene.name}'; spawn one sooner")
        self.agents = playing
        return self._observe(match)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """An agent that is left out of `actions` carries on."""
        match = self._match
        if match is None:
            raise TouchlineError("no match is under way; call reset() first")
        checked = {agent: self._checked(agent, action) for agent, action in actions.items()}
        for agent in checked.keys() & self._orders.keys():
            self._orders[agent].give(checked[agent])
        rewards: dict[str, float] = {}
        for tick in range(to_ticks(STEP) + 1):
            # If the last agent has just gone, the rules get a tick in which to say how it ended.
            if tick == to_ticks(STEP) and any(map(match.seats.__contains__, self._orders)):
                break
            match.step()
            for event in match.events:  # in a crowd, outcomes come to a few and play goes on
                self._pay(rewards, event.name, (event.actor, event.other))
            if match.result.outcome is not None:
                self._pay(rewards, match.result.outcome, self._orders)
                break
        playing = self._playing(match)
        agents, gone = [*dict.fromkeys([*self.agents, *playing])], {*self.agents} - {*playing}
        self.agents = playing
        (observations, infos), outcome = self._observe(match), match.outcome
        for agent in gone:  # PettingZoo lets no agent return, so a namesake gets the usual player
            self._lineup[seat_key(agent, self._roles[agent])] = self._usual[self._roles[agent]]
            observations[agent], infos[agent] = self._observations[agent], {}
            del self._orders[agent]
        if outcome is not None or not self.agents or (self._log and self._log.failure):
            self.close()
        return (
            observations,
            {agent: rewards.get(agent, 0.0) for agent in agents},
            {agent: agent in gone or outcome not in (None, "timeout") for agent in agents},
            {agent: agent not in gone and outcome == "timeout" for agent in agents},
            {agent: infos[agent] | ({"outcome": outcome} if outcome else {}) for agent in agents},
        )

    def render(self) -> None:
        """Nothing is drawn here: give `logs`, and watch them with `touchline replay`."""

    def close(self) -> None:
        match, log = self._match, self._log
        self._match, self._log, self.agents = None, None, []
        if match is not None:
            match.close()
        if log and log.failure:
            raise log.failure

    def _open_seats(self, wanted: Sequence[str] | None) -> list[str]:
        """The actors that are asked for, or else whole roles. Their agents are admitted."""
        scene, taken = self.scene, self._run.options.seats
        roles = [name for name, role in scene.roles.items() if role.actions]
        able = {each.name: str(each.role) for each in scene.blueprints if each.role in roles}
        if wanted is None:
            agents = [name for name, role in able.items() if not taken.keys() & {name, role}]
            seats = [role for role in roles if role not in taken]
        else:
            agents, seats = [wanted] if isinstance(wanted, str) else list(wanted), []
        if not (agents or seats) or not scene.columns:
            raise InputError(
                f"'{scene.name}' has no seat for an agent; it needs an `observe` list, and a role "
                "with `actions` that `seats` leaves open"
            )
        for name in agents:
            with suppress(InputError):  # it may be one that is yet to be spawned
                check_roles(self._run.app, scene, [name])
                if name not in (*able, *scene.roles) and role_of(scene, name) in roles:
                    able[name] = role_of(scene, name)
            if name not in able:
                raise InputError(f"'{scene.name}' has no agent '{name}'; {suggest(name, able)}")
            self._admit(name, able[name])
        return [*seats, *(seat_key(name, able[name]) for name in agents)]

    def _playing(self, match: Match) -> list[str]:
        """The agents whose actors are in the match, and still in the same role."""
        return [
            agent
            for agent in self.possible_agents
            if agent in self._orders
            and (seats := match.seats.get(agent))
            and seats[0].source == _SOURCE
        ]

    def _admit(self, agent: str, role: str) -> None:
        if agent not in self._roles:
            self._roles[agent] = role
            self.possible_agents.append(agent)
            shape = self._stand_ins.shape
            self.observation_spaces[agent] = Box(-_FARTHEST, _FARTHEST, shape, np.float32)
            self.action_spaces[agent] = Discrete(len(self.scene.roles[role].actions))

    def _seat(self, match: Match, actor: str) -> _Orders:
        self._admit(actor, match.get(actor, Actor).role)
        for role in self.scene.roles.keys() - {self._roles[actor]}:  # its spaces would not fit
            self._lineup[seat_key(actor, role)] = self._usual[role]
        self._orders[actor] = _Orders(match, actor)
        return self._orders[actor]

    def _checked(self, agent: str, action: Any) -> int:
        if agent not in self._roles:
            raise InputError(f"there is no agent '{agent}'; {suggest(str(agent), self._roles)}")
        count, value = int(self.action_spaces[agent].n), np.asarray(action)
        if value.size != 1 or value.item() not in range(count):
            raise InputError(
                f"{agent}: {action!r} is not an action; give a whole number from 0 to {count - 1}"
            )
        return int(value.item())

    def _pay(self, rewards: dict[str, float], outcome: str, actors: Iterable[str]) -> None:
        if declared := self.scene.outcomes.get(outcome):
            for actor in self._orders.keys() & actors:
                earned = declared.rewards.get(self._roles[actor], 0.0)
                rewards[actor] = rewards.get(actor, 0.0) + earned

    def _observe(self, match: Match) -> tuple[dict[str, Observation], dict[str, Info]]:
        now = snapshot((name.text, at) for name, at, _ in match.world.query(Name, Spatial, Tracked))
        attention, views = match.world.resource(Attention), {}
        infos: dict[str, Info] = {agent: {} for agent in self.agents}
        for agent in self.agents:
            subjects, origin = attention.subjects(agent, now), attention.percepts[agent].origin
            views[agent] = view_of(
                agent,
                subjects,
                now,
                now,
                origin,
                read_fields(self.scene, agent, subjects, match.app.components, match.find),
            )
            if ABSENT in subjects:
                named = zip(self.scene.subjects, subjects, strict=True)
                infos[agent]["absent"] = [subject for subject, name in named if name == ABSENT]
        rows = np.array([*views.values()], np.float32).reshape(-1, len(self._stand_ins))
        np.copyto(rows, self._stand_ins, where=np.isnan(rows))
        np.minimum(np.maximum(rows, -_FARTHEST, out=rows), _FARTHEST, out=rows)
        observations = dict(zip(views, rows, strict=True))
        self._observations |= observations
        return observations, infos


class SeatEnv(gymnasium.Env[NDArray[Any], Any]):
    """One actor's view. The others are the bundled clones, or whom `brains` and `seats` name."""

    def __init__(
        self,
        scene: Where = "football",
        agent: str = "offence",
        render_mode: None = None,
        **options: Any,
    ) -> None:
        self._all = MatchEnv(scene, agents=[agent], **options)
        self._agent = agent
        self.observation_space = self._all.observation_space(agent)
        self.action_space = self._all.action_space(agent)

    def action_names(self) -> list[str]:
        return self._all.action_names(self._agent)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        observations, infos = self._all.reset(seed, options)
        return observations[self._agent], infos[self._agent]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        agent = self._agent
        seen, rewards, ended, cut_short, infos = self._all.step({agent: action})
        return seen[agent], rewards[agent], ended[agent], cut_short[agent], infos[agent]

    def render(self) -> None:
        self._all.render()

    def close(self) -> None:
        self._all.close()


parallel_env = MatchEnv
single_env = SeatEnv

gymnasium.register("Touchline-v0", entry_point=f"{__name__}:SeatEnv")
