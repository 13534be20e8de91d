"""Looking into an answer's code: small edits that help, and an error's operands."""

import linecache
import re

import numpy as np
import pytest

from course.checking import public
from course.checking.repair import search
from course.checking.repair.message import with_repair
from course.checking.verdict import Status, Verdict
from support import courses


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """The count of calls then ends each search, so a busy machine finds the same."""
    monkeypatch.setattr(search, "_SECONDS", 20)
    monkeypatch.setattr(search, "_LONGEST_WAIT", 20)


def notebook_with(lab, source):
    assignment, file = courses.assignment(lab), f"<cell {hash(source)}>"
    scope = {"np": np, "__name__": "notebook"}
    exec("from scipy.special import expit as sigmoid", scope)
    for exercise in assignment.exercises.values():
        exec(exercise.source(), scope)
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), scope)
    return assignment, scope


def repair(lab, name, source):
    assignment, scope = notebook_with(lab, source)
    found = search.search(assignment.public[name], scope[name], scope, list(assignment.public))
    return with_repair(Verdict(name, Status.WRONG, ""), found).repair


def told(lab, name, source):
    assignment, scope = notebook_with(lab, source)
    return public.judge(assignment.public[name], scope[name], scope, [name]).text()


STEP = """\
def pair_step(alpha, K, y, i, j, C):
    a = alpha.astype(float)
    errors = K @ (a * y) - y
    bend = K[i, i] + K[j, j] - 2 * K[i, j]
    low, high = pair_bounds(a, y, i, j, C)
    push = y[j] * (errors[i] - errors[j])
    if bend > 0:
        moved = np.clip(a[j] + push / bend, low, high) - a[j]
    else:
        moved = (high if push > 0 else low) - a[j]
    a[i] -= y[i] * y[j] * moved
    a[j] += moved
    return a
"""
SKIP = "    if abs(moved) < 1e-3:\n        return a\n    a[i] -="


@pytest.mark.parametrize(
    ("slips", "lines"),
    [
        ({"K @ (a * y) - y": "np.round(K @ (a * y)) - y"}, ["3: do not apply `np.round`"]),
        ({"K[j, j]": "K[j, i]"}, ["4: use another variable in place of `i` in `K[j, i]`"]),
        ({"2 * K[i, j]": "3 * K[i, j]"}, ["4: use another number in place of `3`"]),
        ({"K @ (a * y)": "K @ a * y"}, ["3: change the order of the operations in `K @ a * y`"]),
        ({"low, high =": "high, low ="}, ["5: exchange `high` and `low`"]),
        ({"low, high) -": "high, low) -"}, ["8: exchange `high` and `low`"]),
        ({"bend > 0": "bend < 0"}, ["7: make another comparison in `bend < 0`"]),
        ({"    a[i] -=": SKIP}, ["11: remove `if abs(moved) < 1e-3:`"]),
        ({"push / bend": "push / bend / 3", "    a[i] -=": SKIP}, ["8: remove `3`", "11: remove"]),
    ],
)
def test_each_slip_is_traced_to_the_line_that_holds_it(slips, lines):
    source = STEP
    for right, wrong in slips.items():
        source = source.replace(right, wrong)
    said = repair("a5", "pair_step", source)
    assert "right on every case" in said
    assert said.count("Line ") == len(lines)
    assert all(f"Line {line}" in said for line in lines)


def test_a_right_answer_and_one_that_is_far_from_right_get_no_advice():
    assert repair("a5", "pair_step", STEP) == ""
    guess = "def kernel_perceptron(K, y, epochs):\n    return np.abs(K @ y) // (epochs + 1)\n"
    assert repair("a4", "kernel_perceptron", guess) == ""


def test_a_repair_that_leaves_cases_wrong_says_so():
    source = STEP.replace("K[j, j]", "K[j, i]").replace("(high if push > 0 else low) - a[j]", "0")
    said = repair("a5", "pair_step", source)
    fixed, wrong = map(int, re.search(r"right on (\d+) of the (\d+)", said).groups())
    assert fixed < wrong <= 1.5 * fixed
    assert "more to fix. Line 4: use another variable" in said


def test_a_helper_is_searched_too_and_the_notebook_is_left_as_it_was():
    source = (
        "def distances(X, Z):\n"
        "    return ((X[:, None] - Z) ** 2).mean(axis=2)\n"
        "def rbf_kernel(X, Z, gamma):\n"
        "    global latest\n"
        "    latest = gamma\n"
        "    return np.exp(-gamma * distances(X, Z))\n"
    )
    assignment, scope = notebook_with("a4", source)
    before, code = dict(scope), scope["distances"].__code__
    found = search.search(assignment.public["rbf_kernel"], scope["rbf_kernel"], scope, [])
    assert [line for line, _ in found[0]] == [2]
    assert scope == before
    assert scope["distances"].__code__ is code


def test_no_edit_brings_in_a_name_from_elsewhere_in_the_notebook():
    source = (
        "calls = []\n"
        "def noted(z):\n    calls.append(z)\n"
        "def sigmoid_prime(z):\n    return sigmoid(z) ** 5 + np.cos(z)\n"
    )
    assignment, scope = notebook_with("a1", source)
    suite, exercises = assignment.public["sigmoid_prime"], list(assignment.public)
    assert search.search(suite, scope["sigmoid_prime"], scope, exercises) is None
    assert scope["calls"] == []


