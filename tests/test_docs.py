"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from support.desktop import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["commands.md", "content.md", "tournaments.md"])
def test_the_examples_run(cli, name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^\$ touchline (.*)$", (ROOT / "docs" / name).read_text("utf-8"), re.M)
    assert commands
    for command in commands:
        ran = cli(*shlex.split(command))
        assert ran.status == 0, f"{command}: {ran.err}"
