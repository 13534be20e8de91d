"""Replay the steps of a training loop, and name the rule that they follow in place of the task's.

The observers of several exercises use this. A rule is named only if it gives every step.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course.checking.plain import live


def flat(layers: Any) -> np.ndarray:
    """A network's weights and biases, or their gradients, as one vector."""
    return np.concatenate([np.ravel(part) for layer in layers for part in layer])


def unit_step(run: Any, result: Any = None) -> np.ndarray:
    """The change in one unit's w and then b, on a survey's run. It raises on a wrong shape."""
    w, b = run.result if result is None else result
    step = np.append(np.reshape(w, run.w.shape) - run.w, np.reshape(b, ()) - run.b)
    if not np.isfinite(step).all():
        raise ValueError("the step is not finite")
    return step


EQUAL_SIZES = (
    "moves each value by about the same amount, whatever the size of its gradient. A step should "
    "be in proportion to the gradient."
)


def have_one_size(got: np.ndarray, right: np.ndarray) -> bool:
    """Whether entries that should differ in size are much the same."""
    got, right = abs(got[right != 0]), abs(right[right != 0])
    if not (got.size and got.all()):
        return False
    spread, right_spread = np.ptp(np.log([got, right]), axis=1)
    return bool(right_spread > 0.25 and spread < min(0.1, right_spread / 20))


def descent(path: np.ndarray, grad: Any, lr: float) -> tuple[str, str, str] | None:
    """`departure` for a path of plain gradient descent. `grad` is an argument of the case."""
    return departure(path, [live(grad)(point) for point in path[:-1].astype(float)], lr)


def departure(
    points: Any, gradients: Any, lr: float, momentum: float | None = None, weights: Any = 1
) -> tuple[str, str, str] | None:
    """An observation, or None if each step is β times the one before, minus `lr` times a gradient.

    `points` has one more row than `gradients`. `momentum` is β, if the task has one.
    `weights` is 0 at the entries that are biases.
    """
    points, plain = np.asarray(points, float), -lr * np.asarray(gradients, float)
    steps, beta = np.diff(points, axis=0), momentum or 0
    before = np.vstack([0 * steps[:1], steps[:-1]])
    fresh = steps - beta * before
    off = ~_close(fresh, plain)
    if not off.any() or not np.isfinite([fresh, plain]).all():
        return None
    first = int(off.any(axis=1).argmax())
    for which, on in [("weights", np.equal(weights, 1)), ("biases", np.equal(weights, 0))]:
        if on.any() and not on.all() and not off[:, ~on].any():
            alone = departure(points[:, on], np.asarray(gradients)[:, on], lr, momentum)
            return alone and (alone[0], f"for the {which}, {alone[1]}", alone[2])

    def rules() -> Iterator[tuple[str, str]]:
        if not steps.any():
            yield "never-moves", "nothing moves, though the gradient is not 0."
        if shares := _shares(fresh, plain):
            part = "the gradient's part of " * bool(beta)
            yield "step-length", f"{part}each step {_how_long(shares[0])}."
        is_cut = _are_cut(abs(fresh), abs(plain), off, lr) and np.all(fresh * plain >= 0)
        # If no entry is under the limit, steps of a fixed size look the same.
        if is_cut and not off[plain != 0].all():
            yield "gradient-clipped", "large entries of a step are cut. This task has no clipping."
        is_one_way = not np.all(np.isin([-1, 1], np.sign(steps[0] * plain[0])))
        if off[0].all() and is_one_way and have_one_size(steps[0], plain[0]):
            yield "steps-of-one-size", f"the first step {EQUAL_SIZES}"
        if is_cut or (off.all() and have_one_size(steps, plain)):
            yield "steps-of-one-size", f"each step {EQUAL_SIZES}"
        if beta and _close(steps, plain).all():
            message = "a step uses its own gradient alone. It should add β times the step before."
            yield "momentum-missing", message
        if (shares := _shares(steps, plain, before)) and abs(shares[1] - beta) > 1e-3:
            if momentum is not None:
                yield "wrong-momentum", "the step before is carried on with a factor that is not β."
            yield "momentum-added", "a step holds part of the step before it. It should not."
        for mask in (1, weights):
            # Values that are all set to 0 fit this rule, whatever set them.
            if points[1:].any() and (shares := _shares(fresh, plain, points[:-1] * mask)):
                yield _scaling(*shares)
        # With momentum, a wrong length may come from m as well as from the rate.
        if momentum is None:
            yield from _changing_lengths(steps, plain, np.asarray(off.any(axis=1)), lr)

    rule = f"−lr times {'m, which is β m plus the new gradient' if beta else 'the gradient'}"
    which = "the first step is right, but a later" if first else "the first"
    unknown = "", f"{which} step is not {rule}."
    return *next(rules(), unknown), f"the first wrong step is number {first + 1}"


