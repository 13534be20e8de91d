"""`autograder grade` and `feedback` against stock nbgrader, and what derivations cost.

python -m benchmarks.grading [STUDENTS [SAMPLED [SEED [aN ...]]]]

SAMPLED is how many students stock grades with experiments in each round. Without them a student
is quicker, so it grades twice as many.
"""

import contextlib
import operator
import os
import shutil
import statistics
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from autograder.authoring.assignment import Assignment
from autograder.base.cells import grade_id
from autograder.base.directory import CACHE, CourseDirectory
from autograder.base.syntax import Mode
from autograder.demo.synthetic import Student, synthetic_class
from autograder.grading.kit import Kit
from autograder.grading.workings import judge_workings
from autograder.sandbox.connection import step
from autograder.sandbox.launcher import Sandbox
from benchmarks.classes import code_only_course, handed_in, new_course
from benchmarks.forecast import Forecast, answers_of, forecasts, scope_with
from benchmarks.stock import Stock
from benchmarks.timing import print_table, timed
from course.checking.plain import decode, live

ROUNDS = 3
FLOOR_STEP = 5
DERIVING_STUDENTS = 20


class Round(NamedTuple):
    """Seconds for the whole class."""

    ours: float
    ours_cpu: float
    stock: float
    stock_without_experiments: float


@dataclass(frozen=True)
class Measured:
    rounds: list[Round]
    uncached: float
    floor: float
    our_feedback: float
    stock_feedback: float

    def __add__(self, other: "Measured") -> "Measured":
        rounds = [Round(*np.add(*pair)) for pair in zip(self.rounds, other.rounds)]
        return Measured(rounds, *np.add(astuple(self)[1:], astuple(other)[1:]))


def forecast_of(course: CourseDirectory, size: int, seed: int, name: str) -> list[Forecast]:
    assignment = Assignment(course, name)
    return forecasts(assignment, synthetic_class(assignment, size, seed))


def measure(
    assignment: Assignment, students: list[Student], forecast: list[Forecast], sampled: int
) -> Measured:
    """The machine's speed drifts, so in each round the two sides are timed back to back."""
    name, rounds = assignment.name, []
    stock = Stock(assignment.course.root.parent / f"stock-{name}", assignment)
    for turn in range(ROUNDS):
        root = handed_in(assignment, students)
        theirs = stock.seconds(students, forecast, (sampled, 2 * sampled), turn, ROUNDS)
        ours = timed(root, "autograder", "grade", name)
        rounds.append(Round(ours.seconds, ours.cpu_seconds, *theirs))
    feedback = timed(root, "autograder", "feedback", name).seconds
    root = handed_in(assignment, students)
    shutil.rmtree(root / CACHE)
    uncached = timed(root, "autograder", "grade", name).seconds
    own = statistics.mean(own_code(assignment, each) for each in students[2::FLOOR_STEP])
    floor = own * len(students) / len(os.sched_getaffinity(0))
    return Measured(rounds, uncached, floor, feedback, stock.feedback_seconds(len(students)))


def own_code(assignment: Assignment, student: Student) -> float:
    """CPU time inside the student's right functions, on the public and the hidden cases."""
    scope = scope_with(assignment, answers_of(assignment, student).values())
    for name in student.faults.keys() & assignment.exercises.keys():
        # So that what calls a wrong answer runs as it does when that fault is excused.
        exec(assignment.exercises[name].source(), scope)
    seconds = 0.0
    for name in assignment.exercises.keys() - student.faults.keys():
        for call in (*assignment.public[name].calls, *assignment.hidden[name].calls):
            arguments = [live(argument) for argument in decode(call)]
            start = time.process_time()
            # Two right answers need not fit together: one may give lists, and the next want arrays.
            with contextlib.suppress(Exception):
                scope[name](*arguments)
            seconds += time.process_time() - start
    return seconds


def derivations(assignment: Assignment, size: int, seed: int) -> list[str]:
    """CPU seconds for the first student, in a new worker, and for the mean student.

    The last figure is the wall time of the whole command, for code and derivations together.
    """
    kit, students, used = Kit.of(assignment), synthetic_class(assignment, size, seed), []
    with Sandbox() as sandbox:
        # The import is paid once for a class, so it is left out.
        with sandbox.clean_worker() as worker:
            worker.send(step("cell", "import course.derive.working.marking", Mode.WHOLE, 30, []))
            worker.receive(30)
            before = worker.seconds_used()
        for student in students[:DERIVING_STUDENTS]:
            texts = {grade_id(cell): cell.source for cell in student.notebook.cells}
            judge_workings(sandbox, kit, texts)
            with sandbox.clean_worker() as worker:
                used.append(worker.seconds_used() - before)
    whole = timed(handed_in(assignment, students), "autograder", "grade", assignment.name)
    figures = f"{used[0]:.2f}", f"{used[-1] / len(used):.2f}", f"{whole.seconds:.1f}"
    return [assignment.name, str(len(kit.derivations)), *figures]


def ratio(stock: np.ndarray, ours: np.ndarray) -> str:
    """Over all the rounds, and then in the lowest and the highest one."""
    return f"{stock.sum() / ours.sum():.0f}× ({min(stock / ours):.0f}–{max(stock / ours):.0f})"


def row(name: str, measured: Measured) -> list[str]:
    ours, cpu, *stock = np.transpose(measured.rounds)
    return [
        name,
        *(
            f"{seconds:.1f}"
            for seconds in (ours.mean(), cpu.mean(), measured.uncached, measured.floor)
        ),
        *(f"{seconds.mean():.0f}" for seconds in stock),
        *(ratio(seconds, ours) for seconds in stock),
        f"{measured.stock_feedback / measured.our_feedback:.1f}×",
    ]


def main(size: int = 100, sampled: int = 4, seed: int = 0, *names: str) -> None:
    warnings.simplefilter("ignore")
    with code_only_course() as course:
        labs = [Assignment(course, name) for name in names or course.assignments()]
        with ProcessPoolExecutor(len(labs)) as pool:
            forecast = partial(forecast_of, course, size, seed)
            expected = list(pool.map(forecast, [lab.name for lab in labs]))
        results = {
            lab.name: measure(lab, synthetic_class(lab, size, seed), each, sampled)
            for lab, each in zip(labs, expected)
        }
        results["all"] = reduce(operator.add, results.values())
        times = ["Ours, s", "Ours, CPU s", "Ours with no cache, s", "Floor, s"]
        times += ["Stock, s", "Stock without experiments, s"]
        headings = ["", *times, "Whole job (range)", "Like for like (range)", "Feedback"]
        print_table(headings, (row(name, each) for name, each in results.items()))
    with new_course() as course:
        headings = ["", "Derivations", "First student, CPU s", "Mean student, CPU s", "`grade`, s"]
        print_table(
            headings, (derivations(Assignment(course, lab.name), size, seed) for lab in labs)
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:4]), *sys.argv[4:])  # type: ignore[arg-type]
