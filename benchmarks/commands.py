"""What an instructor waits for, when a command has little or nothing to do.

python -m benchmarks.commands [STUDENTS [REPEATS]]
"""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.demo.synthetic import synthetic_class
from benchmarks.classes import handed_in, new_course
from benchmarks.timing import print_table, timed

IDLE = ("--help", "grade a1", "due a1", "extend a1", "settle a1")


def row(label: str, root: Path, words: str, repeats: int, before: Callable[[], object]) -> list:
    runs = []
    for _ in range(repeats):
        before()
        runs.append(timed(root, "autograder", *words.split()))
    times = zip(*((run.seconds, run.cpu_seconds) for run in runs))
    return [label, *(f"{statistics.median(each):.2f}" for each in times)]


def graded(assignment: Assignment, size: int) -> Path:
    root = handed_in(assignment, synthetic_class(assignment, size))
    timed(root, "autograder", "grade", assignment.name)
    return root


def regrading(name: str, root: Path, repeats: int) -> list:
    # The first student has everything right, so every case and derivation is run.
    notebook = min(root.glob(f"submitted/*/{name}/*.ipynb"))

    def resubmit() -> None:
        notebook.write_bytes(notebook.read_bytes() + b"\n")

    return row(f"`grade {name}`, one student changed", root, f"grade {name}", repeats, resubmit)


def main(size: int = 25, repeats: int = 3) -> None:
    with new_course() as course:
        roots = {name: graded(Assignment(course, name), size) for name in course.assignments()}
        rows = [row(f"`{words}`", roots["a1"], words, repeats, lambda: None) for words in IDLE]
        rows += [regrading(name, root, repeats) for name, root in roots.items()]
    print_table([f"With {size} students graded", "Seconds", "CPU s"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
