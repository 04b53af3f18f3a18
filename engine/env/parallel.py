"""One match, with every seat open to an agent, as PettingZoo has it."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from touchline.components.columnar import row_of
from touchline.components.intent import Actor, Decider
from touchline.engine.agent_orders import give_orders, take_orders
from touchline.engine.column_store import NOBODY, Index
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.perception import stand_ins
from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Lineup, Seat, check_roles, role_of, seat_key
from touchline.engine.subject_table import subject_table

STEP = 0.1  # s
_LONGEST_WAIT = 60.0  # s of a game that `reset` plays through, if it starts with no agent
_SOURCE = "agent"
_FARTHEST = 10_000.0  # m and m/s; learning libraries want finite spaces

Observation = NDArray[np.float32]
Info = dict[str, Any]
Where = str | PathLike[str]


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
        self.run = RunOptions(
            fspath(scene),
            fresh_seed(),
            None if logs is None else Path(logs),
            None if brains is None else Path(brains),
            {role: fspath(who) for role, who in (seats or {}).items()},
            body,
            dict(settings or {}),
            seconds,
        ).prepare()
        self.scene = self.run.scene
        self._stand_ins = np.clip(stand_ins(self.scene), -_FARTHEST, _FARTHEST).astype(np.float32)
        self._lasting = {
            name: [each.act is None or each.held for each in role.actions.values()]
            for name, role in self.scene.roles.items()
        }
        self.roles: dict[str, str] = {}
        self.possible_agents: list[str] = []
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Box] = {}
        self.action_spaces: dict[str, Discrete[Any]] = {}
        self._usual = self.run.lineup()
        self._open = dict.fromkeys(self._open_seats(agents), (Seat(_SOURCE, name, self._seat),))
        self._name = name
        self._lineup: dict[str, Sequence[Seat]] = {}
        self._seated: dict[str, Actor] = {}  # the agents that the match has had
        self._observations: dict[str, Observation] = {}  # the latest, which a deleted agent keeps
        self._match: Match | None = None
        self._log: LogWriter | None = None
        self._game = 0

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[Any]":
        return self.action_spaces[agent]

    def action_names(self, agent: str) -> list[str]:
        return list(self.scene.roles[self.roles[agent]].actions)

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """After `seed`, the games are those of `touchline simulate --seed`, in order."""
        self.close()
        if seed is not None:
            reseeded = replace(self.run.options, seed=operator.index(seed))
            self.run, self._game = replace(self.run, options=reseeded), 0
        logs = self.run.options.logs
        self._log = LogWriter(logs) if logs else None
        self._lineup = {**self._usual, **self._open}
        self._seated.clear()
        self._match = self.run.match(self._lineup, self._game, self._log)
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
        if orders := [
            (row_of(self._seated[agent]), action, self.lasting(agent)[action])
            for agent, action in checked.items()
            if agent in self.agents
        ]:
            give_orders(match.world, *np.array(orders).T)
        rewards: dict[str, float] = {}
        for tick in range(to_ticks(STEP) + 1):
            # If the last agent has just gone, the rules get a tick in which to say how it ended.
            if tick == to_ticks(STEP) and any(map(match.seats.__contains__, self._seated)):
                break
            match.step()
            for event in match.events:  # in a crowd, outcomes come to a few and play goes on
                self._pay(rewards, event.name, (event.actor, event.other))
            if match.outcome is not None:
                self._pay(rewards, match.outcome, self._seated)
                break
        playing = self._playing(match)
        agents, gone = [*dict.fromkeys([*self.agents, *playing])], {*self.agents} - {*playing}
        self.agents = playing
        (observations, infos), outcome = self._observe(match), match.outcome
        for agent in gone:  # PettingZoo lets no agent return, so a namesake gets the usual player
            self._lineup[seat_key(agent, self.roles[agent])] = self._usual[self.roles[agent]]
            observations[agent], infos[agent] = self._observations[agent], {}
            del self._seated[agent]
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
        scene, taken = self.scene, self.run.options.seats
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
                check_roles(self.run.app, scene, [name])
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
            if agent in self._seated
            and (seats := match.seats.get(agent))
            and seats[0].source == _SOURCE
        ]

    def _admit(self, agent: str, role: str) -> None:
        if agent not in self.roles:
            self.roles[agent] = role
            self.possible_agents.append(agent)
            shape = self._stand_ins.shape
            self.observation_spaces[agent] = Box(-_FARTHEST, _FARTHEST, shape, np.float32)
            self.action_spaces[agent] = Discrete(len(self.scene.roles[role].actions))

    def _seat(self, match: Match, actor: str) -> Decider:
        self._admit(actor, match.get(actor, Actor).role)
        for role in self.scene.roles.keys() - {self.roles[actor]}:  # its spaces would not fit
            self._lineup[seat_key(actor, role)] = self._usual[role]
        self._seated[actor] = match.get(actor, Actor)
        return take_orders(match, actor)

    def _checked(self, agent: str, action: Any) -> int:
        if agent not in self.roles:
            raise InputError(f"there is no agent '{agent}'; {suggest(str(agent), self.roles)}")
        count, value = int(self.action_spaces[agent].n), np.asarray(action)
        if value.size != 1 or value.item() not in range(count):
            raise InputError(
                f"{agent}: {action!r} is not an action; give a whole number from 0 to {count - 1}"
            )
        return int(value.item())

    def _pay(self, rewards: dict[str, float], outcome: str, actors: Iterable[str]) -> None:
        if declared := self.scene.outcomes.get(outcome):
            for actor in self._seated.keys() & actors:
                earned = declared.rewards.get(self.roles[actor], 0.0)
                rewards[actor] = rewards.get(actor, 0.0) + earned

    def _observe(self, match: Match) -> tuple[dict[str, Observation], dict[str, Info]]:
        rows = np.array([row_of(self._seated[agent]) for agent in self.agents], np.intp)
        views, subjects = self.observe(match.batch, rows)
        infos: dict[str, Info] = {agent: {} for agent in self.agents}
        for place, slot in np.argwhere(subjects == NOBODY).tolist() if not subjects.all() else ():
            infos[self.agents[place]].setdefault("absent", []).append(self.scene.subjects[slot])
        observations = dict(zip(self.agents, views, strict=True))
        self._observations |= observations
        return observations, infos

    # What follows is shared with `VectorMatchEnv`.

    def observe(self, batch: MatchBatch, rows: Index) -> tuple[Observation, Index]:
        """An observation for each row, and the rows of its subjects."""
        views, subjects = subject_table(batch).views_now(rows)
        seen = np.minimum(np.maximum(views, -_FARTHEST), _FARTHEST).astype(np.float32)
        np.copyto(seen, self._stand_ins, where=np.isnan(seen))
        return seen, subjects

    def lasting(self, agent: str) -> list[bool]:
        """For each of its actions, whether that holds until it is replaced."""
        return self._lasting[self.roles[agent]]

    def batched_lineup(self) -> Lineup:
        seats = (Seat(_SOURCE, self._name, take_orders, batched=True),)
        return {**self._usual, **dict.fromkeys(self._open, seats)}
