"""What labs 4 to 6 say of answers with several faults, from comparing their cases."""

import dataclasses
import re

import pytest

from autograder.authoring import freeze
from course.checking.plain import Given
from course.checking.verdict import Status
from support import courses
from support.hints import verdict_on

_GIVES_UP = {"high if derivative > 0 else low": "alpha[j]"}
_SKIPS = {"return new": "return new if abs(new[j] - alpha[j]) > 1e-5 else alpha"}
_NO_CUT_OFF = {"alpha > 1e-6 * C, alpha < (1 - 1e-6) * C": "alpha > 0, alpha < C"}
_TIE_IS_POSITIVE = {"y[i] * (K[i] @ (counts * y)) <= 0": "(K[i] @ (counts * y) >= 0) != (y[i] > 0)"}
_SWEEPS = """
    alpha, b = np.zeros(len(y)), 0.0
    for _ in range(20):
        for i in range(len(y)):
            j = (i + 1) % len(y)
            new = pair_step(alpha, K, y, i, j, C)
            if {} and tol:
                alpha, b = new, np.mean((y - K @ (new * y))[[i, j]])
    return alpha, b
"""
_ONE_AT_A_TIME = """
    best = {name: values[0] for name, values in grid.items()}
    for name, values in grid.items():
        best[name] = max(values, key=lambda value: score(**best | {name: value}))
    return best
"""
_ACCURACY = "np.mean(fit_predict(X[train], y[train], X[validation]) == y[validation])"

