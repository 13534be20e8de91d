"""Synthetic classes, in course directories that are removed afterwards."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from autograder.authoring.assignment import Assignment
from autograder.base.cells import grade_id
from autograder.base.directory import CourseDirectory
from autograder.demo.synthetic import Student, hand_in
from autograder.workflows import scaffold
from benchmarks.timing import timed
from course.checking.working import PREFIX


@contextlib.contextmanager
def new_course() -> Iterator[CourseDirectory]:
    """Its parent folder is free for other files."""
    with tempfile.TemporaryDirectory() as scratch:
        yield scaffold.create(Path(scratch, "blank"))


@contextlib.contextmanager
def code_only_course() -> Iterator[CourseDirectory]:
    """The labs without their derivations, which stock nbgrader cannot check."""
    with new_course() as course:
        for file in course.solutions.glob(f"*/checks/{PREFIX}*.py"):
            file.unlink()
        for path in map(course.notebook, course.assignments()):
            notebook = nbformat.read(path, as_version=4)
            notebook.cells = [c for c in notebook.cells if not _is_for_derivations(c)]
            for cell in notebook.cells:
                cell.source = cell.source.replace(" derive,", "")
            nbformat.write(notebook, path)
        timed(course.root, "autograder", "build")
        yield course


def _is_for_derivations(cell: nbformat.NotebookNode) -> bool:
    return PREFIX in cell.id or "derive.guide()" in cell.source


def answer(student: Student, sources: dict[str, str]) -> None:
    for cell in student.notebook.cells:
        cell.source = sources.get(grade_id(cell), cell.source)


def handed_in(assignment: Assignment, students: list[Student]) -> Path:
    """A copy of the assignment's course, newly built, with these students' work still to grade."""
    blank = assignment.course.root
    root = shutil.copytree(blank, Path(tempfile.mkdtemp(dir=blank.parent), "course"))
    timed(root, "autograder", "build", assignment.name)
    copy = Assignment(CourseDirectory.find(root), assignment.name)
    for student in students:
        hand_in(copy, student.id, student.notebook)
    return root
