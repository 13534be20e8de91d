import functools
from typing import Any

import numpy as np

from autograder.exercise import (
    Array,
    Between,
    Calls,
    Cases,
    Exercise,
    Names,
    Observation,
    Rng,
    named,
    shaped,
)
from solutions import draw
from solutions.a5.checks.second_order import second_order_smo
from solutions.a5.checks.smo import SOLVERS
from solutions.a5.reference import Kernel, svm_scores
from solutions.slips import labels_for_scores
from solutions.svm_problems import (
    allowed_bias,
    names_for_C,
    on_bounds,
)

# A solver's b may be worked out afresh from its α, which can double its violations.
_LEEWAY = 2e-3
_QUICK_IF_LINEAR = "C is moderate, and only some α are at C"


def product(X: Array, Z: Array) -> Array:
    """For points on a line, the product xz."""
    return np.outer(X, Z)


def cauchy(X: Array, Z: Array, height: float) -> Array:
    """The kernel height / (1 + ‖x − z‖²)."""
    return height / (1 + np.array([[np.dot(x - z, x - z) for z in Z] for x in X]))


def cases(rng: Rng) -> Cases:
    X, y = np.array([[3], [1]]), np.array([1, -1])
    yield dict(X=X, y=y, X_new=np.array([[0], [4], [5]]), kernel=product, C=10.0)
    yield dict(X=X + 2, y=y, X_new=np.array([[1], [6]]), kernel=product, C=0.25)
    X, y = np.array([[2], [2], [4], [1]]), np.array([1, -1, 1, -1])
    yield named(_QUICK_IF_LINEAR, X=X, y=y, X_new=np.array([[-1.5]]), kernel=product, C=3)
    yield named(_QUICK_IF_LINEAR, **_clear_cut(rng, 7, 7, draw.positive(rng, 0.2, 5), 1.1))
    yield _clear_cut(rng, 5, 3, 1000.0, 1500.0)
    # With so small a C and classes of one size, every α is at C and b has a wide range.
    X, y = draw.numbers(rng, 6, 3), rng.permutation([1.0, -1.0] * 3)
    yield dict(X=X, y=y, X_new=X[:4], kernel=functools.partial(cauchy, height=5.0), C=0.001)
    X, y = np.array([[1, 0, 2], [0, 3, 1]]), np.array([-1, 1])
    kernel = functools.partial(cauchy, height=2.0)
    yield named(
        "there are fewer examples than features",
        X=X,
        y=y,
        X_new=np.array([[1, 1, 1]]),
        kernel=kernel,
        C=5.0,
    )


def _clear_cut(rng: Rng, n: int, m: int, C: float, strength: float) -> dict:
    """A problem in which no solution within tolerance could free or bind a different α.

    `strength` is C times the kernel's height: near 1 some α reach C, and far above it none does.
    """
    kernel = functools.partial(cauchy, height=float(f"{strength / C:.2g}"))
    while True:
        X, y = draw.numbers(rng, n, 2, scale=2), draw.signs(rng, n)
        K = kernel(X, X)
        if np.linalg.cond(K) > 8:
            continue
        alpha, b = second_order_smo(K, y, C, 1e-8)
        free = _free(alpha, C)
        room = np.minimum(alpha, C - alpha) * K[0, 0]
        misses = abs(1 - y * (K @ (alpha * y) + b))
        some_at_C = np.any(alpha[~free] > C / 2)
        if (
            free.any()
            and some_at_C == (strength < 10)
            and np.all(np.where(free, room, misses) > 0.02)
        ):
            X_new = np.vstack([X[free][:1], draw.numbers(rng, m - 1, 2, scale=2)])
            return dict(X=X, y=y, X_new=X_new, kernel=kernel, C=C)


def _free(alpha: Array, C: float) -> Array:
    return ~np.logical_or(*on_bounds(alpha, C))


def view(result: Any, X_new: Array) -> dict[str, Any]:
    scores = shaped(result, (len(X_new),), "the result")
    return {"the scores": scores, "each score minus the first": scores - scores[0]}


def expect(X: Array, y: Array, X_new: Array, kernel: Kernel, C: float) -> dict[str, Any]:
    K, K_new = kernel(X, X), kernel(X_new, X)
    alpha, _ = second_order_smo(K, y, C, 1e-8)
    free, (low, high) = _free(alpha, C), allowed_bias(alpha, K, y, C)
    scores = K_new @ (alpha * y)
    # The free points' scores may each be a little off. They fix α and b, and so every other score.
    system = np.pad(K[np.ix_(free, free)], (0, 1), constant_values=1)
    system[-1, -1] = 0
    sway = (np.column_stack([K_new[:, free], np.ones(len(X_new))]) @ np.linalg.pinv(system))[:, :-1]
    rounding = 2e-6 * C * len(y) * abs(K_new).max() * (not free.all())
    play = rounding + _LEEWAY * np.maximum(1, abs(sway).sum(axis=1))
    steps, play_in_steps = scores - scores[0], rounding + _LEEWAY * abs(sway - sway[0]).sum(axis=1)
    return {
        "the scores": Between(scores + low - play, scores + high + play),
        "each score minus the first": Between(steps - play_in_steps, steps + play_in_steps),
    }


def case_names(X: Array, y: Array, X_new: Array, kernel: Kernel, C: float) -> Names:
    K = kernel(X, X)
    low, high = allowed_bias(second_order_smo(K, y, C, 1e-8)[0], K, y, C)
    return {
        **names_for_C(C),
        "the kernel is linear": np.allclose(K, X @ X.T),
        "the kernel is not linear": not np.allclose(K, X @ X.T),
        "only one b is right": high - low < 1e-6,
        "a range of b is right": high - low >= 1e-6,
        "X_new and X have different numbers of rows": len(X_new) != len(X),
    }


