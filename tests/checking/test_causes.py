"""The cause that is given for wrong answers which are in no list of mistakes."""

import dataclasses
import re

import numpy as np
import pytest

from autograder.authoring import freeze
from course.checking import wording
from course.checking.calls import Outcome, call_all
from course.checking.causes.trials import Trial
from course.checking.diagnose import diagnose, with_shuffling
from course.checking.fingerprints import fingerprint
from course.checking.plain import Given, Seeded, encode
from course.checking.suite import Suite
from course.checking.verdict import Status, Verdict
from support import courses, damage
from support.hints import verdict_on
from support.wrong_answers import WRONG_ANSWERS


def every_suite():
    labs = map(courses.assignment, courses.ASSIGNMENTS)
    return [courses.with_suite(name) for lab in labs for name in lab.exercises]


@pytest.mark.parametrize(("name", "said", "code"), WRONG_ANSWERS, ids=[w[0] for w in WRONG_ANSWERS])
def test_a_wrong_answer_is_told_a_true_cause(name, said, code):
    assert re.search(said, verdict_on(name, code).message)


def test_every_call_is_written_as_code_that_gives_the_same_arguments():
    for _, suite in every_suite():
        name = suite.name
        for case, encoded in zip(suite.cases, suite.calls):
            if not any(isinstance(value, Given | Seeded) for value in case.inputs.values()):
                scope = {"np": np, name: lambda *some, **more: [*some, *more.values()]}
                again = eval(wording.call(suite, case), scope)
                np.testing.assert_equal(again, [case.inputs[each] for each in suite.parameters])
                assert [*map(type, map(encode, again))] == [*map(type, encoded)]


def test_a_number_that_ends_soon_is_shown_whole():
    assert [*map(wording.written, (10.125, 1 / 3))] == ["10.125", "0.3333"]


@pytest.mark.parametrize(
    "code",
    [
        "return 4321 * sigmoid(z) * sigmoid(-z)",
        "raise ValueError(4321)",
        "return np.zeros(4321)",
        "return type('x4321', (), {})()",
        "print(4321)",
    ],
)
def test_a_diagnosis_that_quotes_nothing_carries_nothing_out(code):
    exercise, suite = courses.with_suite("sigmoid_prime")
    answer = exercise.function(code)
    outcomes = [*map(Outcome.from_plain, call_all(answer, suite.calls, 5, answer.__globals__))]
    assert "4321" in diagnose(suite, outcomes, show_prints=True).text()
    assert "4321" not in diagnose(suite, outcomes, quoting=False).text()


def test_the_grader_names_an_answers_own_fault_beside_an_earlier_one(sandbox):
    notebook = damage.solved(
        sigmoid_prime="return sigmoid(z)",
        squared_error_gradient={"np.sum(delta)": "-np.sum(delta)"},
    )
    verdict = courses.verdicts(courses.grade(sandbox, courses.kit("a1"), notebook))[
        "squared_error_gradient"
    ]
    assert verdict.mistake == "wrong-sign"
    assert "db has the wrong sign" in verdict.message
    assert "fault of its own" in verdict.note
    assert not any("gave" in line for line in verdict.example)


def message_for(name, code):
    return verdict_on(name, code).message


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("squared_error_gradient", {"- t": "+ t"}, "dw is .* if `t` had the opposite sign"),
        ("recover_weights", {"X.T": "X"}, "if `X` were transposed"),
    ],
)
def test_a_misread_argument_is_named(name, code, said):
    assert re.search(said, message_for(name, code))


def test_a_known_mistake_is_seen_beneath_a_mean():
    code = """
        errors = -y * sigmoid(y * (X @ w + b))
        return (X.T @ errors + lam * w) / len(y), errors.mean()
    """
    assert re.search(
        r"\(1\) .*wrong sign.* \(2\) .*extra division by len\(X\)",
        message_for("logistic_gradient", code),
    )


