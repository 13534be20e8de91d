"""Faults in how an answer behaves, and what an exercise's own observers see in it."""

from typing import Any

import numpy as np

from course.checking.causes.trials import Finding, Trial, scoped
from course.checking.plain import Given, live
from course.checking.suite import CALLS_SUFFIX, Suite, call_with, parameters_of

# A name, a fixed message, and a line that may quote the answer's numbers.
Observation = tuple[str, str, str]
# What an author's code raises on a result, or on calls, of a form that it did not foresee.
UNFORESEEN = ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError


def side_effects(suite: Suite, trials: list[Trial]) -> Finding | None:
    """These fail an answer whatever it returns."""
    for index, name in enumerate(suite.parameters):
        # After an error, the code had no chance to put a value back.
        if changers := [t for t in trials if index in t.outcome.changed and not t.outcome.raised]:
            message = (
                f"it changes its argument `{name}`, so the caller's own copy changes too. "
                "Work on a copy: `+=`, `-=` and assigning to an entry all write into the original."
            )
            return Finding("changed-argument", message, changers)
    if strays := [trial for trial in trials if trial.outcome.follows_global]:
        message = "the same `rng` gave two different results. Draw every random number from `rng`."
        return Finding("other-randomness", message, strays)
    # Results that could not be read look alike, whatever they hold.
    probed = [t for t in trials if t.outcome.follows_rng is not None and t.is_comparable]
    if probed and not any(trial.outcome.follows_rng for trial in probed):
        message = "the result is the same whatever `rng` is passed in. The task draws from `rng`."
        return Finding("ignores-rng", message, probed)
    return None


def unused_argument(suite: Suite, failed: list[Trial]) -> Finding | None:
    for index, name in enumerate(suite.parameters):
        if index in failed[0].outcome.unread:
            return Finding("unused-argument", f"it never uses its argument `{name}`.", failed)
    return None


def observed(observer: Given | None, failed: list[Trial]) -> Finding | None:
    """What `observer` says of the first small trial of which it says anything.

    It may make guesses before its last observation. A guess stands only if it is made on every
    trial that has the same last observation, and there are three or more of those.
    """
    if observer is None or not failed:
        return None
    # An author's cases go from the plain to the special, and a plain failure may explain the rest.
    in_order = sorted(failed, key=lambda trial: 0 if trial.is_small else len(trial.call))
    # So may an earlier entry of a view. Then "P and q are right" holds on every case.
    if failed[0].suite.view and len({tuple(p.label for p in t.parts) for t in failed}) == 1:
        in_order.sort(key=lambda trial: [part.right for part in trial.parts].index(False))
    first = None
    for trial in in_order:
        if last := observation(observer, trial):
            # One with no name only says where the fault is, and a later case may show what it is.
            first = trial if last[0] else first or trial
            if last[0]:
                break
    if first is None:
        return None
    *guesses, fact = observations(observer, first)
    if guesses:
        everything = (observations(observer, trial) for trial in failed)
        alike = [[each[:2] for each in said] for said in everything if said]
        alike = [said for said in alike if said[-1] == fact[:2]]
        guesses = [g for g in guesses if len(alike) > 2 and all(g[:2] in said for said in alike)]
    name, message, _ = [*guesses, fact][0]
    # An observer has seen one case, and other inputs may behave in another way.
    return Finding(name, scoped(message), [first])


def observation(observer: Given | None, trial: Trial) -> Observation | None:
    """What `observer` is sure of."""
    return next(reversed(observations(observer, trial)), None)


def observations(observer: Given | None, trial: Trial) -> list[Observation]:
    if observer is None or (trial.outcome.raised and "raised" not in parameters_of(live(observer))):
        return []
    calls, watch = trial.outcome.calls, trial.suite.watch
    # `observe` may take the calls to be right only if `watch` was able to read them.
    if watch and observer is not watch and _said(watch, trial, calls) is None:
        calls = {name: [] for name in calls}
    return _said(observer, trial, calls) or []


def known_of(trial: Trial, calls: dict[str, Any]) -> dict[str, Any]:
    """What an observer may ask for, by name."""
    return trial.case.inputs | {
        "result": trial.outcome.value,
        "raised": bool(trial.outcome.raised),
        "expected": trial.case.expected,
        "wrong": [part.label for part in trial.wrong],
        "names": trial.case.names,
        **{f"{name}{CALLS_SUFFIX}": made for name, made in calls.items()},
    }


def _said(observer: Given, trial: Trial, calls: dict[str, Any]) -> list[Observation] | None:
    """None if the result or the calls have a form that the observer did not foresee."""
    known = known_of(trial, calls)
    try:
        function = live(observer)
        if "seen" in parameters_of(function):
            known["seen"] = trial.suite.seen(trial.outcome.value, trial.case.inputs)
        with np.errstate(all="ignore"):
            said = call_with(function, known)
            return [said] if isinstance(said, tuple) else list(said or ())
    except UNFORESEEN:
        return None
