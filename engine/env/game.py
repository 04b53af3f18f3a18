"""One game, with agents in some seats."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.intent import Actor, Decider
from touchline.engine.agent_observations import Observation
from touchline.engine.agent_orders import give_orders, take_orders
from touchline.engine.column_store import NOBODY
from touchline.engine.env.agent_run import SOURCE, STEP, AgentRun
from touchline.engine.env.copying import check_alike, close_dropped, close_when_dropped, positions
from touchline.engine.env.reset_options import ResetOptions
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import UNSEEN, Match, is_batchable, play_together
from touchline.engine.schedule import Stage, to_ticks
from touchline.engine.seats import Seat, seat_key
from touchline.engine.subject_table import subject_table

Info = dict[str, Any]
Watcher = Callable[[Match], None]

_LONGEST_WAIT = 60.0  # s that are played through, if the game starts with no agent


class _AgentSeats:
    """Who is an agent. One that is spawned joins, and one that has gone does not return."""

    def __init__(self, run: AgentRun, roles: Mapping[str, str]) -> None:
        self._usual, self.roles = run.usual, dict(roles)
        self.lineup = run.lineup(Seat(SOURCE, run.name, self._seat, batched=True))
        self.actors: dict[str, Actor] = {}

    def playing(self, match: Match) -> list[str]:
        """The agents whose actors are in the match, and still in the same role."""
        return [
            agent
            for agent in self.roles
            if agent in self.actors
            and (seats := match.seats.get(agent))
            and seats[0].source == SOURCE
        ]

    def dismiss(self, agent: str) -> None:
        """PettingZoo lets no agent return, so a namesake gets the usual player."""
        self.lineup[seat_key(agent, self.roles[agent])] = self._usual[self.roles[agent]]
        del self.actors[agent]

    def _seat(self, match: Match, name: str) -> Decider:
        actor = self.actors[name] = match.get(name, Actor)
        own = self.roles.setdefault(name, actor.role)
        for role in match.scene.roles.keys() - {own}:  # its spaces would not fit
            self.lineup[seat_key(name, role)] = self._usual[role]
        return take_orders(match, name)


class AgentGame:
    """A match cannot be copied, so a copy of this plays the same orders again, unrecorded.

    `roles` are those of the agents that are known so far.
    """

    def __init__(
        self,
        run: AgentRun,
        options: ResetOptions,
        seed: int,
        roles: Mapping[str, str],
        posed: bool,
        *,
        recorded: bool = True,
        restartable: bool = False,
    ) -> None:
        close_dropped()
        self._recipe = run, options, seed, dict(roles), posed
        self._run, self._seats = run, _AgentSeats(run, roles)
        self.roles = self._seats.roles
        self._log = LogWriter(run.options.logs) if recorded and run.options.logs else None
        scene, stages = run.scene_for(options), frozenset(Stage) if posed else UNSEEN
        lineup = self._seats.lineup
        if restartable:
            (match,) = play_together(run.app, scene, [(lineup, seed, self._log)]).matches
        else:
            match = Match(run.app, scene, lineup, seed, journal=self._log, stages=stages)
        self.match = match
        self._dropping = close_when_dropped(self, match.batch)
        self._orders: list[bytes] = []  # of each step
        self._seen: dict[str, Observation] = {}  # the latest, which a deleted agent keeps
        self.gone: set[str] = set()
        while not (playing := self._seats.playing(match)):
            if match.outcome is not None or match.seconds >= _LONGEST_WAIT:
                self.close()
                raise TouchlineError(f"no agent appeared in '{scene.name}'; spawn one sooner")
            match.step()
        self.agents = playing

    def following(
        self, options: ResetOptions, seed: int, roles: Mapping[str, str], posed: bool
    ) -> "AgentGame":
        """End this game and give the next: in the same world if it can be, which is quicker."""
        run, before, *_ = self._recipe
        match, alike = self.match, options == before and not posed
        if match.batch.alone or not alike:
            restartable = alike and not self.gone and is_batchable(match)
            self.close()
            return AgentGame(run, options, seed, roles, posed, restartable=restartable)
        match.close()  # which ends its log
        if self.failure:
            self.close()
        self._recipe, self._orders, self._seen = (run, options, seed, dict(roles), posed), [], {}
        self._log = LogWriter(run.options.logs) if run.options.logs else None
        match.batch.restart([(match, seed, self._log)])
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe, self._orders, self._seen, positions(self.match.batch)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        recipe, history, seen, expected = state
        AgentGame.__init__(self, *recipe, recorded=False)
        for orders in history:
            self._advance(orders, None)
        self._seen = seen
        check_alike(self.match.batch, expected)

    @property
    def over(self) -> bool:
        return not self.agents or (self.match.outcome is not None and bool(self._orders))

    def step(self, actions: Mapping[str, int], watcher: Watcher | None = None) -> dict[str, float]:
        """Returns the reward of each agent that was there before or is there now."""
        actors, lasting = self._seats.actors, self._run.lasting
        orders = [
            (row_of(actors[agent]), action, lasting[self.roles[agent]][action])
            for agent, action in actions.items()
            if agent in actors
        ]
        rewards = self._advance(np.array(orders, np.int32).tobytes(), watcher)
        if self._log and self.over:  # the match stays open, to be looked at
            self._log.end(self.match.outcome or "abandoned")
        return rewards

    def observe(self, agents: Iterable[str]) -> tuple[dict[str, Observation], dict[str, Info]]:
        rows = np.array([row_of(self._seats.actors[agent]) for agent in self.agents], np.intp)
        views, subjects = subject_table(self.match.batch).views_now(rows)
        self._seen.update(zip(self.agents, self._run.bounds.apply(views), strict=True))
        infos: dict[str, Info] = {agent: {} for agent in agents}
        names = self.match.scene.subjects
        for place, slot in np.argwhere(subjects == NOBODY).tolist() if not subjects.all() else ():
            infos[self.agents[place]].setdefault("absent", []).append(names[slot])
        return {agent: self._seen[agent] for agent in infos}, infos

    def state(self) -> Observation:
        layout = self._run.state
        return layout.bounds.apply(layout.read(self.match.batch, layout.rows([self.match]))[0])

    @property
    def failure(self) -> TouchlineError | None:
        return self._log.failure if self._log else None

    def close(self) -> None:
        self._dropping.detach()
        self.match.batch.close()
        if self.failure:
            raise self.failure

    def _advance(self, orders: bytes, watcher: Watcher | None) -> dict[str, float]:
        match, actors, rewards = self.match, self._seats.actors, dict[str, float]()
        self._orders.append(orders)
        if orders:
            give_orders(match.world, *np.frombuffer(orders, np.int32).reshape(-1, 3).T)
        for tick in range(to_ticks(STEP) + 1):
            # If the last agent has just gone, the rules get a tick in which to say how it ended.
            if tick == to_ticks(STEP) and any(map(match.seats.__contains__, actors)):
                break
            match.step()
            if watcher:
                watcher(match)
            for event in match.events:  # in a crowd, outcomes come to a few and play goes on
                self._pay(rewards, event.name, (event.actor, event.other))
            if match.outcome is not None:
                self._pay(rewards, match.outcome, actors)
                break
        before, self.agents = self.agents, self._seats.playing(match)
        for agent in {*before} - {*self.agents}:
            self._seats.dismiss(agent)
            self.gone.add(agent)
        return {agent: rewards.get(agent, 0.0) for agent in (*before, *self.agents)}

    def _pay(self, rewards: dict[str, float], outcome: str, actors: Iterable[str]) -> None:
        if declared := self.match.scene.outcomes.get(outcome):
            for actor in self._seats.actors.keys() & actors:
                earned = declared.rewards.get(self.roles[actor], 0.0)
                rewards[actor] = rewards.get(actor, 0.0) + earned
