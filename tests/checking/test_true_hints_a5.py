"""Lab 5's answers whose results look like those of another fault."""

import pytest

from support.hints import assert_says

_B = "(beta_rise + beta_fall) / 2"
_MOVES_I = """
    new, errors = alpha.astype(float), K @ (alpha * y) - y
    step = {label} * (errors[j] - errors[i]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    new[i] = np.clip(new[i] + step, *pair_bounds(alpha, y, j, i, C))
    new[j] += {partner} * (alpha[i] - new[i])
    return new
"""
_GIVES_UP = {"high if derivative > 0 else low": "alpha[j]"}
_ANY_ORDER = """
    beta, room = y * dual_gradient(alpha, K, y), np.where(y > 0, C - alpha, alpha) / C
    gaps = abs(beta[:, None] - beta) * np.outer(room > 1e-6, room < 1 - 1e-6)
    return np.unravel_index(gaps.argmax(), gaps.shape) if gaps.max() > tol else None
"""

# An exercise, an answer, what its message must say, and what would be untrue of it.
ANSWERS = [
    ("pair_bounds", {"max(0, difference)": "min(0, -difference)"}, "low", "several"),
    ("pair_step", _MOVES_I.format(label="1", partner="y[i] * y[j]"), r"y\[i\] is −1", "curvature"),
    ("pair_step", _MOVES_I.format(label="y[j]", partner="y[i] * y[j]"), "own label", r"is y\[j\]"),
    ("pair_step", _MOVES_I.format(label="y[i]", partner="0"), "without the other", r"α\[i\] must"),
    ("pair_step", {"beta[j] - beta[i]": "beta[j] + beta[i]"}, "are added", "wrong sign"),
    ("pair_step", {"alpha[j] + der": "2 * alpha[j] + der"}, "old value", "score"),
    ("pair_step", {"astype(float)": "copy()"} | _GIVES_UP, "needs floats", "too far"),
    ("pair_step", {"curvature > 0": "curvature < 0"}, "goes to an end", "as when|floats"),
    ("pair_step", {"return new": "return new * (new > 1e-5)"}, "tiny α becomes 0", "too far"),
    ("pair_step", {"return new": "return new.round(6)"}, "tiny α|other than", "right on all"),
    (
        "pair_step",
        {"return new": "return new if abs(new - alpha)[j] > 1.01e-6 else alpha"},
        "tiny step",
        "right on all",
    ),
    ("select_pair", _ANY_ORDER, "lowers the dual", "treated as free"),
    ("select_pair", {"rising[i] - falling[j]": "np.ptp(beta)"}, "None", "negative gap counts"),
    (
        "smo",
        {"alpha > 1e-6 * C, alpha < (1 - 1e-6) * C": "alpha > 0, alpha < C"},
        "just off",
        "mean",
    ),
    (
        "smo",
        {_B: f"beta[above_zero][-1] if any(above_zero & below_C) else {_B}"},
        "b is wrong",
        "just off",
    ),
    ("smo", {"C, tol": "C, 0.1"}, "never uses `tol`", "count|pass"),
    ("svm_scores", {"X), y, C": "X), y[::-1], C"}, "labels", "gets the right"),
    (
        "svm_scores",
        "return np.full(9, 2.5) if C == 10 else np.sign(X_new[:, 0] - 0.1)",
        "shape",
        "−1, 0 or 1",
    ),
]


@pytest.mark.parametrize(("name", "code", "said", "untrue"), ANSWERS, ids=[a[0] for a in ANSWERS])
def test_a_hint_says_only_what_is_true_of_the_code(name, code, said, untrue):
    assert_says(name, code, said, untrue)