def test_one_plain_value_on_many_cases_leads_to_no_guess():
    code = """
        beta, e = y * dual_gradient(alpha, K, y), 1e-6 * C
        up = np.where(y > 0, alpha < C - e, alpha > e)
        rising, falling = np.where(up, beta, 0), np.where(~up, beta, 0)
        i, j = rising.argmax(), falling.argmin()
        return (i, j) if rising[i] > 0 > falling[j] and rising[i] - falling[j] > tol else None
    """
    assert message_for("select_pair", code).startswith(
        "on this input it gives None, though a pair violates"
    )


def test_every_known_mistake_shows_on_a_case_that_can_be_worked_by_hand():
    too_long = []
    for _, suite in every_suite():
        name = suite.name
        lengths = [len(wording.call(suite, case)) for case in suite.cases]
        for mistake in suite.mistakes:
            if min(length for length, signs in zip(lengths, mistake.signs) if signs) > 600:
                too_long.append((name, mistake.name))
    assert too_long == []


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        (
            "primal_objective",
            "return np.linalg.norm(w) + np.mean(np.maximum(0, 1 - y * (X @ w - b))) * C",
            r"needs ‖w‖².*extra factor of 2.*b is subtracted.*slack term has an extra division",
        ),
        (
            "logistic_gradient",
            {"-y * sigmoid(-y * f)": "sigmoid(f) - y", "lam * w": "2 * lam * w"},
            "for labels 0 and 1.*penalty's gradient has an extra factor of 2",
        ),
        (
            "recover_bias",
            "return np.mean(K @ (alpha * y) - y)",
            "whatever their α.*b has the wrong sign",
        ),
    ],
)
def test_each_of_several_faults_in_a_formula_is_named(name, code, said):
    assert re.search(said, message_for(name, code))


def test_the_terms_of_each_formula_add_up_to_the_right_result():
    for exercise, suite in every_suite():
        name = suite.name
        if not exercise.terms:
            continue
        answer, covered = exercise.function({}), 0
        made = call_all(answer, suite.calls, 5, answer.__globals__)
        for k, outcome in enumerate(map(Outcome.from_plain, made)):
            for place, part in enumerate(Trial(suite, suite.cases[k], outcome).parts):
                terms = [table[0, k] for at, _, _, table in suite.pairs.terms if at == place]
                if terms and np.isfinite(terms).all():
                    covered += 1
                    rounding = 1e-6 * float(np.abs(terms).sum()) + 1e-9
                    assert float(sum(terms)) == pytest.approx(
                        fingerprint([part])[0], abs=rounding
                    ), name
        assert covered >= 3, name


@pytest.mark.parametrize(
    ("name", "code", "untrue"),
    [
        ("backprop", {"delta.sum(": "delta.max("}, "first example|last example"),
        ("polynomial_kernel", {"1.0": "2.0"}, "for each feature"),
        ("primal_objective", {"1 - y": "2 - y"}, "leaves out b"),
        ("delta_rule_epoch", {"b - lr * delta": "b - lr / delta"}, "first row"),
        ("rbf_kernel", {"X[:, None, :] -": "Z[:, None, :] +"}, "known mistake"),
        ("standardize", {"std(axis=0)": "std()"}, "tiny"),
        ("dual_qp", {"-np.eye(n)": "-np.ones((n, n))", "zeros(1)": "ones(1)"}, "box are right"),
    ],
)
def test_a_match_by_accident_on_some_cases_names_no_mistake(name, code, untrue):
    assert not re.search(untrue, message_for(name, code))