def _scaling(of_gradient: float, share: float) -> tuple[str, str]:
    """The rule by which each step is made of these shares of −lr × gradient and of the values."""
    if _close(share, -1):
        return "values-replaced", "the old values are lost. A step should be added to them."
    if _close(of_gradient, 0):
        return "gradient-unused", "the steps follow the values themselves, and not the gradient."
    rule = "This task has no decay." if -0.25 < share < 0 else "It should not."
    return "weight-decay", f"a step holds a multiple of the values that it changes. {rule}"


def _changing_lengths(
    fresh: np.ndarray, plain: np.ndarray, off: np.ndarray, lr: float
) -> Iterator[tuple[str, str]]:
    """Rules by which each step lies along its gradient, with a factor of its own."""
    lengths, right = np.linalg.norm(fresh, axis=1), np.linalg.norm(plain, axis=1)
    factors = np.sum(fresh * plain, axis=1) / right**2
    if fresh.shape[1] < 2 or not _close(fresh, factors[:, None] * plain).all():
        return
    if np.all(factors > 0) and len(off) > 1 and _close(lengths, lr).all():
        yield "gradient-normalised", "every step has length `lr`, whatever the gradient's length."
    if np.all(factors > 0) and _are_cut(lengths, right, off, lr):
        if off.all():
            yield "steps-of-one-size", "each step has the same length, whatever the gradient's."
        yield "gradient-clipped", "long steps are cut to one length. This task has no clipping."
    if not off[0]:
        how = _how_long(factors[off][0])
        rule = "Each should be −lr times the gradient at the latest point, with the same `lr`."
        # Along one line, many faults look like a change of rate.
        name = "rate-changes" if np.linalg.matrix_rank(plain, 1e-9) > 1 else ""
        yield name, f"the first step is right, but a later step {how}. {rule}"


def _close(got: Any, right: Any) -> np.ndarray:
    return np.isclose(got, right, 1e-4, 1e-7)


def _shares(target: np.ndarray, *pieces: np.ndarray) -> list[float]:
    """The factors with which `pieces` add up to `target`. Empty if chance could give the fit."""
    columns = np.column_stack([piece.ravel() for piece in pieces])
    shares, _, rank, _ = np.linalg.lstsq(columns, target.ravel())
    is_telling = rank == len(pieces) < len(np.unique(abs(target).round(9)))
    # If all lie along one line, each step gives only one equation.
    if len(pieces) > 1 and np.linalg.matrix_rank(np.vstack(pieces), 1e-9) < 2:
        is_telling = is_telling and len(target) > len(pieces)
    return shares.tolist() if is_telling and _close(columns @ shares, target.ravel()).all() else []


def _are_cut(sizes: np.ndarray, right: np.ndarray, off: np.ndarray, lr: float) -> bool:
    """Whether sizes that should differ stop at one limit, or that limit is a whole gradient."""
    limit = sizes[off][0]
    if np.any(sizes > 1.001 * limit):
        return False
    sizes, right = sizes[off], right[off]
    is_telling = not _close(right, right[0]).all() or _close(limit, lr * round(limit / lr))
    return bool(limit > 1e-6 and is_telling and _close(sizes, limit).all() and all(right > limit))


def _how_long(factor: float) -> str:
    return "has the wrong sign" if factor < 0 else "is too short" if factor < 1 else "is too long"
