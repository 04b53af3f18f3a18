"""A release's public names and commands as plain data, and what a later release has broken.

To freeze a release, run this file with that release's Python: `python -P public_api.py
docs/content.md`. Save the output in `tests/fixtures/public-api/`, named after the commit.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
import sys
from importlib.metadata import entry_points
from pathlib import Path

import typer

_MISSING = object()


def names_in(manual):
    """Each name in the manual's table and each member of `App`, as `module:Name.member`."""
    before, _, table = manual.partition("## Public Python names")
    names = [f"engine.plugins:App.{each}" for each in re.findall(r"`app\.(\w+)", before)]
    for module, cell in re.findall(r"^\| `([\w.]+)` \| (.*) \|$", table, re.M):
        for owner, members in re.findall(r"`(\w+)`(?: \(([^)]*)\))?", cell):
            dotted = [f"{owner}.{each}" for each in re.findall(r"`(\w+)`", members)]
            names += [f"{module}:{name}" for name in (owner, *dotted)]
    return sorted(set(names))


def describe_names(names):
    """Those that exist, each with any parameters and fields that it has."""
    from touchline.components.spatial import Spatial
    from touchline.engine.games import load_app, open_scene
    from touchline.engine.match import Match

    app = load_app()
    with Match(app, open_scene(app, "football"), {}) as match:
        made = app, match, match.batch, match.world, match.world.select(Spatial)
        instances = {type(each): each for each in made}
        found = {name: _find(name, instances) for name in names}
        return {name: _describe(each) for name, each in found.items() if each is not _MISSING}


def describe_commands():
    """Each command's flags and numbered arguments. Those that may be left out end in `=`."""
    (script,) = entry_points(group="console_scripts", name="touchline")
    root = typer.main.get_command(importlib.import_module(script.module)._command_line())
    return dict(_commands("touchline", root))


def broken(released, today):
    """A sentence for each way in which what worked with `released` would fail with `today`."""
    faults = []
    for name, old in released.items():
        if (new := today.get(name)) is None:
            faults.append(f"{name} is gone")
            continue
        lost = set(old.get("fields", "").split()) - set(new.get("fields", "").split())
        faults += [f"{name} has lost the field {field}" for field in sorted(lost)]
        if "parameters" in old and not _accepts(old["parameters"], new.get("parameters")):
            faults.append(f"{name} took ({old['parameters']}), not ({new.get('parameters')})")
    return faults


def _find(name, instances):
    module, _, dotted = name.partition(":")
    owner, _, member = dotted.partition(".")
    try:
        found = pkgutil.resolve_name(f"touchline.{module}.{owner}")
    except (ImportError, AttributeError):
        return _MISSING
    if not member:
        return found
    if member in _fields(found):
        return None
    value = getattr(instances.get(found, found), member, _MISSING)
    # Whether it was looked up on an instance or on the class, a method is described with `self`.
    return getattr(value, "__func__", value)


def _describe(thing):
    described = {}
    if inspect.isclass(thing) and (fields := _fields(thing)):
        described["fields"] = " ".join(fields)
    is_made = inspect.isclass(thing) and not issubclass(thing, (enum.Enum, BaseException))
    if inspect.isfunction(thing) or (is_made and not getattr(thing, "_is_protocol", False)):
        described["parameters"] = " ".join(_parameters(thing))
    return described


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if not field.name.startswith("_")]
    return [
        n
        for held in ("_fields", "__struct_fields__", "__members__")
        for n in getattr(kind, held, ())
    ]


def _parameters(function):
    """As in a signature: `a b= * c=`, or `*args` and `**options`."""
    named = False
    for each in inspect.signature(function).parameters.values():
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        if each.kind is each.KEYWORD_ONLY and not named:
            yield "*"
        named |= each.kind is each.KEYWORD_ONLY
        yield stars + each.name + "=" * (each.default is not each.empty)


def _commands(name, command):
    words = {"argument": [], "option": []}
    for each in command.params:
        kind = each.param_type_name
        names = [*each.opts, *each.secondary_opts]
        if kind == "argument":
            names = [f"ARGUMENT{len(words[kind]) + 1}"]
        words[kind] += [word + "=" * (not each.required) for word in names]
    yield name, {"parameters": " ".join([*words["argument"], "*", *sorted(words["option"])])}
    command.make_context(name, [], resilient_parsing=True)  # a group may load its commands then
    for word, under in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", under)


def _accepts(old, new):
    """Whether every call that the old parameters allowed still means the same."""
    if new is None:
        return False
    old, new = old.split(), new.split()
    placed, now_placed = (
        [word.rstrip("=") for word in words[: [*words, "*"].index("*")] if word[:2] != "**"]
        for words in (old, new)
    )
    kept = all(word in new or f"{word}=" in new for word in old if word != "*")
    none_required = all(word in old or word[0] == "*" or word[-1] == "=" for word in new)
    return now_placed[: len(placed)] == placed and kept and none_required


if __name__ == "__main__":
    listed = names_in(Path(sys.argv[1]).read_text("utf-8"))
    described = describe_names(listed)
    assert list(described) == listed, set(listed) - set(described)
    rows = (described | describe_commands()).items()
    print("{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in rows) + "\n}")
