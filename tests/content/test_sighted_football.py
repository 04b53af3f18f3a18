from collections import Counter

import pytest

from support.playing import SCRIPTED, puppet
from support.walking import walk
from touchline.components.intent import Intent, Seek
from touchline.components.spatial import Spatial
from touchline.engine.match import Match
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.seats import make_seat


def outcomes(rounds, **seats):
    run = RunOptions(seed=100, seats=SCRIPTED | seats).prepare()
    return Counter(result.outcome for result in simulate(run, rounds))


def test_the_sighted_offence_scores_against_the_scripted_pair():
    assert outcomes(12, offence="vision")["goal"] >= 3


@pytest.mark.parametrize(("role", "stop"), [("defence", "tackled"), ("keeper", "saved")])
def test_sighted_guards_stop_some_attacks(role, stop):
    assert outcomes(8, **{role: "vision"})[stop] >= 1


def test_the_offence_dodges_only_a_defender_whom_it_can_see(app, football):
    def first_strides(dx, dy):
        """With the defender that far from the attacker, and keeping pace."""
        lineup = {
            "offence": [make_seat(app, football, "offence", "vision")],
            "defence": puppet(lambda match: Intent(Seek((runner.x + dx, runner.y + dy)))),
        }
        with Match(app, football, lineup) as match:
            runner, defender = match.get("offence", Spatial), match.get("defence", Spatial)
            runner.y = 0
            defender.x, defender.y = runner.x + dx, dy
            return walk(match, seconds=0.7).tracks[:, 0].tolist()

    undisturbed = first_strides(-4, 8)
    assert first_strides(1.8, 0.9) != undisturbed
    assert first_strides(-0.29, 1.0)[:12] == undisturbed[:12]  # as close, but behind a shoulder


def test_a_role_with_no_sighted_player_is_refused(cli):
    ran = cli("simulate", "--seat", "offence=vision:nobody")
    assert ran.status == 2
    assert "no such style" in ran.err
