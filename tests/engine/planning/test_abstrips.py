import importlib
import statistics
import subprocess
import sys

import pytest

from support.desktop import ROOT
from support.pddl import is_valid, listed_problems
from touchline.engine.planning.abstrips import solve
from touchline.engine.planning.strips import Operator, Problem

BENCHMARKS = ROOT / "tests/benchmarks"

DEPOT = """; Typed STRIPS, with the liberties that competition files take.
(define (DOMAIN depot) (:requirements :typing :equality)
  (:types van bike - vehicle  vehicle parcel - thing  place)
  (:constants base - place)
  (:predicates (at ?t - thing ?p - place) (in?p - parcel ?v - vehicle) (road ?a ?b)
    (shut ?p) (done))
  (:action go :parameters (?v - (either van bike) ?a?b - place)
    :precondition (and (at?v?a) (road ?a ?b) (not (= ?a ?b)) (not (shut ?b)))
    :effect (and (not (at ?v ?a)) (at ?v ?b) (increase (total-cost) 1)))
  (:action unbar :parameters (?p - place) :precondition (shut ?p) :effect (not (shut ?p)))
  (:action load :parameters (?p - parcel ?v - van ?a - place)
    :precondition (and (at ?p ?a) (at ?v ?a)) :effect (and (in ?p ?v) (not (at ?p ?a))))
  (:action deliver :parameters (?p - parcel ?v - vehicle ?a)
    :precondition (and (in ?p ?v) (at ?v ?a) (= ?a base)) :effect (done)))"""
ERRAND = """(define (problem one) (:domain depot)
  (:objects v - van b - bike box - parcel shop - place)
  (:init (at v base) (at b shop) (at box shop) (road base base) (road base shop) {road} (shut shop)
    (= (total-cost) 0))
  (:goal (DONE)) (:metric minimize (total-cost)))"""


@pytest.fixture
def plan_pddl(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module("plan_pddl")


def operator(name, needs, add, delete=""):
    ranked = {(fact,): priority for fact, priority in needs.items()}
    return Operator((name,), ranked, *(tuple((f,) for f in fs.split()) for fs in (add, delete)))


def names(steps):
    return [step.name[0] for step in steps]


def test_each_level_adds_the_steps_for_its_own_preconditions():
    operators = [
        operator("exit", {"inside": 1, "standing": 3, "near": 4, "open": 5}, "outside", "inside"),
        operator("stand", {}, "standing"),
        operator("approach", {"standing": 3}, "near"),
        operator("open", {"near": 4}, "open"),
    ]
    solution = solve(Problem(operators, frozenset({("inside",)}), {("outside",): 1}), 100)
    assert {priority: names(steps) for priority, steps in solution.levels.items()} == {
        1: ["exit"],
        3: ["stand", "exit"],
        4: ["stand", "approach", "exit"],
        5: ["stand", "approach", "open", "exit"],
    }


def test_an_outline_that_cannot_be_refined_is_taken_back():
    operators = [
        operator("front door", {"key": 2}, "outside"),
        operator("back door", {"yard": 1, "bolt drawn": 2}, "outside"),
        operator("go round", {}, "yard"),
        Operator(("draw bolt",), {}, (("bolt drawn",),), ()),
    ]
    solution = solve(Problem(operators, frozenset(), {("outside",): 1}), 100)
    assert solution.backtracks == 1
    assert names(solution.levels[1]) == ["go round", "back door"]
    assert sorted(names(solution.steps)) == ["back door", "draw bolt", "go round"]


def test_no_plan_is_told_apart_from_no_time():
    spend = [operator(f"buy {item}", {"coin": 1}, item, "coin") for item in "ab"]
    noise = [operator(f"flip {n}", {}, f"on{n}") for n in range(6)]
    noise += [operator("use", {f"on{n}": 1 for n in range(6)}, "c")]
    problem = Problem(spend + noise, frozenset({("coin",)}), {("a",): 1, ("b",): 1, ("c",): 1})
    assert solve(problem, 10_000)[::3] == (None, False)
    assert solve(problem, 5)[::3] == (None, True)


@pytest.mark.parametrize("levels", [False, True], ids=["as published", "with derived priorities"])
def test_competition_problems_get_valid_short_plans(shared_data, plan_pddl, levels):
    ratios = []
    for domain, problem, optimal in listed_problems(shared_data / "pddl"):
        solution = solve(plan_pddl.prepared(domain, problem, levels), plan_pddl.BUDGET)
        if optimal is None:
            assert (solution.steps, solution.gave_up) == (None, False)
            continue
        task, lines = (
            plan_pddl.read_task(domain, problem),
            [*map(plan_pddl.written, solution.steps)],
        )
        assert is_valid(task, lines), problem
        assert not is_valid(task, lines[:-1]), problem
        ratios.append(len(lines) / optimal)
    assert len(ratios) == 21
    assert 1 <= min(ratios) <= statistics.mean(ratios) <= 1.15


def run(folder, domain, problem, *flags):
    (folder / "d.pddl").write_text(domain)
    (folder / "p.pddl").write_text(problem)
    command = [sys.executable, BENCHMARKS / "plan_pddl.py", "d.pddl", "p.pddl", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_reader_takes_typed_strips_and_shows_the_levels(tmp_path):
    done = run(tmp_path, DEPOT, ERRAND.format(road="(road shop base)"), "--levels")
    assert done.stdout.splitlines() == [
        "(unbar shop)",
        "(go v base shop)",
        "(load box v shop)",
        "(go v shop base)",
        "(deliver box v base)",
    ]
    assert "; level 1 (done): 1 steps" in done.stderr
    assert "; level 3 (at): 4 steps" in done.stderr


@pytest.mark.parametrize(
    ("goal", "solvable"),
    [("(= v v)", True), ("(= v b)", False), ("(not (= v b))", True), ("(not (= v v))", False)],
)
def test_a_goal_may_compare_objects(tmp_path, plan_pddl, goal, solvable):
    (tmp_path / "d").write_text(DEPOT)
    (tmp_path / "p").write_text(ERRAND.format(road="").replace("(DONE)", goal))
    solution = solve(plan_pddl.prepared(tmp_path / "d", tmp_path / "p"), 100)
    assert (solution.steps is not None) == solvable


@pytest.mark.parametrize(
    ("domain", "status", "message"),
    [
        (DEPOT, 1, "unsolvable"),
        (DEPOT[:-1], 2, "never closed"),
        (DEPOT.replace(":effect (done)", ":effect (when (done) (done))"), 2, "beyond STRIPS"),
        (DEPOT.replace("(done)", "(over)"), 2, "the domain has no (done"),
    ],
    ids=["no way back", "torn", "ADL", "another domain"],
)
def test_no_plan_and_bad_files_have_their_exit_statuses(tmp_path, domain, status, message):
    done = run(tmp_path, domain, ERRAND.format(road=""))
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
