from support.playing import SCRIPTED, advance, puppet
from touchline.components.intent import Actor, Intent, Steer
from touchline.engine.match import Match, game_seed
from touchline.engine.schedule import Stage
from touchline.engine.seats import make_lineup


def ending(app, scene, seed, **options):
    with Match(app, scene, make_lineup(app, scene, SCRIPTED), seed, **options) as match:
        return match.play(), match.tick, match.history[0]


def test_a_match_is_a_function_of_its_seed(app, football):
    assert ending(app, football, 3) == ending(app, football, 3) != ending(app, football, 4)


def test_poses_do_not_change_play(app, football):
    assert ending(app, football, 3, stages=set(Stage)) == ending(app, football, 3)


def test_matches_that_run_in_turn_do_not_disturb_each_other(app, football):
    lineup = make_lineup(app, football, SCRIPTED)
    first, second = Match(app, football, lineup, 3), Match(app, football, lineup, 4)
    while first.outcome is None:
        first.step()
        second.step()
    assert (first.outcome, first.tick, first.history[0]) == ending(app, football, 3)


def test_stages_run_in_order_and_poses_only_on_request(app, football):
    ran = []
    for stage in reversed(Stage):

        def build(match, stage=stage):
            return lambda: ran.append(stage)

        build.__qualname__ = stage.name
        app.add_system(stage, build)
    Match(app, football, {}).step()
    assert ran == [stage for stage in Stage if stage is not Stage.POSE]


def test_the_first_decider_with_an_opinion_wins(app, football):
    left, right = Intent(Steer((0, 1))), Intent(Steer((0, -1)))
    coach = puppet(lambda match: left if match.tick >= 10 else None, source="coach")
    match = Match(app, football, {"keeper": coach + puppet(lambda match: right)})
    keeper = match.get("keeper", Actor)
    advance(match, 10)
    assert (keeper.intent, keeper.source) == (right, "agent")
    match.step()
    assert (keeper.intent, keeper.source) == (left, "coach")


def test_neighbouring_seeds_share_no_games():
    seeds = [game_seed(seed, game) for seed in range(20) for game in range(200)]
    assert len(set(seeds)) == len(seeds)
