"""Lab 1's formulas, with the slips that students make in them."""

from typing import Any

import numpy as np

from autograder.exercise import Array
from course.checking.causes.terms import Pick, Terms
from solutions import slips


def perceptron_epoch(pick: Pick, w: Array, b: float, X: Array, y: Array, lr: float) -> Terms:
    error = pick(
        lambda f, t: t * (t * f <= 0),
        (
            "tie-not-a-mistake: a score of exactly 0 is not counted as a mistake.",
            lambda f, t: t * (t * f < 0),
        ),
        (
            "tie-counts-as-positive: a score of exactly 0 counts as right for y = +1.",
            lambda f, t: t * ((f >= 0) != (t > 0)),
        ),
        (
            "tie-counts-as-negative: a score of exactly 0 counts as right for y = −1.",
            lambda f, t: t * ((f > 0) != (t > 0)),
        ),
        (
            "error-times-input: the step uses y − ŷ, which is twice y on a mistake.",
            lambda f, t: t - np.sign(f),
        ),
        (_ZERO_ONE, lambda f, t: t - (f >= 0)),
        (_ZERO_ONE, lambda f, t: t - (f > 0)),
        (_ZERO_ONE, lambda f, t: t * (t != (f >= 0))),
        (_ZERO_ONE, lambda f, t: t * (t != (f > 0))),
        ("error-of-the-score: the step uses y − f, and not the label alone.", lambda f, t: t - f),
        (
            "margin-of-one: a row that is right, but near the boundary, counts as a mistake.",
            lambda f, t: t * (t * f < 1),
        ),
        (
            "sigmoid-for-sign: the step uses y − σ(f). The perceptron has no sigmoid.",
            lambda f, t: t - slips.sigmoid(f),
        ),
        ("label-missing-from-step: the steps lack the factor y.", lambda f, t: 1 * (t * f <= 0)),
        (
            "label-missing-from-test: a negative score gives a step, whatever the label is.",
            lambda f, t: t * (f < 0),
        ),
        ("updates-on-every-row: every row moves the weights, right or wrong.", lambda f, t: t),
        (
            "updates-on-right-rows: the rows that are right move the weights.",
            lambda f, t: t * (t * f > 0),
        ),
    )
    rate = pick(
        lr,
        (
            "step-doubled: each step is twice too long. It should use y, and not 2y (or y − ŷ).",
            2 * lr,
        ),
        ("rate-ignored: a step ignores `lr`, which should scale both steps.", 1),
        ("update-backwards: each step has the wrong sign.", -lr),
        ("steps-divided-by-n: each step is divided by the number of rows.", lr / len(X)),
    )
    return _epoch(pick, w, b, X, y, error, rate)


_ZERO_ONE = "zero-one-prediction: the prediction is 0 or 1, but the labels are −1 and +1."


def delta_rule_epoch(pick: Pick, w: Array, b: float, X: Array, t: Array, lr: float) -> Terms:
    rate = pick(
        lr,
        ("steps-uphill: each step has the wrong sign.", -lr),
        ("rate-ignored: a step ignores `lr`, which should scale both steps.", 1),
        ("step-doubled: each step is twice too long.", 2 * lr),
        ("steps-divided-by-n: each step is divided by the number of rows.", lr / len(X)),
    )
    error = pick(
        lambda f, each: -_error(pick, f, each) * slips.slope(pick, f),
        (
            "linear-unit: δ has neither σ nor σ′ in it, as if the unit were linear.",
            lambda f, each: each - f,
        ),
    )
    return _epoch(pick, w, b, X, t, error, rate)


def _epoch(pick: Pick, w: Array, b: float, X: Array, y: Array, error: Any, rate: float) -> Terms:
    bias_rate = pick(
        rate,
        ("bias-not-updated: b never steps with w, and it should.", 0),
        ("bias-moves-backwards: the step in b has the wrong sign, as for a threshold.", -rate),
        ("bias-without-rate: the step in b ignores `lr`.", 1),
    )
    rate *= pick(1, ("weights-move-backwards: the step in w has the wrong sign.", -1))
    is_latest = pick(
        True, ("one-batch-step: every row is judged with the starting weights.", False)
    )
    start = w, b
    for x, label in zip(X, y):
        used = (w, b) if is_latest else start
        step = error(slips.score(pick, used[0] @ x, used[1]), label)
        w, b = w + rate * step * x, b + bias_rate * step
    return [{"w": w}, {"b": b}]