def test_an_observers_guess_stands_only_if_every_case_supports_it():
    ridge = message_for("dual_qp", {"* K": "* K + 0.01 * np.eye(n)"})
    assert "added on its diagonal" in ridge
    only_when_small = message_for("dual_qp", {"* K": "* K + (np.eye(n) if n == 2 else K**2)"})
    assert "P is wrong" in only_when_small


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("polynomial_kernel", "return X @ Z", "`X.shape[1]` against `len(Z)`"),
        ("tanh_kernel", "return X @ X.T", "follows `(len(X), len(X))`, and should follow"),
        ("k_fold", "return rng.permutation(n) + np.arange(k)", "must run over the same things"),
        ("smo", {"return alpha, ": "return alpha, None if C < 1 else "}, "b is None"),
        ("smo", {"alpha = pair_step": "pair_step"}, "keeps the new α"),
        ("k_fold", {"parts = ": "parts = np.array(", ", k)": ", k))"}, "differ in size by 1"),
        ("is_psd", {">= -tolerance": ">= -1e-12"}, "less than the tolerance"),
        (
            "train_epoch",
            {"    rows = ": "    lr *= 0.9**start\n    rows = "},
            "second is too short",
        ),
    ],
)
def test_a_breakdown_is_explained_in_the_terms_of_the_task(name, code, said):
    assert said in message_for(name, code)


@pytest.mark.parametrize(
    ("name", "code", "untrue"),
    [
        # It fails with one example too, though the cases happen to hide that.
        (
            "logistic_gradient",
            """
            errors = (sigmoid(X @ w + b) - y) / len(y)
            return errors @ X + 2 * lam * w, errors.sum()
            """,
            "several examples",
        ),
        # The one case that raises has a negative label, but a large one is the cause.
        (
            "one_vs_one",
            {"return classes[": "np.zeros(10)[classes]\nreturn 0 * classes["},
            "a label is negative",
        ),
        ("train_classifier", {"mW + dW": "mW + np.clip(dW, -1, 1)"}, "own rows|later step"),
        ("train_classifier", {"labels[rows]": "labels[np.sort(rows)] * 0"}, "rows of X|−lr·m"),
    ],
)
def test_what_the_failing_cases_share_by_chance_is_not_blamed(name, code, untrue):
    message = message_for(name, code)
    assert "right on all" not in message
    assert not re.search(untrue, message)


def test_what_the_failures_share_is_said_of_the_cases_and_not_of_every_input():
    message = message_for(
        "polynomial_kernel", {"1.0": "1.0 + (len(X) != len(Z)) * np.sin(X @ Z.T)"}
    )
    assert re.search(r"In (both|all \d+) cases on which it fails, ", message)
    assert "only" not in message


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("train_classifier", {"mW + dW": "mW + np.clip(dW, -1, 1)"}, "no clipping"),
        ("train_classifier", {"b - lr * mb": "b", "beta * mW": "0.3 * mW"}, "b does not move"),
        ("backprop", {"delta.sum(axis=0)": "0 * delta[0]", "[-1], T": "[-1], T / 3"}, "db is 0"),
        ("kkt_violations", "return y * (K @ (alpha * y) + b) < 1", "only True or False"),
        ("kernel_perceptron", {"return counts": "return counts[i]"}, "is a single number"),
        ("kernel_perceptron", {"range(len(y))": "range(len(y))[::-1]"}, "order"),
        (
            "grid_search",
            """
            best, top = 0, 0
            for values in itertools.product(*grid.values()):
                if (value := score(**dict(zip(grid, values)))) > top:
                    best, top = dict(zip(grid, values)), value + 0.1
            return best
            """,
            "does not find the best.*No score is too low to win",
        ),
        (
            "delta_rule_epoch",
            """
            errors = t - X @ w - b
            return w - lr * errors @ X, b - lr * errors.sum()
            """,
            "unit were linear",
        ),
        (
            "select_pair",
            """
            beta, room = y * dual_gradient(alpha, K, y), 1e-6 * C
            up = np.flatnonzero(np.where(y > 0, alpha < C - room, alpha > room))
            down = np.flatnonzero(np.where(y > 0, alpha > room, alpha < C - room))
            if not (len(up) and len(down)) or beta[up].max() - beta[down].min() <= tol:
                return None
            i = up[beta[up].argmax()]
            return i, next(j for j in down[::-1] if beta[j] < beta[i])
            """,
            "lacks the smallest y g",
        ),
    ],
)
def test_a_fault_is_named_though_no_known_mistake_fits(name, code, said):
    assert re.search(said, message_for(name, code))


