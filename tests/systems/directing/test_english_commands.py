import contextlib
from random import Random

import pytest

from support.directing import Take
from support.first_commands import judge
from touchline.engine.errors import TouchlineError

FETCH, GIVE = "striker: fetch the ball", "striker: give the ball to the keeper"
HOLD, DROP = "striker: get hold of the ball", "striker: put down the ball"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("striker fetch ball", [FETCH]),
        ("STRIKER: Please, fetch the football.", [FETCH]),
        ("The striker fetches a ball", [FETCH]),
        ("could you go and get the ball from the kit room, striker?", [FETCH]),
        ("Striker, pick the ball up and then put it down", [HOLD, DROP]),
        ("striker picked up the ball, put it down on the floor", [HOLD, DROP]),
        ("striker gave the goalie the ball", [GIVE]),
        ("striker, fetch the ball; pass to the keeper", [FETCH, GIVE]),
        ("striker, face the keeper then hand the ball to him", ["striker: face the keeper", GIVE]),
        ("striker left the dressing room", ["striker: exit the changing room"]),
        ("striker, get out of the room", ["striker: exit the changing room"]),
        ("striker, run out of the room", ["striker: run out of the changing room"]),
        ("striker, go out to the pitch", ["striker: go to the pitch"]),
        ("tell the striker to go pick up the ball", [HOLD]),
        ("striker, go to the gym to fetch the ball", ["striker: go to the gym", FETCH]),
        ("striker, turn to face the keeper", ["striker: face the keeper"]),
        ("striker, stop following the keeper and fetch the ball", ["striker: stop", FETCH]),
        ("everyone, stop running", ["striker: stop", "keeper: stop"]),
        (
            "keeper, enter the gym and close the door behind you",
            ["keeper: enter the gym", "keeper: close the gym door"],
        ),
        ("keeper is running to the gym", ["keeper: run to the gym"]),
        ("keeper, walk through the gym door", ["keeper: go through the gym door"]),
        ("keeper, open the door of the gym", ["keeper: open the gym door"]),
        ("keeper, sit down on the bench", ["keeper: sit on the lounge bench"]),
        ("keeper, sit on the bench in the changing room", ["keeper: sit on the bench"]),
        ("keeper, slowly move two metres to the left", ["keeper: go 2 m left"]),
        ("keeper, take two steps forward", ["keeper: go 1.5 m forward"]),
        ("keeper, step back 50cm", ["keeper: go 0.5 m back"]),
        ("striker, stand on the keeper’s right", ["striker: go right of the keeper"]),
        ("striker, go 2 metres in front of the keeper", ["striker: go 2 m in front of the keeper"]),
        ("keeper, come back to the gym", ["keeper: go to the gym"]),
        ("keeper, come back!", ["keeper: go to the striker"]),
        ("don't move", ["striker: stop", "keeper: stop"]),
        ("follow the striker", ["keeper: follow the striker"]),
        ("close the door", ["striker: close the changing room door"]),
        ("keeper, wave twice", ["keeper: wave"] * 2),
        ("striker and keeper, wait for 3 seconds", ["striker: wait", "keeper: wait"]),
        ("striker, stop and keeper, stand up", ["striker: stop", "keeper: stand up"]),
    ],
)
def test_commands_are_understood_as_people_type_them(text, meant):
    assert [task.node.label for task in Take().say(text)] == meant


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("striker, fech the ball", 2, "'fech' is not a word that I know; did you mean 'fetch'"),
        ("striker, open the door", 2, "which door? Say the changing room door, the kit room door"),
        ("bench, walk", 2, "a bench cannot walk"),
        ("striker, pick up the bench", 2, "a striker cannot pick up a bench"),
        ("striker, put it down", 2, "I do not know what 'it' is"),
        ("player, fetch the ball", 2, "who should fetch? Say the striker or the keeper"),
        ("go to the gym not the pitch", 2, "say only what to do"),
        ("don't stop", 2, "say only what to do"),
        ("jump 500 times", 2, "up to 20"),
        ("go to the purple box", 2, "there is no purple box here"),
        ("striker, go", 2, "go where?"),
        ("striker", 2, "there is no verb"),
        ("striker, move -2 metres left", 2, "out of range"),
        ("striker, sit " + "and sit " * 100, 2, "split it up"),
        ("striker, move 100 metres left", 1, "the precondition inside(100 m left, changing room)"),
        ("keeper, sit, then striker, go 40 metres behind the ball", 1, "cannot be met"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(text, status, message):
    take = Take()
    known = take.directed.knowledge.things.copy()
    with pytest.raises(TouchlineError) as refusal:
        take.say(text)
    assert message in str(refusal.value)
    assert refusal.value.exit_status == status
    assert (take.directed.director.tasks, take.directed.knowledge.things) == ([], known)
    assert take.say("stand up")[0].action.performer == "striker"  # as if nobody had been named


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("help", "answer: fetch"),
        ("look around", "answer: the lockers"),
        ("is the gym door open?", "answer: The gym door is closed"),
        ("go to the blue box", "striker: go to the hamper"),
        ("yellow, take a seat", "keeper: sit on"),
        ("take the ball outside", "carry the ball to the pitch"),
        ("shut all the doors", "lounge door.*gym door"),
        ("climb the wall", "cannot"),
        ("stand on the bench", "cannot"),
        ("go to the kitchen", "absent"),
        ("go to the end", "unknown"),
        ("opne the door", "close: open"),
    ],
)
def test_a_newcomers_first_command_gets_a_fitting_response(text, label):
    right, response = judge(text, label)
    assert right, response