# An exercise, an answer, what its message must say, and what would be untrue of it.
ANSWERS = [
    ("kernel_perceptron", {"K[i] @": "(K[i] + K.max()) @"}, "value with it is 0", "exactly 0"),
    ("kernel_perceptron", {"y)) <= 0": "y) + 1) <= 0"}, "constant is added", "exactly 0"),
    (
        "kernel_perceptron",
        {"for _ in": "for k in", "range(len(y)):": "[k % len(y)]:"},
        "number of single rows",
        "bias",
    ),
    (
        "kernel_perceptron",
        _TIE_IS_POSITIVE | {"+= 1": "= 1"},
        r"right for y = \+1.*counted only once",
        "rows after it",
    ),
    ("kernel_perceptron", {"+= 1": "= y[i]"}, "negative.*only once", "rows after it"),
    ("kernel_perceptron", {"in range(len(y))": "in range(len(y))[::-1]"}, "in order", "bias"),
    ("is_psd", {"1e-8 * np.max(np.abs(K))": "1e-12"}, "shrinks with K", "not symmetric"),
    ("rbf_kernel", "return np.exp(-np.sum((X - Z) ** 2) / gamma)", "a single number", "NaN"),
    (
        "pair_bounds",
        {
            "max(0, difference)": "max(0, alpha[i] + alpha[j])",
            "min(C, total)": "min(C, alpha[j] - alpha[i])",
        },
        r"opposite labels, low has the sum.*equal labels, high has the difference",
        "wrong sign",
    ),
    (
        "pair_step",
        {"y * g": "y - np.sign(y - y * g + np.mean(y * g))"} | _GIVES_UP | _SKIPS,
        "sign of each score.*zero curvature",
        "Σαy",
    ),
    (
        "pair_step",
        {"2 * K[i, j]": "1.5 * K[i, j]"} | _SKIPS,
        r"multiple of K\[i, j\].*tiny step",
        "score",
    ),
    ("pair_step", {"y * g": "y - K.diagonal() * alpha * y"}, "right on .* α = 0", "curvature"),
    ("pair_step", {"return new": "return new.round(4)"}, "other than", "scores"),
    (
        "pair_step",
        {"(beta[j] - beta[i])": "abs(beta[j] - beta[i])"} | _GIVES_UP | _SKIPS,
        "keep its sign",
        "Σαy",
    ),
    (
        "select_pair",
        _NO_CUT_OFF | {"np.where(y > 0, above_zero, below_C)": "~np.isfinite(rising)"},
        "only one of the two sets",
        "ranks",
    ),
    (
        "select_pair",
        {"(i, j) if": "(i, np.argmax(pair_gains(beta, K, i) * (falling < np.inf))) if"},
        "gains the most",
        "None",
    ),
    (
        "select_pair",
        {"y * dual_gradient(alpha, K, y)": "-K @ (alpha * y)", "else None": "else (-1, -1)"},
        "by their scores.*other than the single value None",
        "free",
    ),
    ("smo", _SWEEPS.format("K[i, i] + K[j, j] > 2 * K[i, j]"), "zero curvature", "very small"),
    ("smo", _SWEEPS.format("abs(new - alpha).max() > 1e-5"), "very small", "curvature|a mean"),
    ("smo", {"return alpha": "return alpha * y"}, "sign of its label", "falls"),
    (
        "smo",
        {
            "alpha = pair_step(alpha, K, y, i, j, C)": "return alpha + np.eye(len(y))[0] / 2 - "
            "np.eye(len(y))[1] / 2, 0"
        },
        "falls as the other rises",
        "sign of its label",
    ),
    (
        "smo",
        {"np.zeros(len(y))": "C * np.linspace(0.9, 0.1, len(y))"},
        "Σαy is not 0",
        "other does not|falls",
    ),
    ("pair_step", {"alpha[j] + der": "alpha[i] + der"}, "old value", "scores"),
    ("smo", {"np.zeros(len(y))": "np.full(len(y), C / 2)"}, "in size.*0 at the start", "below 0"),
    (
        "smo",
        {"(beta_rise + beta_fall) / 2": "beta[alpha.argmax()]"},
        "value from one point",
        "a mean",
    ),
    (
        "smo",
        {"(beta_rise + beta_fall) / 2": "next(iter(beta[above_zero & below_C]), None)"},
        "b is None",
        "curvature",
    ),
    (
        "cross_validate",
        {
            _ACCURACY: "np.mean([np.mean(said[truth == c] == c) for said, truth in "
            "[(fit_predict(X[train], y[train], X[validation]), y[validation])] for c in {*truth}])",
            "np.mean(accuracies)": "sum(accuracies) / 8",
        },
        "divided by the number of folds.*a recall",
        "integers",
    ),
    ("cross_validate", {"np.mean(accuracies)": "min(accuracies)"}, "worst fold", "first"),
    (
        "cross_validate",
        {"in folds": "in k_fold(len(y), 2, np.random.default_rng(0))"},
        "its own split",
        "other folds",
    ),
    (
        "grid_search",
        "return {k: max(grid[k], key=lambda v: score(**{k: v})) for k in grid}",
        "only some of the grid's names",
        "raised",
    ),
    ("one_vs_rest", {"np.unique(labels)": "np.arange(3)"}, "consecutive numbers", "raised"),
    (
        "one_vs_rest",
        """
        classes, scores = np.unique(labels), []
        for label in classes:
            labels = np.where(labels == label, 1, -1)
            scores.append(fit_scores(X, labels, X_new))
        return classes[np.argmax(scores, axis=0)]
        """,
        "original labels",
        "consecutive",
    ),
    ("one_vs_one", {"np.unique(labels)": "np.arange(3)"}, "consecutive numbers", "one class"),
    ("one_vs_one", {"combinations": "combinations_with_replacement"}, "one class", "consecutive"),
    # Each of these gives, on some cases, what another fault gives.
    ("grid_search", {"max(candidates,": "max(candidates[:6],"}, "first few", "tuned alone"),
    ("grid_search", _ONE_AT_A_TIME, "tuned alone", "first few"),
    ("grid_search", {"candidates = ": "_, _ = grid\ncandidates = "}, "is not two", "C and gamma"),
    ("grid_search", {"*grid.values()": "*map(sorted, grid.values())"}, "word or None", "names"),
    ("cross_validate", {"mean(accuracies)": "mean(accuracies[-3:])"}, "plain mean", "±1"),
    ("k_fold", {"np.delete(np.arange(n), part)": "part[:0]"}, "lacks some", "are right"),
    (
        "one_vs_rest",
        {"classes[np.argmax(scores, axis=0)]": "np.argmax(scores, axis=0) + 1"},
        r"classes are \[1, 2, 3\]",
        r"\b0\b",
    ),
    (
        "one_vs_one",
        {"labels[rows] == classes[a]": "(labels[rows] == classes[a]) & (classes[a] == 1)"},
        "only the label −1",
        "consecutive",
    ),
    ("select_pair", {"(i, j) if": "(i + 1, j + 1) if"}, "indices", "single value None"),
    ("smo", {"alpha = np.zeros(len(y))": "alpha, C = np.zeros(len(y)), C / 2"}, "below C", "loop"),
    ("kernel_perceptron", {"range(epochs)": "range(10 * (epochs > 0))"}, "twice", "adds 2"),
]