@pytest.mark.parametrize(
    ("name", "code", "said", "untrue"),
    [
        (
            "backprop",
            {
                "activations = forward(layers, X)": "activations = forward(layers, X)\n"
                "activations[1:-1] = [np.maximum(0, A - 0.5) for A in activations[1:-1]]\n"
                "T = T / 3"
            },
            "output",
            "all zeros",
        ),
        (
            "kkt_violations",
            {"default=abs(short))": "default=abs(short)) ** 2"},
            "are squared",
            "Check y f",
        ),
        (
            "grid_search",
            """
            best, top = None, 1
            for values in itertools.product(*grid.values()):
                if (value := score(**dict(zip(grid, values)))) < top:
                    best, top = dict(zip(grid, values)), value
            return best
            """,
            "lowest score",
            "Every path|any names",
        ),
        (
            "grid_search",
            """
            best, top = None, 20
            for values in itertools.product(*grid.values()):
                if (value := score(**dict(zip(grid, values)))) < top:
                    best, top = dict(zip(grid, values)), value
            return best
            """,
            "lowest score|returns is None",
            "Every path|any names",
        ),
        (
            "reverse_mode",
            """
            total = np.eye(len(tape))[-1]
            for k in reversed(range(len(tape))):
                for parent, slope in tape[k]:
                    total[parent] += slope * total[k]
            return total * [not node for node in tape]
            """,
            "every other node gets 0",
            "itself",
        ),
        ("pair_step", {" - 2 * K[i, j]": ""}, "leaves out −2 K", "limits"),
        ("cross_validate", "return np.vstack([y[:1], y[1:]])", "joined", "matrix product"),
        ("is_psd", "return np.abs(K).max() + 2", "neither True nor False", "accepts|rejects"),
        ("rbf_kernel", "return 1 / (1 + gamma * ((X[:, None] - Z) ** 2).sum(2))", "−γ", "Check"),
    ],
)
def test_a_student_is_not_sent_to_a_part_that_is_right(name, code, said, untrue):
    message = message_for(name, code)
    assert re.search(said, message)
    assert not re.search(untrue, message)


def test_checks_of_format_2_still_explain_an_answer():
    exercise, suite = courses.with_suite("primal_objective")
    plain = suite.to_plain()
    del plain["advice"]
    pairs = {key: each for key, each in vars(suite.pairs).items() if key not in ("slips", "terms")}
    older = Suite.from_plain(plain | {"pairs": encode(pairs)})
    verdict = freeze.try_answer(exercise, {" / 2": "", " + b": " - b"}, older)
    assert "two mistakes" in verdict.message


_DESCENT = """
    path, step = [np.array(x0, float)], 0
    for k in range(steps):
        g = grad(path[-1])
        {}
        path.append(path[-1] + step)
    return np.array(path)
"""


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("step = 0.37 * step - lr * g", "part of the step before"),
        ("step = -lr * np.clip(g, -0.7, 0.7)", "no clipping"),
        ("step = -lr * g / max(1, np.linalg.norm(g) / 2)", "no clipping"),
        ("step = -lr * g * 0.93**k", "later step is too short"),
        ("step = -lr * (g + 0.03 * path[-1])", "no decay"),
        ("step = -lr * g\n        if abs(g).max() < 1e-5: break", "stops early"),
    ],
)
def test_a_replay_of_the_steps_names_the_rule_that_they_follow(line, said):
    assert said in message_for("gradient_descent", _DESCENT.format(line))


