"""A forecast of stock nbgrader's time for each student. It only guides the choice of a sample.

Each student's public checks are run, which shows whose loops are endless and whose experiments can
start. A right answer in plain loops can make an experiment fifty times as long, so the experiments
are run too, once for each set of answers that they call.
"""

import ast
import contextlib
import functools
import io
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import matplotlib.pyplot as plt

from autograder.authoring.assignment import Assignment
from autograder.base.cells import Role, grade_id, role
from autograder.demo.synthetic import Student
from autograder.grading.code import parse
from autograder.sandbox.cell import parsed
from course.checking.calls import CappedText, quiet
from course.checking.public import judge
from course.checking.statements import read_names
from course.time_limit import OutOfTime, cpu_limit

# Roughly: starting a kernel, the set-up cell, and nbgrader's own steps.
_START_SECONDS = 2
# nbgrader's default limit for a cell.
_CELL_SECONDS = 30


class Forecast(NamedTuple):
    whole: float
    without_experiments: float


class _Experiment:
    def __init__(self, assignment: Assignment, source: str) -> None:
        self._assignment, self._source = assignment, source
        # An experiment starts with `if ready(...)`, which names the answers that it needs.
        guards = (each.test for each in parse(source) or () if isinstance(each, ast.If))
        self.needs = set().union(*map(read_names, guards)) & assignment.exercises.keys()
        # Each run so far: the answers that it called, and its CPU time.
        self._runs: list[tuple[dict[str, str], float]] = []

    def seconds(self, answers: dict[str, str]) -> float:
        for called, seconds in self._runs:
            if called.items() <= answers.items():
                return seconds
        self._runs.append(self._timed(answers))
        return self._runs[-1][1]

    def _timed(self, answers: dict[str, str]) -> tuple[dict[str, str], float]:
        scope, called = scope_with(self._assignment, answers.values()), {}

        def noted(name: str, answer: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(answer)
            def call(*arguments: Any, **keywords: Any) -> Any:
                called[name] = answers[name]
                return answer(*arguments, **keywords)

            return call

        scope |= {name: noted(name, scope[name]) for name in answers}
        scope["ready"] = lambda *_: True
        start = time.process_time()
        # Two right answers need not fit together.
        with (
            contextlib.suppress(Exception, OutOfTime),
            quiet(CappedText(0)),
            cpu_limit(_CELL_SECONDS),
        ):
            _run(self._source, scope)
        for figure in map(plt.figure, plt.get_fignums()):
            figure.savefig(io.BytesIO(), bbox_inches="tight")
            plt.close(figure)
        return called, time.process_time() - start


def forecasts(assignment: Assignment, students: list[Student]) -> list[Forecast]:
    experiments = [_Experiment(assignment, each) for each in _sources(assignment, Role.EXPERIMENT)]

    def forecast(student: Student) -> Forecast:
        answers = answers_of(assignment, student)
        seconds, passed = _checks(assignment, scope_with(assignment, answers.values()))
        # `summary` runs every check again, and `ready` those that an experiment needs.
        whole = checking = _START_SECONDS + 2 * sum(seconds.values())
        for each in experiments:
            whole += sum(seconds.get(name, 0) for name in each.needs)
            if each.needs <= passed:
                whole += each.seconds(answers)
        return Forecast(whole, checking)

    return [forecast(student) for student in students]


def answers_of(assignment: Assignment, student: Student) -> dict[str, str]:
    """The source of each function, without the comment that names its student."""
    cells = {grade_id(cell): cell.source for cell in student.notebook.cells}
    return {name: cells[name].removesuffix(f"# {student.id}") for name in assignment.exercises}


def scope_with(assignment: Assignment, answers: Iterable[str]) -> dict[str, Any]:
    """A notebook's names, after its set-up cell and these answers."""
    scope: dict[str, Any] = {}
    for source in [*_sources(assignment, Role.SETUP), *answers]:
        _run(source, scope)
    return scope


def _checks(assignment: Assignment, scope: dict[str, Any]) -> tuple[dict[str, float], set[str]]:
    """Each check's time, and the exercises that pass."""
    seconds, passed = {}, set()
    for name, suite in assignment.public.items():
        start = time.process_time()
        if judge(suite, scope[name], scope, list(assignment.public)).passed:
            passed.add(name)
        seconds[name] = time.process_time() - start
    return seconds, passed


def _sources(assignment: Assignment, wanted: Role) -> list[str]:
    return [cell.source for cell in assignment.release.cells if role(cell) is wanted]


def _run(source: str, scope: dict[str, Any]) -> None:
    for statement in parsed(source).statements:
        eval(statement.compiled(0), scope)