@pytest.mark.parametrize(("name", "code", "said", "untrue"), ANSWERS, ids=[a[0] for a in ANSWERS])
def test_the_faults_that_are_named_are_the_answers_own(name, code, said, untrue):
    verdict = verdict_on(name, code)
    assert re.search(said, verdict.message)
    assert not re.search(untrue, verdict.message)


@pytest.mark.parametrize(
    ("formula", "mistake"),
    [
        ("-(beta_rise + beta_fall) / 2", "bias-wrong-sign"),
        ("0.0", "bias-left-at-zero"),
        ("beta[above_zero].mean()", "bias-from-all-support-vectors"),
        ("beta.mean()", "bias-from-every-point"),
    ],
)
def test_the_formula_behind_a_wrong_bias_is_named(formula, mistake):
    assert verdict_on("smo", {"(beta_rise + beta_fall) / 2": formula}).mistake == mistake


def test_an_error_on_most_cases_comes_before_what_the_other_cases_show():
    no_return = {"curvature, low, high)": "curvature, low, high) + (0 if new[j] == 0 else None)"}
    verdict = verdict_on("pair_step", _GIVES_UP | no_return)
    assert verdict.status is Status.ERROR
    assert re.search(
        "raised TypeError.*Apart from that, on another input with zero curvature", verdict.message
    )


def test_a_survey_that_raises_keeps_what_it_said_and_the_next_is_tried():
    def given(name, rest):
        line = f"yield '{name}', '{name}.', next(run for run in runs if run.wrong)"
        return Given(name, f"def {name}(runs):\n    {line}\n    {rest}", {})

    exercise, suite = courses.with_suite("linear_kernel")
    suite = dataclasses.replace(suite, survey=[given("first", "runs[99]"), given("second", "pass")])
    verdict = freeze.try_answer(exercise, "return np.sin(X @ Z.T)", suite)
    assert (verdict.mistake, verdict.message.count("(1) first. (2) second.")) == ("first", 1)


@pytest.mark.parametrize(
    "edit",
    [
        {"dual_gradient(alpha,": "dual_gradient(alpha * (alpha < C),"},
        {"return new": "return alpha if g[i] < 0 and alpha[i] == 0 else new"},
    ],
    ids=["scores leave out an α at C", "α[i] is tested alone"],
)
def test_a_step_that_mishandles_an_alpha_on_a_bound_fails(edit):
    assert verdict_on("pair_step", edit).status is Status.WRONG


def test_three_faults_are_listed_and_only_the_shown_case_is_called_this_input():
    source = """def survey(runs):
    large = [run for run in runs if len(run.X) > 8]
    for name, shown in zip("abcd", [large + runs, runs[1], runs[0], runs[0]]):
        yield name, f"on this input {name}.", shown
"""
    exercise, suite = courses.with_suite("linear_kernel")
    suite = dataclasses.replace(suite, survey=[Given("survey", source, {})])
    verdict = freeze.try_answer(exercise, "return np.sin(X @ Z.T)", suite)
    listed = "(1) on this input a. (2) on another input b. (3) on this input c."
    assert listed in verdict.message
    assert "(4)" not in verdict.message
    assert "[[1, 2]]" in verdict.example[0]
