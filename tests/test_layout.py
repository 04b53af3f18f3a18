"""What import-linter cannot hold the source to."""

import ast
from collections import Counter

from support.desktop import ROOT


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name
        for folder in ("components", "content", "engine", "systems")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert len(names) > 400
    assert [name for name, count in names.items() if count > 1] == []