def watch(smo_calls: Calls, X: Array, y: Array, kernel: Kernel, C: float) -> Observation:
    for (K, labels, their_C, tol), _ in smo_calls:
        if np.shape(K) != (len(X), len(X)) or not np.allclose(K, kernel(X, X), 1e-3):
            return "wrong-gram-matrix", "`smo` is not given the kernel's matrix of X against X.", ""
        if not np.array_equal(np.ravel(labels), y):
            return "wrong-labels", "`smo` is not given the labels y as they are.", ""
        if not np.isclose(their_C, C) or tol > 1.1e-3:
            setting = "a tol of 1e-3" if np.isclose(their_C, C) else "this C"
            detail = f"smo was given C = {their_C:g} and tol = {tol:g}"
            return "wrong-settings", f"`smo` is not given {setting}.", detail
    return None


def observe(wrong: list[str], smo_calls: Calls, X_new: Array) -> Observation:
    if wrong == ["the scores"] and len(X_new) > 1:
        message = (
            "on this input every score is off by the same amount. Each should have the b that "
            "goes with α, added once."
        )
        return "wrong-bias", message, ""
    message = (
        "on this input `smo` gets the right matrix, C and tol, but a score is wrong. It should be "
        "the sum of αy times the kernel over the training points, plus b."
    )
    # One score cannot show whether b alone is wrong, so a later case is preferred.
    return ("wrong-scores" * (len(X_new) > 1), message, "") if smo_calls else None


exercise = Exercise(
    svm_scores,
    cases,
    points=0,
    watch=watch,
    observe=observe,
    survey=labels_for_scores,
    section="11: The whole algorithm",
    case_names=case_names,
    forbids=SOLVERS,
    view=view,
    expect=expect,
    hidden_rounds=2,
)
one_bias = exercise.on_cases("only one b is right", slack=0.01)
# With a large C, a linear SVM in place of the right one would take thousands of steps.
quick = exercise.on_cases(_QUICK_IF_LINEAR, slack=0.01)

_NEW, _WEIGHTS = "kernel(X_new, X[support])", "(alpha * y)[support]"

one_bias.mistake("bias-missing", "the scores leave out b.", {" + b": ""})
one_bias.mistake("bias-subtracted", "b enters the scores with the wrong sign.", {"+ b": "- b"})
one_bias.mistake(
    "labels-left-out",
    "the scores are built from α alone. Each α needs its label, once.",
    {_WEIGHTS: "alpha[support]"},
)
one_bias.mistake(
    "multipliers-left-out",
    "every training point has the same weight. α says how much each one counts.",
    {f"{_NEW} @ {_WEIGHTS}": "kernel(X_new, X) @ y"},
)
one_bias.mistake(
    "labels-for-scores",
    "these are predicted labels. The task asks for the scores, before their sign is taken.",
    {"return ": "return np.where(", " + b": " + b >= 0, 1, -1)"},
)
one_bias.mistake(
    "weights-in-input-space",
    "the new points are scored with w = Σ αᵢyᵢxᵢ, which is right only for the linear kernel. The "
    "real w lives in feature space, and only the kernel can reach it.",
    {_NEW: "X_new @ X[support].T"},
    "10: The kernel trick",
)
quick.mistake(
    "trained-without-the-kernel",
    "the SVM is trained on plain inner products, and scored with the kernel. Both need the kernel.",
    {"kernel(X, X)": "X @ X.T", "y, C,": "y, min(C, 10),"},
    "10: The kernel trick",
)
one_bias.mistake(
    "C-ignored",
    "the SVM is trained with C = 1. Use the C that is passed in.",
    {"y, C,": "y, 1.0,"},
)
one_bias.mistake(
    "points-at-C-left-out",
    "the scores leave out the points with α = C. They are support vectors too.",
    {"alpha > 0": "(alpha > 0) & (alpha < C * (1 - 1e-6))"},
)
exercise.mistake(
    "small-multipliers-dropped",
    "on a case with a small C, every new point gets the same score. Every α is tiny then, and "
    "each must still count.",
    {"alpha > 0": "alpha > 1e-3"},
    symptom=lambda X_new, C: (
        {"each score minus the first": np.zeros(len(X_new))} if C <= 0.001 else {}
    ),
)
exercise.mistake(
    "training-points-scored",
    "there are as many scores as training points. The task asks for those of X_new.",
    {"kernel(X_new,": "kernel(X,"},
    symptom={
        "X_new and X have different numbers of rows": lambda X, X_new: {
            "malformed": f"the result has shape {X.shape[:1]}, expected {X_new.shape[:1]}"
        }
    },
)
quick.mistake(
    "kernel-ignored",
    "this is a linear SVM, whatever `kernel` is. Both training and scoring need the kernel.",
    {"kernel(X, X)": "X @ X.T", "y, C,": "y, min(C, 10),", _NEW: "X_new @ X[support].T"},
    "10: The kernel trick",
)
one_bias.mistake(
    "bias-in-every-term",
    "b is added in every term of the sum. It belongs outside it, once.",
    {"+ b": "+ len(y) * b"},
)

exercise.right_answer("""
    alpha, b = smo(kernel(X, X), y, C, 0.001)
    alpha, scores = np.ravel(alpha), []
    for x in X_new:
        values = kernel(X, np.array([x]))
        scores.append(np.ravel(b)[0] + sum(alpha[i] * y[i] * values[i, 0] for i in range(len(y))))
    return scores
""")
exercise.right_answer("""
    everything = kernel(np.vstack([X, X_new]), X)
    alpha, b = smo(everything[: len(X)], y, C, 1e-5)
    return np.float32(everything[len(X) :] @ (np.ravel(alpha) * y) + b)[:, None]
""")
