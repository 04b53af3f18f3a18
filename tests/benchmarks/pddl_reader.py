"""Typed STRIPS as competition files write it. Action costs are read and ignored."""

import re
from typing import NamedTuple


class PddlError(Exception):
    pass


class Schema(NamedTuple):
    name: str
    parameters: dict  # the objects that each variable may stand for
    needs: list
    forbids: list  # negated preconditions
    add: list
    delete: list


class Task(NamedTuple):
    schemas: list
    initial: list
    goal: list
    goal_forbids: list


_BEYOND_STRIPS = {"or", "imply", "forall", "exists", "when", "<", ">", "<=", ">=", "assign"}


def read_task(domain_path, problem_path):
    domain, problem = _sections(domain_path, "domain"), _sections(problem_path, "problem")

    def section(sections, key):
        return [item for found in sections if found[0] == key for item in found[1:]]

    try:
        for found in domain:
            if found[0] in (":derived", ":durative-action", ":axiom"):
                raise PddlError(f"{found[0]} is beyond STRIPS; use the domain's STRIPS version")
        declared = _typed(section(domain, ":constants")) + _typed(section(problem, ":objects"))
        members = _members_by_type(_typed(section(domain, ":types")), declared)
        schemas = [_schema(found, members) for found in domain if found[0] == ":action"]
        if not any(found[0] == ":goal" for found in problem):
            raise PddlError("there is no :goal; add one")
        initial, _ = _literals(["and", *section(problem, ":init")])
        goal, forbids = _literals(["and", *section(problem, ":goal")])
        known = {"=", *(atom[0] for atom in section(domain, ":predicates"))}
        known.update(atom[0] for schema in schemas for atom in schema.add + schema.delete)
        if stray := [atom[0] for atom in goal + forbids if atom[0] not in known]:
            raise PddlError(f"the domain has no ({stray[0]} …); give the problem's own domain")
        return Task(schemas, initial, goal, forbids)
    except PddlError as error:
        raise PddlError(f"{domain_path} with {problem_path}: {error}") from error
    except (IndexError, TypeError, ValueError, AttributeError) as error:
        raise PddlError(f"{domain_path} with {problem_path}: this is not STRIPS PDDL") from error


def _sections(path, kind):
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:  # noqa: PTH123
            lines = file.read().lower().split("\n")
    except OSError as error:
        raise PddlError(f"{path}: cannot be read ({error.strerror}); check the path") from error
    open_lists = [[]]
    for number, line in enumerate(lines, 1):
        for token in re.findall(r"[()]|\??[^\s()?]+", line.partition(";")[0]):
            if token == "(":
                open_lists.append([])
            elif token != ")":
                open_lists[-1].append(token)
            elif len(open_lists) == 1:
                raise PddlError(f"{path}, line {number}: a ')' closes nothing; remove it")
            else:
                closed = open_lists.pop()
                open_lists[-1].append(closed)
    if len(open_lists) > 1:
        raise PddlError(f"{path}, line {len(lines)}: a '(' is never closed; add its ')'")
    for form in open_lists[0]:
        if form[:1] == ["define"] and form[1:] and form[1][:1] == [kind]:
            return [found for found in form[2:] if found]
    raise PddlError(f"{path}: there is no (define ({kind} …)); give the domain, then the problem")


def _typed(items):
    """`a b - t c` as pairs of a name and its types, of which `either` gives several."""
    pairs, waiting, stream = [], [], iter(items)
    for item in stream:
        if item.startswith("-"):
            kind = item[1:] or next(stream, "object")
            pairs += [(name, [kind] if isinstance(kind, str) else kind[1:]) for name in waiting]
            waiting = []
        else:
            waiting.append(item)
    return pairs + [(name, ["object"]) for name in waiting]


def _members_by_type(types, objects):
    parents = {}
    for name, above in types:
        parents.setdefault(name, []).extend(above)
    members = {}
    for name, kinds in objects:
        agenda = [*kinds, "object"]
        while agenda:
            kind = agenda.pop()
            if name not in members.setdefault(kind, {}):
                members[kind][name] = None
                agenda += parents.get(kind, ())
    return members


def _schema(form, members):
    fields = dict(zip(form[2::2], form[3::2], strict=True))
    parameters = {
        variable: {name: None for kind in kinds for name in members.get(kind, ())}
        for variable, kinds in _typed(fields.get(":parameters", []))
    }
    literals = *_literals(fields.get(":precondition", [])), *_literals(fields.get(":effect", []))
    for term in (term for atoms in literals for atom in atoms for term in atom):
        if term.startswith("?") and term not in parameters:
            raise PddlError(f"the action {form[1]} uses {term}; add it to its :parameters")
    return Schema(form[1], parameters, *literals)


def _literals(form):
    """A conjunction's atoms: the plain ones, and the negated ones."""
    if not form or form[0] == "increase" or (form[0] == "=" and isinstance(form[1], list)):
        return [], []
    if form[0] == "and":
        parts = [_literals(part) for part in form[1:]]
        return [a for part in parts for a in part[0]], [a for part in parts for a in part[1]]
    atom = form[1] if form[0] == "not" else form
    if atom[0] in _BEYOND_STRIPS or not all(isinstance(term, str) for term in atom):
        raise PddlError(f"({atom[0]} …) is beyond STRIPS; use the domain's STRIPS version")
    return ([], [tuple(atom)]) if form[0] == "not" else ([tuple(atom)], [])
