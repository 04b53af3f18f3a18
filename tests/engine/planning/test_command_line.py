from touchline.systems.app.screens.directing.prompt import Prompt


def typed(text, history=()):
    prompt = Prompt(["keeper", "kit room", "kit room door"], ["kick", "pick up"], history)
    prompt.type(text)
    return prompt


def test_completion_knows_phrases_and_whether_a_verb_or_a_name_is_due():
    assert typed("keeper, k").completions()[1][0] == "kick"
    assert typed("go to the k").completions()[1][0] == "keeper"
    prompt = typed("Keeper, open the kit")
    for expected in ("kit room", "kit room door"):
        prompt.complete()
        assert prompt.text == f"Keeper, open the {expected}"


def test_history_goes_back_and_returns_to_the_draft():
    prompt = typed("unfinished", ["first", "second"])
    seen = []
    for step in (-1, -1, -1, 1, 1):
        prompt.recall(step)
        seen.append(prompt.text)
    assert seen == ["second", "first", "first", "second", "unfinished"]
    assert (prompt.submit(), prompt.text, prompt.history[-1]) == ("unfinished", "", "unfinished")


def test_editing_happens_at_the_cursor():
    prompt = typed("go to teh ball")
    prompt.move(-5)
    prompt.erase(word=True)
    prompt.type("thee")
    prompt.erase()
    assert prompt.text == "go to the ball"
