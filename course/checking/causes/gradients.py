"""Faults in a network's gradients, or in the steps taken with them, for a `survey` to yield.

Most tests set the answer beside itself on another case, so its other faults do not hide them.
A case's `role` says what it is for. "both rows" has two examples and a hidden layer of one unit,
and "first row" and "second row" have one of them each. "large gradient" is optional.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course.checking.causes.steps import EQUAL_SIZES, have_one_size
from course.checking.causes.survey import Run, Runs

_Faults = Iterator[tuple[str, str, Run]]

_WAYS = {
    "mean-for-sum": "is divided by the number of rows{}",
    "first-example-only": "comes from the first row{} alone",
    "last-example-only": "comes from the last row{} alone",
    "bias-gradient-not-summed": "has a part for each row{}",
}


def parts(run: Run, result: Any = None) -> list[np.ndarray]:
    """dW, db, dW, db and so on, each flat. If the exercise trains, they are the steps instead."""
    pairs = zip(run.result if result is None else result, run.layers, strict=True)
    return [
        np.ravel(new) - old.ravel() if _trains(run) else np.ravel(new)
        for pair in pairs
        for new, old in zip(*pair, strict=True)
    ]


def close(got: Any, right: Any) -> bool:
    return np.shape(got) == np.shape(right) and np.allclose(got, right, 1e-5, 1e-10)


def faults(runs: Runs) -> _Faults:
    """None where `watch` finds fault: the answer may then not have used the case's rows."""
    if any(run.watched for run in runs):
        return
    roles = runs.by_role()
    first, second, both = (roles[role] for role in ("first row", "second row", "both rows"))
    subject = "step" if _trains(both) else "gradient"
    biases = [b for run in (first, second, both) for b in parts(run)[1::2]]
    if _trains(both) and parts(both)[-2].any() and not any(map(np.any, biases)):
        yield "bias-not-updated", "on this input b does not move. The biases learn too.", first
    if not _trains(both) and (fault := _changed_at_the_end(runs.judged())):
        yield fault
        return
    ways = ways_of_combining(first, second, both)
    # Twice the mean of two rows is right, and then it takes more rows to show the mean.
    shown = next((run for run in (both, *runs) if run.wrong and len(run.X) > 1), first)
    where = "on this input" if shown is both else "on a case with two rows"
    for name, how in _WAYS.items():
        if kinds := ways.get(name):
            what = f"the {subject}" + f" for {min(kinds)}" * (len(kinds) == 1)
            what += " in some layers" * bool(kinds & ways.get("sum", set()))
            how = how.format(" in the batch" * _trains(both))
            yield name, f"{where} {what} {how}. The rows' gradients should add.", shown
    deep = [run for run in runs.judged() if len(run.layers) > 1]
    if first.wrong and not any(parts(run)[0].any() for run in deep) and parts(first)[-2].any():
        message = f"on this input the first layer's {subject} is 0. Every layer needs its own."
        yield "hidden-layer-skipped", message, first
    yield from _on_one_row([first, second], subject)
    large = roles.get("large gradient")
    if large and large.wrong and not first.wrong and _is_cut(large):
        message = (
            f"on this input a large {subject} is cut, though a small one on another case is "
            "right. This task has no clipping and no rescaling."
        )
        yield "gradient-clipped", message, large


def _changed_at_the_end(runs: list[Run]) -> tuple[str, str, Run] | None:
    """Gradients that are right on every case, until they are rounded or clipped."""
    got = np.concatenate([part for run in runs for part in parts(run)])
    right = np.concatenate([part for run in runs for part in parts(run, run.expected)])
    shown, limit = next((run for run in runs if run.wrong), None), abs(got).max()
    if shown is None or not limit or got.shape != right.shape:
        return None
    if any(close(got, right.round(decimals)) for decimals in range(1, 6)):
        return "rounded", "the gradients are rounded. Return them with all their digits.", shown
    if close(got, right.clip(-limit, limit)):
        return "gradient-clipped", "large entries are cut. This task has no clipping.", shown
    return None


def _is_cut(run: Run) -> bool:
    """Other faults shorten dW too, but only a limit leaves it at a round size."""
    (dW, db), right = parts(run), parts(run, run.expected)[0]
    sizes = np.array([abs(dW).max(), np.linalg.norm(dW), np.linalg.norm([*dW, *db])])
    sizes = np.r_[sizes, sizes / getattr(run, "lr", 1)]
    is_round = (abs(sizes - sizes.round(1)) < 1e-4) & (sizes > 0.05)
    return bool(0 < dW[0] / right[0] < 0.999 and is_round.any())


