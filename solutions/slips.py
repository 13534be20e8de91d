"""What several labs share: pieces of formulas with the slips made in them, surveys and advice."""

from typing import Any

import numpy as np

from autograder.exercise import Array, Faults, Runs
from course.checking.causes.terms import Pick
from course.checking.suite import SHUFFLED, UNEXPLAINED

IN_ORDER = {SHUFFLED: "This task takes the rows in the order given."}


def to_print(values: str) -> dict[str, str]:
    """Advice for an answer whose fault is not found: the values that lead to the result."""
    return {UNEXPLAINED: f"Work this input by hand, and print {values}."}


def labels_for_scores(runs: Runs) -> Faults:
    """A survey for an answer that should give scores."""
    # A result of the wrong shape is no evidence, but the message must be true of it too.
    giving = [run for run in runs if np.any(run.result)]
    telling = [run for run in runs.judged() if run in giving]
    if len(telling) > 3 and all(np.isin(run.result, [-1, 0, 1]).all() for run in giving):
        message = (
            "on the check's cases every value that it gives is −1, 0 or 1. The task asks for the "
            "scores themselves, and not for class labels or signs."
        )
        yield "labels-for-scores", message, telling


def sigmoid(z: Any) -> Any:
    """In NumPy, because every grading command imports this file and SciPy is slow to load."""
    return np.exp(-np.logaddexp(0, -z))


def score(pick: Pick, product: Array, b: Any) -> Array:
    return product + pick(
        b,
        ("bias-missing: the score leaves out b.", 0),
        ("bias-subtracted: b is subtracted, and our score adds it.", -b),
    )


def margin(pick: Pick, product: Array, b: float, y: Array) -> Array:
    f = score(pick, product, b)
    return pick(
        y * f,
        ("label-missing: the score f stands where y f belongs.", f),
        ("label-misses-bias: the label does not multiply b.", y * product + f - product),
        (
            "bias-outside: neither the label nor the minus sign applies to b.",
            y * product - f + product,
        ),
        ("margin-negated: y f comes in with the wrong sign.", -y * f),
        (
            "prediction-for-score: the sign of the score stands where the score belongs.",
            y * np.sign(f),
        ),
    )


def hinge(pick: Pick, margins: Array) -> Array:
    short, slack = 1 - margins, np.maximum(0, 1 - margins)
    return pick(
        slack.sum(),
        ("slack-is-constant: the slack is a constant, whatever the scores are.", 1),
        ("slack-goes-negative: the slack does not stop at 0.", short.sum()),
        (
            "clipped-after-the-sum: the total stops at 0, where each slack should.",
            max(0, short.sum()),
        ),
        ("largest-slack-only: only the largest 1 − y f counts.", short.max()),
        ("largest-slack-only: only the largest 1 − y f counts.", slack.max()),
        ("last-example-only: only the last example's slack counts.", slack[-1]),
        ("first-example-only: only the first example's slack counts.", slack[0]),
        (
            "hinge-at-zero: slack starts at y f = 0, and it should start at 1.",
            np.maximum(0, -margins).sum(),
        ),
        ("hinge-reversed: the points with y f above 1 get the slack.", np.maximum(0, -short).sum()),
        ("min-for-max: the slack is the smaller of 0 and 1 − y f.", np.minimum(0, short).sum()),
        (
            "one-hinge-for-all: y f is added up first, and one hinge serves the whole set.",
            max(0, 1 - margins.sum()),
        ),
        ("hinge-squared: the slacks are squared.", slack @ slack),
        ("absolute-slack: a point with y f above 1 has slack too.", abs(short).sum()),
        ("violators-counted: margin violations are counted, and not measured.", np.sum(short > 0)),
        (
            "mistakes-counted: wrong predictions are counted, in place of the hinge.",
            np.sum(margins < 0),
        ),
        (
            "right-ones-counted: right predictions are counted, in place of the hinge.",
            np.sum(margins >= 0),
        ),
        ("only-mistakes-counted: only misclassified points have slack.", slack[margins < 0].sum()),
    )


def signed(pick: Pick, alpha: Array, y: Array) -> Array:
    """The coefficients of a score."""
    return pick(
        alpha * y,
        ("labels-left-out: the sum over the training points has α without its label.", alpha),
        ("multipliers-left-out: the sum over the training points leaves out α.", y * 1.0),
    )


def slope(pick: Pick, z: Array, where: str = "") -> Array:
    """σ′(z). `where` is such as " at the output"."""
    a = sigmoid(z)
    return pick(
        a * (1 - a),
        (
            f"divided-by-derivative: σ′ divides{where}, as in the derivative of cross-entropy. "
            "With squared error it multiplies.",
            1 / (a * (1 - a)),
        ),
        (f"derivative-missing: the factor σ′ is missing{where}.", np.ones_like(a)),
        (
            f"sigmoid-applied-twice: σ′ is taken of the activation{where}, so σ is applied twice.",
            sigmoid(a) * sigmoid(-a),
        ),
        (
            f"derivative-formula-on-score: σ′ is z(1 − z){where}. That formula needs the "
            "activation, and not the pre-activation.",
            z * (1 - z),
        ),
        (
            f"activation-for-derivative: the activation stands in place of σ′{where}, which "
            "lacks its factor 1 − A.",
            a,
        ),
        (f"sigmoid-for-derivative: σ of the activation stands in place of σ′{where}.", sigmoid(a)),
        (f"derivative-loses-a-factor: σ′ is only 1 − A{where}, and lacks its factor A.", 1 - a),
        (f"derivative-of-tanh: σ′ is 1 − A²{where}, which is the derivative of tanh.", 1 - a**2),
        (
            f"derivative-of-bipolar: σ′ is (1 − A²)/2{where}. That is for a sigmoid from −1 to 1.",
            (1 - a**2) / 2,
        ),
        (f"derivative-with-plus: σ′ has 1 + A{where}, in place of 1 − A.", a * (1 + a)),
        (f"derivative-mixes-z: σ′ has 1 − z{where}, in place of 1 − A.", a * (1 - z)),
    )


def over_rows(pick: Pick, rows: Array) -> Array:
    """The sum of the examples' contributions."""
    return pick(
        rows.sum(axis=0),
        ("last-example-only: only the last example counts. Their contributions add.", rows[-1]),
        ("first-example-only: only the first example counts. Their contributions add.", rows[0]),
    )