@pytest.mark.parametrize(
    ("name", "code", "said", "untrue"),
    [
        ("train_classifier", {"mW + dW": "mW + np.clip(dW, -1, 1)"}, "no clipping", "on which"),
        ("train_classifier", {"W - lr * mW": "0.98 * W - lr * mW"}, "no decay", "on which"),
        ("train_classifier", {"in batches": "in [*batches] * 2"}, "more than once", "on which"),
        ("kernel_perceptron", {"return counts": "return counts[i] + 7"}, "single number", "a sum"),
        ("recover_weights", "return (alpha * y)[:, None] * X + 0", "sum", "column meet"),
        (
            "one_vs_one",
            {"return classes[": "np.zeros(4)[classes]\nreturn classes["},
            "values in `labels`",
            "fixed size",
        ),
        (
            "k_fold",
            "return [(np.arange(n // k, n), rng.permutation(n // k))] * k",
            "same validation set",
            "drawn again",
        ),
        (
            "is_psd",
            "return bool(np.all(K >= 0) and np.linalg.eigvalsh(K).min() > -1e-9)",
            "rejects|accepts",
            "direction",
        ),
        (
            "train_classifier",
            {"beta * mW": "0.9 * mW", "beta * mb": "0.9 * mb"},
            "not β",
            "should not",
        ),
        ("hidden_delta", "return 0 * A", "0", "proportions"),
        ("dual_qp", {"* K": "* (K + 1)"}, "K plus a constant", "diagonal"),
        (
            "rbf_kernel",
            "return np.exp(-gamma * ((X * X).sum(1)[:, None] + (Z * Z).sum(1) + X @ Z.T))",
            "x·z",
            "‖x‖²",
        ),
        (
            "primal_objective",
            {"1 - y": "1.7 + b**2 - y"},
            "Each wrong value is too large.*each slack",
            "leaves out",
        ),
    ],
)
def test_a_message_says_what_was_seen_and_hints_at_nothing_else(name, code, said, untrue):
    message = message_for(name, code)
    assert re.search(said, message)
    assert not re.search(untrue, message)


def test_calls_that_the_watcher_cannot_read_are_not_called_right():
    code = """
    first = {name: values[0] for name, values in grid.items()}
    score(**first)
    return first
    """
    exercise, suite = courses.with_suite("grid_search")
    blind = Given("watch", "def watch(score_calls):\n    raise ValueError", {})
    suite = dataclasses.replace(suite, watch=blind, mistakes=[], pairs=None)
    assert "every combination is scored" not in freeze.try_answer(exercise, code, suite).message


def test_shuffling_is_named_only_where_the_order_is_fixed_and_the_answer_is_wrong():
    def said(name, status):
        verdict = Verdict(name, status, "it is wrong.")
        return with_shuffling(courses.with_suite(name)[1], verdict, {"permutation"}).message

    assert said("kernel_perceptron", Status.WRONG).startswith("it uses `permutation`.")
    assert (
        said("kernel_perceptron", Status.PASSED) == said("k_fold", Status.WRONG) == "it is wrong."
    )


def test_an_authors_slip_may_hold_braces():
    exercise, suite = courses.with_suite("primal_objective")
    slips = [f"{text} Labels are in {{-1, 1}}." for text in suite.pairs.slips]
    suite = dataclasses.replace(
        suite,
        mistakes=[],
        pairs=dataclasses.replace(suite.pairs, slips=slips, members=np.empty((0, 2))),
    )
    code = "return w @ w + C * np.maximum(0, 1 - y * (X @ w)).sum()"
    assert "{-1, 1}" in freeze.try_answer(exercise, code, suite).message