def ways_of_combining(first: Run, second: Run, both: Run) -> dict[str, set[str]]:
    """How the results for two rows make the result for both, and whether for W or for b."""
    ways: dict[str, list[str]] = {}
    for kind, one, other, got in zip("WbWb", parts(first), parts(second), parts(both)):
        # Where the rows give much the same, several ways would fit.
        gap = abs(abs(one) - abs(other)).max()
        # A round number may come from a limit on the size, whatever the rows give.
        is_round = np.array_equal(got, got.round(2))
        if one.any() and other.any() and gap > 0.01 * abs(one).max() and not is_round:
            made = [one + other, (one + other) / 2, one, other, np.r_[one, other]]
            for way, value in zip(["sum", *_WAYS], made):
                if got.shape == value.shape and abs(got - value).max() < 1e-4 * gap:
                    ways.setdefault(way, []).append(kind)
    # A limit on the size can make one part look like one row's.
    return {w: set(k) for w, k in ways.items() if len(k) > 1 or not w.endswith("example-only")}


def _on_one_row(runs: list[Run], subject: str) -> _Faults:
    """Each part is one number here, or one for each output, so a rule must fit both runs."""
    run = runs[0]
    got, right = (
        np.array([np.concatenate(parts(each, getattr(each, which))) for each in runs])
        for which in ("result", "expected")
    )
    start = np.concatenate([part.ravel() for layer in run.layers for part in layer])
    is_weight = np.repeat([True, False] * 2, [part.size for part in parts(run)])
    if not (run.wrong and got.any()):
        return
    factor, decay = got[0, -1] / right[0, -1], ((got - right) / start)[0, 0]
    rule = "−lr times the gradient" if _trains(run) else "the gradient itself"
    name, fault = "", ""
    if close(got, -right):
        name, fault = "constant-factor", f"has the wrong sign in every layer. It should be {rule}."
    elif close(got, factor * right):
        how = "has the wrong sign" if factor < 0 else f"is too {'large' if factor > 1 else 'small'}"
        name = "constant-factor"
        fault = (
            f"{how}, with the same factor in every layer. The task asks for {rule}, with no other "
            "rate or factor."
        )
    elif have_one_size(got, right) and np.ptp(np.sign(got * right)) == 0:
        name = "steps-of-one-size"
        fault = f"has about the same size in every entry. It should be {rule}."
        fault = EQUAL_SIZES if _trains(run) else fault
    elif not _trains(run) and (_is_multiple(got - start, right) or _is_near(got, start)):
        message = (
            "on this input the result is W and b with a change, and the task asks for their "
            "gradients alone."
        )
        yield "weights-returned", message, run
    elif _trains(run) and _is_multiple(got + start, right):
        message = (
            "on this input the result has lost the old W and b. Each should be its old value "
            "minus lr times its gradient."
        )
        yield "step-returned", message, run
    elif any(close(got, right + decay * start * mask) for mask in (is_weight, 1)):
        name, fault = (
            "weight-decay",
            "holds a multiple of the weights. The task has no such term, and no decay.",
        )
    elif close(*map(_movement, runs)):
        message = (
            "δ comes back through weights that have already moved. The whole gradient belongs to "
            "the weights as they were."
        )
        yield "updated-before-passed-back", message, run
    if name:
        yield name, f"on this input the {subject} {fault}", run


def _is_near(got: np.ndarray, start: np.ndarray) -> bool:
    return bool(np.all(abs(got - start) < abs(start) / 2))


def _movement(run: Run) -> float:
    """The multiple of its own gradient that the last W must hold, to explain the hidden δ."""
    (_, hidden, dW, delta), (_, right_hidden, _, right) = parts(run), parts(run, run.expected)
    W = run.layers[-1][0].ravel()
    extra = hidden[0] / right_hidden[0] * (right @ W) - delta @ W
    is_telling = delta @ dW and abs(extra) > 1e-5 * abs(delta @ W)
    return extra / (delta @ dW) if is_telling else np.nan


def _is_multiple(got: np.ndarray, of: np.ndarray) -> bool:
    return bool(got.any()) and close(got, of * np.vdot(got, of) / np.vdot(of, of))


def _trains(run: Run) -> bool:
    return hasattr(run, "lr")