def _error(pick: Pick, f: Array, t: Array) -> Array:
    return pick(
        slips.sigmoid(f) - t,
        ("error-of-the-score: the target is compared with the score, and not with σ of it.", f - t),
        ("step-for-sigmoid: the output is rounded to 0 or 1.", (f > 0) - t),
        ("mirrored-sigmoid: the output is σ(−f), and it should be σ(f).", slips.sigmoid(-f) - t),
    )


def squared_error(pick: Pick, w: Array, b: float, X: Array, t: Array) -> Terms:
    errors = _error(pick, slips.score(pick, X @ w, b), t)
    total = pick(
        errors @ errors,
        ("square-of-the-sum: the errors are added before they are squared.", errors.sum() ** 2),
        ("errors-not-squared: the errors are not squared.", -errors.sum()),
        ("absolute-errors: the errors' sizes are added, and not their squares.", abs(errors).sum()),
        (
            "norm-not-squared: the length of the error vector is not squared.",
            np.linalg.norm(errors),
        ),
    )
    return [{"the loss": total / 2}]


def squared_error_gradient(pick: Pick, w: Array, b: float, X: Array, t: Array) -> Terms:
    f = slips.score(pick, X @ w, b)
    delta = _error(pick, f, t) * slips.slope(pick, f)
    return [{"dw": _by_inputs(pick, delta, X, w)}, {"db": slips.over_rows(pick, delta)}]


def _by_inputs(pick: Pick, delta: Array, X: Array, w: Array) -> Array:
    inputs = pick(
        X,
        ("input-missing: in dw, an example's term is not multiplied by its x.", np.ones(X.shape)),
        (
            "dw-summed-over-features: dw is summed over the features too. Each weight has its "
            "own entry.",
            X.sum(axis=1)[:, None] + 0 * X,
        ),
        (
            "weights-for-inputs: in dw, an example's term is multiplied by w, and not by x.",
            w + 0 * X,
        ),
    )
    return slips.over_rows(pick, delta[:, None] * inputs)


def logistic_gradient(pick: Pick, w: Array, b: float, X: Array, y: Array, lam: float) -> Terms:
    f = slips.score(pick, X @ w, b)
    delta = pick(
        -y * slips.sigmoid(-y * f),
        (
            "zero-one-formula: each term is σ(f) − y. That formula is for labels 0 and 1, and "
            "ours are ±1.",
            slips.sigmoid(f) - y,
        ),
        (
            "zero-one-formula: each term is σ(yf) − y, which mixes the formulas for 0/1 and ±1 "
            "labels.",
            slips.sigmoid(y * f) - y,
        ),
        (
            "sigmoid-of-wrong-sign: the sigmoid's argument has the wrong sign.",
            -y * slips.sigmoid(y * f),
        ),
        (
            "summed-inside-the-sigmoid: y f is added up before the sigmoid. Each example has "
            "its own.",
            -y * slips.sigmoid(-y @ f),
        ),
        (
            "label-missing: the factor y in front of the sigmoid is missing, or is there twice.",
            -slips.sigmoid(-y * f),
        ),
        ("label-missing-inside: the sigmoid's argument lacks the label.", -y * slips.sigmoid(-f)),
        ("label-missing-inside: the sigmoid's argument lacks the label.", -y * slips.sigmoid(f)),
        (
            "extra-derivative: there is an extra factor σ′.",
            -y * slips.sigmoid(f) * slips.sigmoid(-f),
        ),
        (
            "extra-derivative: there is an extra factor σ′.",
            (slips.sigmoid(f) - y) * slips.sigmoid(f) * slips.sigmoid(-f),
        ),
        (
            "denominator-missing: each term has exp(−y f) without its denominator.",
            -y * np.exp(-y * f),
        ),
    )
    penalty = pick(
        lam * w,
        ("penalty-without-lam: the penalty's gradient lacks λ.", w),
        ("penalty-without-w: the penalty's gradient lacks w.", lam + 0 * w),
        (
            "penalty-not-differentiated: dw holds the squares of w, and not their derivative.",
            lam * w**2,
        ),
        (
            "penalty-not-differentiated: dw holds ‖w‖², and not its derivative.",
            lam * (w @ w) + 0 * w,
        ),
        (
            "penalty-of-l1: the penalty's gradient has sign(w) in place of w.",
            lam * np.sign(w),
        ),
        (
            "penalty-skips-first: the first weight has no penalty. Here b is apart from w.",
            lam * np.r_[0, w[1:]],
        ),
    )
    on_bias = pick(
        0, ("bias-penalised: db has a term for the penalty, which holds only w.", lam * b)
    )
    return [
        {
            "the sum over the examples in dw": _by_inputs(pick, delta, X, w),
            "the penalty's gradient": penalty,
        },
        {"db": slips.over_rows(pick, delta) + on_bias},
    ]
