"""The manual's commands and listings run, and its links lead somewhere."""

import csv
import re
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest

from support import children, glancing
from support.desktop import PATIENCE, ROOT
from support.logs import rows_so_far
from support.manual import PAGES, Command, steps_of
from support.samples import write_samples

NOT_RUN = {
    r"(uv run )?pytest( -m slow)?$|\.ci/run": "it is this suite",
    r"\.ci/(wheels|windows)": "it needs a package index",
    r"pip install |uv (pip|tool) install |uv sync": "it needs a package index; .ci/run installs",
    r".*tests/benchmarks/\w+\.py": "a benchmark takes minutes; its script must exist",
    r"python -m \S+\.rebuild_\w+( TABLES)?$": "it writes over brains; its module must exist",
    r"dask |.* --cluster tcp://HOST": "it needs a cluster; test_batches.py starts its own",
    r"python -m http.server$": "it never ends; test_examples.py serves that folder",
    r"touchline tune jointed": "a search takes minutes; test_rigs.py runs the tuner",
}
"""Every command that matches none of these is run."""

SMALL = {"--games": 2, "--rounds": 10, "--seconds": 1}
TUTORIAL = ROOT / "docs/tutorial.md"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


@pytest.fixture(scope="module")
def reader(display):
    """Runs commands in one process, whose windows close after their first frame."""
    with ProcessPoolExecutor(1, children.context(), glancing.prepare, (display,)) as pool:
        yield lambda folder, words: pool.submit(glancing.run, folder, words).result(PATIENCE)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    write_samples(folder := tmp_path_factory.mktemp("samples"))
    return folder


def is_excused(command):
    text = command.text.partition(" #")[0].strip()
    if not any(re.match(pattern, text) for pattern in NOT_RUN):
        return False
    for script in re.findall(r"tests/\S+\.py", text):
        assert (ROOT / script).exists(), text
    for module in re.findall(r"-m touchline\.(\S+)", text):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists(), text
    return True


def cut_down(words):
    words = [*words, "--rounds", "10"] if words[:1] == ["compare"] else list(words)
    for index, word in enumerate(words):
        if word in SMALL:
            words[index + 1] = f"{min(float(words[index + 1]), SMALL[word]):g}"
    return words


def follow(page, folder, reader, resize=cut_down):
    for step in steps_of(page):
        wanted = []
        if isinstance(step, Command):
            if is_excused(step):
                continue
            program, *words = step.words
            assert program == "touchline", f"run `{step.text}`, or give the reason in NOT_RUN"
            if step.is_a_mention:
                wanted = [word for word in words if word.startswith("--")]
                ran = reader(folder, [*(word for word in words[:1] if word != "…"), "--help"])
            else:
                ran = reader(folder, resize(words))
        elif step.file:
            (folder / step.file).parent.mkdir(exist_ok=True)
            with (folder / step.file).open("a" if step.added else "w", encoding="utf-8") as file:
                file.write(step.text)
            continue
        elif step.language == "toml":
            (folder / "listing.toml").write_text(step.text, "utf-8")
            ran = reader(folder, ["check", "listing.toml"])
        else:
            ran = reader(folder, step.text)
        assert ran.status == 0, f"{step.text}: {ran.err}"
        assert all(flag in ran.out for flag in wanted), step.text


@pytest.mark.parametrize("page", [p for p in PAGES if p != TUTORIAL], ids=lambda page: page.name)
def test_a_page_can_be_followed(page, reader, samples, tmp_path):
    follow(page, shutil.copytree(samples, tmp_path / "work"), reader)


def test_the_tutorial_builds_a_game_and_a_clone_that_plays_it(reader, cli, tmp_path):
    def results(name):
        return list(csv.DictReader((tmp_path / name).read_text().splitlines()))

    follow(TUTORIAL, tmp_path, reader, resize=list)
    assert [(row["outcome"], row["seconds"]) for row in results("at-once.csv")] == [
        ("tagged", "0.0167")
    ]
    assert sum(row["outcome"] == "tagged" for row in results("clone.csv")) > 10

    log = min((tmp_path / "rounds").glob("*.jsonl"))
    assert any("star_1" in row.spawned for row in rows_so_far(log.parent))
    assert cli("replay", log, "--verify", "--game", tmp_path / "tag").status == 0
    compare = ("compare", log, "--brains", tmp_path / "clones", "-o", tmp_path / "report.html")
    for unloaded in (cli("replay", log, "--verify"), cli(*compare)):
        assert (unloaded.status, "--game" in unloaded.err) == (2, True), unloaded.err


def test_every_excuse_is_of_a_command_that_the_manual_shows():
    shown = [step.text for page in PAGES for step in steps_of(page) if isinstance(step, Command)]
    texts = [text.partition(" #")[0].strip() for text in shown]
    assert [each for each in NOT_RUN if not any(re.match(each, text) for text in texts)] == []