def test_a_games_own_verb_comes_before_a_built_in_one(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[motion.big_jump]\nwords = ["jump"]\nsays = "soar"\nroles.subj = "character"\n'
        'steps = [{ do = "wait", duration = 0.1 }]\n'
    )
    ran = cli("direct", "clubhouse", "help", "jump", "--headless", "--game", tmp_path / "mine.toml")
    assert (ran.status, "The verbs include" in ran.out, "striker: soar" in ran.out) == (
        0,
        True,
        True,
    )


def test_gestures_and_compass_points_are_carried_out_and_questions_move_nobody():
    take = Take().put("striker", 5, 0, heading=2.0)
    take.do("jump", "walk 2 m north", "go 1 m east")
    assert (take.at("striker").x, take.at("striker").y) == pytest.approx((6, 2), abs=0.3)
    take.directed.typed.append("where is the yellow guy?")
    take.run(until=lambda: take.directed.answer)
    assert (take.directed.answer, take.directed.director.tasks) == (
        "The keeper is in the lounge.",
        [],
    )


def test_every_example_on_offer_is_accepted():
    examples = Take().directed.director.examples()
    assert len(examples) > 5
    for example in examples:
        assert Take().say(example)


WORDS = (
    "striker keeper, ball door gym bench it him the a to in of behind left up down back 2 metres "
    "degrees slowly then and . 's sit ² é"
)
VERBS = "go put give kick turn wait stop sit take exit follow"


def test_no_jumble_of_words_crashes_it():
    take, random, accepted = Take(), Random(0), 0
    for _ in range(150):
        words = random.choices(WORDS.split(), k=random.randint(0, 4))
        with contextlib.suppress(TouchlineError):
            take.say(" ".join(["striker", random.choice(VERBS.split()), *words]))
            accepted += 1
            take.match.step()
            take.say("striker, stop")
    assert 5 < accepted < 100


def test_a_long_typed_command_is_planned_a_clause_a_tick():
    take = Take()
    take.directed.typed.append("striker, turn left, turn right, sit down and stand up")
    take.run(until=lambda: take.directed.tasks)
    assert (take.match.tick, len(take.directed.tasks)) == (4, 4)
