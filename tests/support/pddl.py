"""Judging PDDL plans against the action schemas, with none of the planner's own machinery."""

import csv


def listed_problems(folder):
    """Each domain file and problem file, with the optimal length or `None` if it is unsolvable."""
    with (folder / "expected_plans.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [
        (
            folder / row["domain"] / "domain.pddl",
            folder / row["domain"] / row["problem"],
            int(row["optimal_length"]) if row["optimal_length"].isdigit() else None,
        )
        for row in rows
    ]


def is_valid(task, lines):
    schemas = {schema.name: schema for schema in task.schemas}
    state = set(task.initial)

    def true(atom):
        return atom[1] == atom[2] if atom[0] == "=" else atom in state

    for line in lines:
        name, *objects = line.strip("()").split()
        schema = schemas[name]
        binding = dict(zip(schema.parameters, objects, strict=True))
        needs, forbids, add, delete = (
            [tuple(binding.get(term, term) for term in atom) for atom in atoms]
            for atoms in (schema.needs, schema.forbids, schema.add, schema.delete)
        )
        typed = all(binding[name] in allowed for name, allowed in schema.parameters.items())
        if not typed or not all(map(true, needs)) or any(map(true, forbids)):
            return False
        state = state.difference(delete).union(add)
    return all(map(true, task.goal)) and not any(map(true, task.goal_forbids))
