"""Faults that an exercise's `survey` proves by comparing what an answer did on several cases.

One wrong result seldom shows its cause. Two cases that differ in one thing often do, and so does a
case on which only one part of the code can matter, whatever else is wrong.
"""

import contextlib
import itertools
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from course.checking.causes import conduct, forms
from course.checking.causes.trials import Finding, Trial, scoped, smallest
from course.checking.plain import live
from course.checking.suite import Suite

# A longer list would not be read.
_MOST_FAULTS = 3


class Run(SimpleNamespace):
    """One case with what the answer did on it. docs/writing-an-exercise.md lists the attributes."""

    # Its arrays cannot be compared as a whole.
    __eq__ = object.__eq__
    __hash__ = object.__hash__  # type: ignore[assignment]


class Runs(list[Run]):
    def where(self, *names: str) -> "Runs":
        """Those whose cases have all these names."""
        return Runs(run for run in self if set(names) <= set(run.names))

    def judged(self, *names: str) -> "Runs":
        """The same, if they gave a result that could be compared with the right one."""
        return Runs(run for run in self.where(*names) if run.seen is not None)

    def by_role(self) -> dict[str, Run]:
        """The judged runs whose cases have the key `role`, which students are not shown."""
        return {run.role: run for run in self.judged() if hasattr(run, "role")}


def recognise(suite: Suite, trials: list[Trial]) -> Finding | None:
    """The first few faults that the survey's functions yield."""
    if not suite.survey:
        return None
    with np.errstate(all="ignore"):
        faults = [*itertools.islice(_faults(suite, trials), _MOST_FAULTS)]
    if not faults:
        return None
    name, message, shown = faults[0]
    if len(faults) > 1:
        messages = (said if trial is shown else unshown(said) for _, said, trial in faults)
        numbered = (f"({k}) {said}" for k, said in enumerate(messages, 1))
        # One fault in the code may show in two ways.
        message = f"its results are wrong in several ways. {' '.join(numbered)}"
    return Finding(name, message, [shown])


def unshown(message: str) -> str:
    """A message as it must read when the example below it is another case."""
    return scoped(message, "another input")


def is_an_aside(finding: Finding, trials: list[Trial]) -> bool:
    """Whether most cases break down in a way of which the finding does not speak."""
    broken = [trial for trial in trials if trial.outcome.raised or forms.misfit(trial)]
    return 2 * len(broken) > len(trials) and finding.shown_by[0] not in broken


def _faults(suite: Suite, trials: list[Trial]) -> Iterator[tuple[str, str, Trial]]:
    trial_of = {_run(trial): trial for trial in trials}
    for function in suite.survey:
        with contextlib.suppress(*conduct.UNFORESEEN):
            for name, message, runs in live(function)(Runs(trial_of)):
                telling = [trial_of[run] for run in (runs if isinstance(runs, list) else [runs])]
                if wrong := [trial for trial in telling if trial.wrong]:
                    yield name, message, next((t for t in wrong if t.is_small), smallest(wrong))


def _run(trial: Trial) -> Run:
    suite, outcome = trial.suite, trial.outcome
    watched = conduct.observation(suite.watch, trial) if trial.wrong else None
    return Run(
        **conduct.known_of(trial, outcome.calls),
        seen=suite.seen(outcome.value, trial.case.inputs) if trial.is_comparable else None,
        watched=watched and watched[0],
        unread=[name for k, name in enumerate(suite.parameters) if k in outcome.unread],
    )