def test_edits_that_make_a_loop_endless_do_not_end_the_search():
    source = (
        "def gradient_descent(grad, x0, lr, steps):\n"
        "    path, done = [x0], 0\n"
        "    while done < steps:\n"
        "        try:\n"
        "            path.append(path[0] - lr * grad(path[-1]))\n"
        "        except:\n"
        "            continue\n"
        "        done += 1\n"
        "    return np.array(path)\n"
    )
    assert "Line 5: change `0` by one in `path[0]`" in repair("a1", "gradient_descent", source)


@pytest.mark.parametrize(
    "effect",
    ["log.append(z)", "np.save(target, z)", "open(target, 'w')", "import os", "display(z)"],
)
def test_code_that_could_change_files_or_shared_data_is_never_run_edited(effect):
    def sigmoid(effect):
        return (
            "log, target = [], 'no/such/folder'\n"
            f"def sigmoid(z):\n    if z is None:\n        {effect}\n"
            "    return 3 / (1 + np.exp(-z))\n"
        )

    assert "Line 5" in repair("a1", "sigmoid", sigmoid("pass"))
    assert repair("a1", "sigmoid", sigmoid(effect)) == ""


@pytest.mark.parametrize(
    ("body", "where"),
    [
        (
            "return [K_new[k] @ (alpha * y) + b for k in range(len(y) + len(K_new))]",
            r"K_new has shape \((\d+), \d+\), k is \1$",
        ),
        (
            "for k in range(9):\n        K_new[k, 0]",
            r"K_new has shape \((\d+), \d+\), k is \1 \(from range\(9\)\)$",
        ),
        ("return np.ones(7) + np.r_[y, y, y, y]", r"np.r_\[y, y, y, y\] has shape \(4,\)"),
        ("f = y.sort()\n    return f + b", r"f is None \(from y.sort\(\)\), b is "),
    ],
)
def test_an_error_shows_what_the_failing_operation_was_given(body, where):
    source = f"def decision_function(alpha, b, y, K_new):\n    {body}\n"
    assert re.search(f"where .*{where}", told("a4", "decision_function", source))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "first, second, third, fourth, fifth, sixth, seventh = layers",
            "needs `layers` to have one fixed length",
        ),
        ("return X[: np.ones(2)], T, layers", "array is used on that line where one integer"),
        ("W, b, c = layers[0]", "The names on the left do not match"),
        ("for W, b, c in layers: pass", "The names on the left do not match"),
        ("*hidden, (W, b, c) = layers", "The names on the left do not match"),
        ("return max(g for g in [] if X.any() and T.any() and layers)", "empty on every case"),
        ("return np.eye(2)[X / 2], layers", "An array of floats.*never uses its argument `T`"),
    ],
)
def test_an_error_is_explained_from_the_cases_on_which_it_happens(body, said):
    assert re.search(said, told("a2", "backprop", f"def backprop(layers, X, T):\n    {body}\n"))


def test_an_operand_with_a_side_effect_is_not_computed_again():
    source = (
        "calls = []\n"
        "def noted():\n    calls.append(1)\n    return np.ones(17)\n"
        "def sigmoid(z):\n    return noted() + np.ones(19) * z.size\n"
    )
    assignment, scope = notebook_with("a1", source)
    public.judge(assignment.public["sigmoid"], scope["sigmoid"], scope, ["sigmoid"])
    assert len(scope["calls"]) == len(assignment.public["sigmoid"].cases)


@pytest.mark.parametrize(
    ("line", "said", "untrue"),
    [
        ("rows = rng.permutation(n); rows[:k] + rows[k:]", "joins them", "same things"),
        ("np.concatenate(np.ones(n), np.ones(k))", "in one list", "one integer"),
        ("rng.permutation(n) + np.arange(k)", "same things", "joins"),
        ("rows = rng.shuffle([n, n])\n    rows[:k]", "works in place", "`return`"),
    ],
)
def test_an_error_is_explained_further_only_where_the_code_shows_more(line, said, untrue):
    text = told("a6", "k_fold", f"def k_fold(n, k, rng):\n    {line}\n")
    assert said in text and untrue not in text


def test_no_arithmetic_on_a_blank_array_is_offered_to_change_its_type():
    source = (
        "def linear_kernel(X, Z):\n    one = 1.0\n    K = np.zeros((len(X), len(Z)), int)\n"
        "    K[:] = X @ Z.T\n    return K\n"
    )
    assert "one more of your variables" not in repair("a4", "linear_kernel", source)


@pytest.mark.parametrize(
    ("line", "is_fixed"), [("X[:, 0] * X[:, 1]", True), ("X[:, 0] * X[:, len(X) - 2]", False)]
)
def test_a_fixed_index_is_blamed_only_if_the_line_has_no_other(line, is_fixed):
    text = told(
        "a4", "quadratic_features", f"def quadratic_features(X):\n    return np.vstack({line})\n"
    )
    assert "IndexError" in text and ("fixed number as an index" in text) == is_fixed
