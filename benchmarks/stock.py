"""Stock nbgrader's time for a class, estimated in each round from a new sample of it."""

import copy
import itertools
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode

from autograder.authoring.assignment import Assignment
from autograder.base.cells import Role, role
from autograder.demo.synthetic import Student
from benchmarks.forecast import Forecast
from benchmarks.timing import timed

# Each lab is two of nbgrader's assignments, in the order of a Forecast's fields.
_WHOLE, _ALIKE = _KINDS = "whole", "alike"
# nbgrader takes this student first, so no sampled one pays for what it does only once.
_FIRST = "first"


def sample(forecast: Sequence[float], size: int, turn: int, rounds: int) -> list[int]:
    """Each student of all the rounds stands for an equal share of the class's forecast time.

    So the few slow students, who make much of that time, are always among them.
    """
    order = np.argsort(forecast)
    shares = np.cumsum(np.sort(forecast)) / sum(forecast)
    # To and fro, so that no round has the quicker students throughout.
    places = [k * rounds + (rounds - 1 - turn if k % 2 else turn) for k in range(size)]
    return order[np.searchsorted(shares, (np.array(places) + 0.5) / (size * rounds))].tolist()


class Stock:
    """One lab, in a course directory with no configuration."""

    def __init__(self, root: Path, assignment: Assignment) -> None:
        self._root, self._assignment = root, assignment
        for kind in _KINDS:
            shutil.copytree(assignment.path.parent, root / "source" / kind)
            self._write(assignment.master, "source", kind)
        timed(root, "nbgrader", "generate_assignment", "*")
        self._start_up: dict[str, float] = {}

    def seconds(
        self,
        students: list[Student],
        forecasts: list[Forecast],
        sizes: Sequence[int],
        turn: int,
        rounds: int,
    ) -> list[float]:
        """For the class, with and without experiments, as `sizes` are. Start-up is counted once.

        Each is the class's forecast, times the sample's mean ratio of real to forecast time.
        """
        shutil.rmtree(self._root / "submitted", ignore_errors=True)
        shutil.rmtree(self._root / "autograded", ignore_errors=True)
        self._write(self._assignment.release, f"submitted/{_FIRST}", _ALIKE)
        # For each notebook, the class's forecast as a multiple of its own.
        multiples: dict[str, dict[str, float]] = {kind: {} for kind in _KINDS}
        for kind, size, forecast in zip(_KINDS, sizes, zip(*forecasts)):
            for number, k in enumerate(sample(forecast, size, turn, rounds)):
                multiples[kind][f"student{number}"] = sum(forecast) / forecast[k]
                self._write(students[k].notebook, f"submitted/student{number}", kind)
        start_up, taken = self._each_notebook("autograde", "*", "autograded/*/*/*.ipynb")
        return [
            start_up + statistics.mean(taken[kind][who] * times for who, times in each.items())
            for kind, each in multiples.items()
        ]

    def feedback_seconds(self, class_size: int) -> float:
        """From the last round's notebooks, without experiments."""
        start_up, taken = self._each_notebook("generate_feedback", _ALIKE, "feedback/*/*/*.html")
        return start_up + class_size * statistics.mean(taken[_ALIKE].values())

    def _each_notebook(self, step: str, kinds: str, results: str) -> tuple[float, dict[str, dict]]:
        """nbgrader does the notebooks in turn, so the files' times show what each one took."""
        timed(self._root, "nbgrader", step, kinds)
        done = sorted((file.stat().st_mtime, file.parent) for file in self._root.glob(results))
        taken: dict[str, dict[str, float]] = {kind: {} for kind in _KINDS}
        for (start, _), (end, folder) in itertools.pairwise(done):
            taken[folder.name][folder.parent.name] = end - start
        if step not in self._start_up:
            # The second time, it finds everything done.
            self._start_up[step] = timed(self._root, "nbgrader", step, kinds).seconds
        return self._start_up[step], taken

    def _write(self, notebook: NotebookNode, top: str, kind: str) -> None:
        notebook = copy.deepcopy(notebook)
        if kind != _WHOLE:
            notebook.cells = [cell for cell in notebook.cells if role(cell) is not Role.EXPERIMENT]
        (self._root / top / kind).mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self._root / top / kind / self._assignment.path.name)
