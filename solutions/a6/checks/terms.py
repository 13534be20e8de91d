"""Lab 6's formulas, with the slips that students make in them."""

from typing import Any

import numpy as np

from autograder.exercise import Array
from course.checking.causes.terms import Pick, Terms


def standardize(pick: Pick, X_train: Array, X_test: Array) -> Terms:
    if not np.ptp(X_train, axis=0).all():
        return []
    both = np.vstack([X_train, X_test])
    train = pick(X_train, ("test-set-leaks: the statistics come from both sets together.", both))
    test = pick(
        train, ("test-scaled-by-itself: the test set is scaled by its own statistics.", X_test)
    )
    axis = pick(
        0,
        ("rows-for-columns: the statistics are of each row, and not of each column.", 1),
        ("one-scale-for-all: one mean and one scale serve the whole matrix.", None),
    )

    def scaled(X: Array, source: Array) -> Array:
        along: dict[str, Any] = dict(axis=axis, keepdims=True)
        centre = pick(
            source.mean(**along),
            ("not-centred: the training set's mean is not subtracted.", 0),
            ("minimum-for-mean: the minimum is subtracted, and not the mean.", source.min(**along)),
        )
        deviation = source.std(**along)
        count = source.size / deviation.size
        summed = "sum-for-mean: the sum of squares is not divided by n."
        deviation *= pick(1, (summed, np.sqrt(count)))
        added = "epsilon-added: a small constant is added to the standard deviation."
        deviation += pick(0, *((added, 10.0**-power) for power in range(5, 9)))
        return (X - centre) / pick(
            deviation,
            (
                "sample-deviation: the standard deviation has n − 1 in the denominator, and not n.",
                deviation / np.sqrt(1 - 1 / count),
            ),
            (
                "variance-for-deviation: it divides by the variance, and not by its square root.",
                deviation**2,
            ),
            (
                "range-for-deviation: it divides by the range, and not by the standard deviation.",
                np.ptp(source, **along),
            ),
            (
                "maximum-for-deviation: it divides by the maximum, and not by the standard "
                "deviation.",
                source.max(**along),
            ),
            ("not-scaled: it does not divide by the training set's standard deviation.", 1),
        )

    return [{"the training set": scaled(X_train, train)}, {"the test set": scaled(X_test, test)}]


def cross_validate(pick: Pick, fit_predict: Any, X: Array, y: Array, folds: list[Any]) -> Terms:
    # With more slips than these, a build no longer tries them three at a time.
    is_hit = pick(
        np.equal,
        (
            "error-for-accuracy: it counts the wrong predictions, and not the right ones.",
            np.not_equal,
        ),
        (
            "squared-error: this is a squared error, and the task asks for the share that is "
            "right.",
            lambda a, b: (a - b) ** 2,
        ),
        (
            "signs-compared: only the sign of a prediction is used, and labels may be any "
            "integers.",
            lambda a, b: np.sign(a) == b,
        ),
        (
            "absolute-error: this is the size of the error, and the task asks for the share "
            "that is right.",
            lambda a, b: abs(a - b),
        ),
        (
            "column-against-row: every prediction is compared with every label, and it needs "
            "only its own.",
            lambda a, b: np.mean(a[:, None] == b, axis=1),
        ),
    )
    hits = [is_hit(fit_predict(X[a], y[a], X[b]), y[b]) for a, b in folds]
    sizes, counts = np.array([[len(each), each.sum()] for each in hits]).T
    counts = pick(
        counts,
        (
            "count-not-reset: a fold's count starts from the last fold's, and not from 0.",
            counts.cumsum(),
        ),
    )
    one_size = "one-size-for-all: every fold's count is divided by one size, and not by its own."
    shares = counts / pick(
        sizes,
        ("counts-for-shares: a fold's count is not divided by the fold's size.", 1),
        ("pooled-accuracy: the folds are pooled, so a larger fold counts for more.", sizes.mean()),
        (
            "divided-by-training-size: a fold's count is divided by the size of its training set.",
            np.array([len(a) for a, _ in folds]),
        ),
        ("pooled-over-every-row: the total count is divided by len(X).", len(y) / len(folds)),
        ("count-for-share: this is a count over all the folds, and not a share.", 1 / len(folds)),
        (one_size, sizes[0]),
        (one_size, sizes[-1]),
        (one_size, len(y) // len(folds)),
    )
    total = pick(
        shares.sum(),
        *(("last-fold-only: only the last fold counts.", shares[-1] * k) for k in (1, len(folds))),
        (
            "median-for-mean: this is the median of the folds, and the task asks for their mean.",
            len(folds) * np.median(shares),
        ),
        ("first-fold-only: only the first fold counts.", shares[0] * len(folds)),
    )
    fixed = (
        "fixed-number-of-folds: the total is divided by a fixed number, and not by the number "
        "of folds."
    )
    count = pick(
        len(folds),
        (
            "wrong-number-of-folds: the total is divided by one less than the number of folds.",
            max(1, len(folds) - 1),
        ),
        (
            "wrong-number-of-folds: the total is divided by one more than the number of folds.",
            len(folds) + 1,
        ),
        ("sum-over-folds: the total is not divided by the number of folds.", 1),
        ("rows-for-folds: the total is divided by len(X), and not by the number of folds.", len(y)),
        *((fixed, k) for k in (2, 3, 4, 5, 10)),
    )
    unit = pick(1, ("percentage: this is a percentage, and not a share from 0 to 1.", 100))
    return [{"the result": unit * total / count}]


def typical_gamma(pick: Pick, X: Array) -> Terms:
    squares = np.sum((X[:, None] - X) ** 2, axis=2)
    spread = pick(
        squares.mean(),
        (
            "variance-of-all-entries: it takes one variance of all the entries, and each column "
            "has its own.",
            2 * X.var(),
        ),
        (
            "variance-of-all-entries: it takes one variance of all the entries, and each column "
            "has its own.",
            2 * X.shape[1] * X.var(),
        ),
        (
            "deviations-for-variances: it adds standard deviations, and not variances.",
            2 * X.std(axis=0).sum(),
        ),
        (
            "different-rows-only: it leaves out the pairs of a row with itself, or divides by n "
            "− 1.",
            squares.mean() / (1 - 1 / len(X)),
        ),
        (
            "distance-not-squared: it averages the distances, and not their squares.",
            np.sqrt(squares).mean(),
        ),
        (
            "squared-after-the-mean: it squares the mean distance. Square each distance first.",
            np.sqrt(squares).mean() ** 2,
        ),
        ("median-for-mean: it takes a median, and the task asks for the mean.", np.median(squares)),
        (
            "median-for-mean: it takes a median, and the task asks for the mean.",
            np.median(squares[squares > 0]),
        ),
    )
    spread /= pick(
        1,
        (
            "mean-over-columns: it averages over the columns, and a squared distance adds them.",
            X.shape[1],
        ),
        ("one-division-missing: the total over the n² pairs is divided only by n.", 1 / len(X)),
        ("sum-for-mean: it takes a sum over the n² pairs, and not their mean.", len(X) ** -2),
    )
    return [
        {
            "γ": pick(
                1 / spread,
                ("distance-returned: it returns the spread, and γ is 1 over that.", spread),
            )
        }
    ]