@pytest.mark.parametrize(
    ("name", "code", "said", "untrue"),
    [
        (
            "centred_gram",
            "H = np.eye(len(K)) - 1 / len(K)\nreturn -0.5 * H @ K @ H",
            "the result has the wrong sign.*the result has an extra factor of ½",
            "same holds",
        ),
        (
            "k_fold",
            "folds = np.array_split(rng.permutation(n), k)\n"
            "return [(set(range(n)) - set(fold), set(fold)) for fold in folds]",
            "list of row numbers",
            "whatever `rng`",
        ),
        ("k_fold", "return max(None, n, k, rng)", "is None", "in place"),
        (
            "logistic_gradient",
            "s = sigmoid(-y * (X @ w + b))\nreturn lam * w / 2 - X.T @ (y * s), -s.sum()",
            "in db, the factor y",
            "in dw",
        ),
        (
            "smo",
            "while True:\n    i, j = None if len(y) < 3 else (C, tol)",
            "raised TypeError.*did not finish",
            "never ends",
        ),
        ("kkt_violations", "return np.ones(1 + (len(y) > 3))", "asks for", "Only the entries"),
        (
            "delta_rule_epoch",
            "for x, target in zip(X, t):\n    error = target - sigmoid(w @ x + b)\n"
            "    w += error * x\n    b += error\nreturn w, b",
            "changes its argument `w`.*Apart from that.*ignores `lr`",
            "integers",
        ),
        (
            "squared_error",
            "return np.mean((sigmoid(X @ w + b) - t) ** 2).round(4)",
            "wrong on",
            "several features",
        ),
        ("svm_scores", "return np.sign(X_new[:, 0] - 0.1)", "labels or signs", "matrix"),
        (
            "recover_bias",
            "s = alpha > 1e-5\n"
            "return np.mean(y[s] - np.sum(alpha[s] * y[s, None] * K[s][:, s], axis=0))",
            "α and y belong to different points",
            "scored point's label",
        ),
        ("general_backprop", {"(Z[-1], T)": "(Z[-1], T[:])"}, "need not have rows", "σ"),
        (
            "numerical_gradient",
            "x[...] += 1\nraise ValueError",
            "raised ValueError",
            "changes its argument",
        ),
        (
            "grid_search",
            "import itertools\nrows = [*itertools.product(*grid.values())]\n"
            "rows = np.array(rows) if 'degree' in grid else rows\n"
            "return max((dict(zip(grid, row)) for row in rows), key=lambda each: score(**each))",
            "an integer, not a float",
            "name that is not",
        ),
        (
            "train_epoch",
            "for x, t in zip(X, T):\n"
            "    for k, (dW, db) in enumerate(backprop(layers, x[None], t[None])):\n"
            "        layers[k][0][:] -= lr * dW\n"
            "        layers[k][1][:] -= lr * db * (k < len(layers) - 1)\n"
            "return layers",
            "changes its argument",
            "that, the biases never move",
        ),
        (
            "train_classifier",
            {"for rows in batches": "lr /= len(layers[-1][1])\nfor rows in batches"},
            "step",
            "number of examples",
        ),
        (
            "k_fold",
            "rows, size = rng.permutation(n), n // k\n"
            "return [(rows[:size], rows[i * size :][:size]) for i in range(k)]",
            "rows left over",
            "random",
        ),
        (
            "kernel_perceptron",
            "counts = np.zeros(len(y))\nfor i in list(range(len(y))) * epochs:\n"
            "    counts[i] += y[i] * ((K[i] @ counts >= 0) != (y[i] > 0))\n"
            "return counts[counts != 0]",
            "on another input an entry is negative",
            "that, an entry is negative",
        ),
        ("mercer_features", "return K * 1j", "holds complex numbers", "rows of equal"),
        ("forward", "return {0: X}", "is of type 'dict'", "single value"),
        ("linear_kernel", "return [X[0], 1.0]", "differ in shape", "of type"),
        ("linear_kernel", "return X.tolist()[0, 0]", "several indices", "float"),
        ("dual_gradient", "return np.append(alpha, 7.5)", "too many entries", "rows"),
        ("gradient_descent", "k = 0\nwhile k < 3:\n    x0 = x0 - 0", "never uses", "Apart"),
    ],
)
def test_a_general_message_fits_the_answer_in_hand(name, code, said, untrue):
    message = message_for(name, code)
    assert re.search(said, message)
    assert untrue not in message
