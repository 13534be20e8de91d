"""A forecast of stock nbgrader's time for each student. It only guides the choice of a sample.

Each student's public checks are run, which shows whose loops are endless and whose experiments can
start. A right answer in plain loops can make an experiment fifty times as long, so the experiments
are run too, with each right answer that the class has.
"""

import contextlib
import functools
import io
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import matplotlib.pyplot as plt

from autograder.authoring.assignment import Assignment
from autograder.base.cells import Role, grade_id, role
from autograder.demo.synthetic import Student
from autograder.sandbox.cell import parsed
from course.checking.calls import CappedText, quiet
from course.checking.public import judge
from course.time_limit import OutOfTime, cpu_limit

# Roughly: starting a kernel, the set-up cell, and nbgrader's own steps.
_START_SECONDS = 2
# nbgrader's default limit for a cell.
_CELL_SECONDS = 30


class Forecast(NamedTuple):
    whole: float
    without_experiments: float


class _Experiment:
    """`seconds` is the time spent in each answer, by its source, and under "" in all else."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.needs: set[str] = set()
        self.seconds: dict[str, float] = {}

    def ready(self, *answers: Callable[..., Any]) -> bool:
        self.needs |= {answer.__name__ for answer in answers}
        return True


class _Stopwatch:
    """It charges time to the answer that is running, and not to those that called it."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._running, self._since = "", time.process_time()

    def switch(self, label: str) -> str:
        now, before = time.process_time(), self._running
        self.seconds[before] += now - self._since
        self._running, self._since = label, now
        return before

    def timing(self, label: str, answer: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(answer)
        def timed(*arguments: Any, **keywords: Any) -> Any:
            before = self.switch(label)
            try:
                return answer(*arguments, **keywords)
            finally:
                self.switch(before)

        return timed


def forecasts(assignment: Assignment, students: list[Student]) -> list[Forecast]:
    experiments = _timed_experiments(assignment, students)

    def forecast(student: Student) -> Forecast:
        answers = answers_of(assignment, student)
        seconds, passed = _checks(assignment, scope_with(assignment, answers.values()))
        # `summary` runs every check again, and `ready` those that an experiment needs.
        whole = checking = _START_SECONDS + 2 * sum(seconds.values())
        for each in experiments:
            whole += sum(seconds.get(name, 0) for name in each.needs)
            if each.needs <= passed:
                length = sum(each.seconds.get(label, 0) for label in ["", *answers.values()])
                whole += min(length, _CELL_SECONDS)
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


def _timed_experiments(assignment: Assignment, students: list[Student]) -> list[_Experiment]:
    """The k-th run has each exercise's k-th right answer, or else its first."""
    experiments = [*map(_Experiment, _sources(assignment, Role.EXPERIMENT))]
    right = {name: {each.source(): None} for name, each in assignment.exercises.items()}
    for student in students:
        for name, source in answers_of(assignment, student).items():
            if name not in student.faults:
                right[name][source] = None
    for k in range(1, max(map(len, right.values()))):
        answers = {name: [*each][k if k < len(each) else 0] for name, each in right.items()}
        for each in experiments:
            _time(assignment, each, answers)
    return experiments


def _time(assignment: Assignment, experiment: _Experiment, answers: dict[str, str]) -> None:
    scope, watch = scope_with(assignment, answers.values()), _Stopwatch()
    scope |= {name: watch.timing(source, scope[name]) for name, source in answers.items()}
    scope["ready"] = experiment.ready
    # Two right answers need not fit together.
    with contextlib.suppress(Exception, OutOfTime), quiet(CappedText(0)), cpu_limit(_CELL_SECONDS):
        _run(experiment.source, scope)
    for figure in map(plt.figure, plt.get_fignums()):
        figure.savefig(io.BytesIO(), bbox_inches="tight")
        plt.close(figure)
    watch.switch("")
    # The longest counts: the first run pays for imports, as every student's kernel does.
    for label, seconds in watch.seconds.items():
        experiment.seconds[label] = max(seconds, experiment.seconds.get(label, 0))
    # The slowest answer may have used up the time before the others could show theirs.
    slowest = max(answers, key=lambda name: watch.seconds[answers[name]])
    reference = assignment.exercises[slowest].source()
    if sum(watch.seconds.values()) > _CELL_SECONDS and answers[slowest] != reference:
        _time(assignment, experiment, answers | {slowest: reference})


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
