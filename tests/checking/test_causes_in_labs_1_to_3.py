"""The causes that labs 1 to 3 give for kinds of wrong answers, and those they must not give."""

import re

import pytest

from autograder.authoring import freeze
from autograder.authoring.edits import edited
from course.checking.verdict import Status
from support import courses
from support.hints import verdict_on


def message_for(name, code):
    verdict = verdict_on(name, code)
    assert verdict.status is not Status.PASSED
    return verdict.message


# These find the gradients themselves, so no call shows what they do.
OWN_BACKWARD_PASS = {
    "train_epoch": """
        net, m = list(layers), [(0, 0)] * len(layers)
        for start in range(0, len(X), batch_size):
            A = forward(net, X[start : start + batch_size])
            delta = output_delta(A[-1], T[start : start + batch_size])
            for k, (W, b) in reversed(list(enumerate(net))):
                m[k] = A[k].T @ delta, delta.sum(0)
                net[k] = W - lr * m[k][0], b - lr * m[k][1]
                delta = hidden_delta(delta, W, A[k])
        return net
    """,
    "train_classifier": """
        net, m = list(layers), [(0, 0)] * len(layers)
        for rows in batches:
            A = [X[rows]]
            for W, b in net:
                Z = A[-1] @ W + b
                A.append(np.tanh(Z))
            delta = cross_entropy_gradient(Z, labels[rows])
            for k, (W, b) in reversed(list(enumerate(net))):
                old = [beta * each for each in m[k]]
                m[k] = old[0] + A[k].T @ delta, old[1] + delta.sum(0)
                net[k] = W - lr * m[k][0], b - lr * m[k][1]
                delta = delta @ W.T * (1 - A[k] ** 2)
        return net
    """,
}
# A fault that is in no list.
CUBED = {"    for k, (W, b)": "    delta = delta**3\n    for k, (W, b)"}


@pytest.mark.parametrize("name", OWN_BACKWARD_PASS)
@pytest.mark.parametrize(
    ("edits", "said"),
    [
        (CUBED | {".T @ delta": ".T @ delta / len(delta)"}, "step for W is divided by the number"),
        (CUBED | {"sum(0)": "mean(0)"}, "step for b is divided by the number of rows in the batch"),
        ({"m[k][1]\n": "m[k][1]\n        W = net[k][0]\n", "sum(0)": "mean(0)"}, "already moved"),
        ({".T @ delta": ".T @ delta + 0.003 * W"}, "no decay"),
        ({"A[k].T @ delta": "np.clip(A[k].T @ delta, -5, 5)"}, "no clipping"),
    ],
)
def test_a_training_loop_with_its_own_backward_pass_is_explained(name, edits, said):
    assert said in message_for(name, edited(OWN_BACKWARD_PASS[name], edits))


@pytest.mark.parametrize(
    ("name", "edits", "said"),
    [
        (
            "train_epoch",
            {"for start": "batch_size = max(1, len(X) // batch_size)\nfor start"},
            "number of batches",
        ),
        ("train_classifier", {"beta * each": "0.5 * each"}, "factor that is not β"),
        ("train_classifier", CUBED | {"beta * each": "each"}, "never fades"),
        (
            "train_epoch",
            {"= A[k].T": "= m[k][0] / 3 + A[k].T", ", delta.s": ", m[k][1] / 3 + delta.s"},
            "first step is applied again with the next batch",
        ),
    ],
)
def test_the_rule_that_its_steps_follow_is_named(name, edits, said):
    assert said in message_for(name, edited(OWN_BACKWARD_PASS[name], edits))


@pytest.mark.parametrize(
    "edits", [{"in batches": "in batches * 4"}, {"    A = [X": "    lr *= 0.9\n    A = [X"}]
)
def test_right_momentum_is_not_blamed(edits):
    code = edited(OWN_BACKWARD_PASS["train_classifier"], edits)
    assert "momentum" not in message_for("train_classifier", code)


EPOCHS = {"in zip(X, y)": "in [*zip(X, y)] * 7"}
BACK = "hidden_delta(delta, W, A)"
BOUNDS = "alpha <= 1e-6 * C, alpha >= (1 - 1e-6) * C"
ABSOLUTE = {BOUNDS: "alpha <= 1e-4, alpha >= C - 1e-4"}
MIDDLE = "(beta[lower].max() + beta[~lower].min()) / 2"


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("perceptron_epoch", EPOCHS, "several steps"),
        ("delta_rule_epoch", {"in zip(X, t)": "in [*zip(X, t)] * 7"}, "several steps[^()]*$"),
        ("perceptron_epoch", {"b + lr * label": "b + len(w) * lr * label"}, "once for each weight"),
        ("perceptron_epoch", {"zip(X, y)": "zip(X[:-1], y)"}, "last row is left out"),
        (
            "delta_rule_epoch",
            {
                "for x": "v = 0\nfor x",
                "w = w - lr * delta * x": "v = v / 3 + delta * x\n    w = w - lr * v",
            },
            "applied again with the next row",
        ),
        (
            "backprop",
            {BACK: "hidden_delta(activations[-1] - T if k == len(layers) - 1 else delta, W, A)"},
            "goes back without the output's σ′",
        ),
        ("backprop", {BACK: "hidden_delta(delta, W - 0.3 * A.T @ delta, A)"}, "already moved"),
        ("backprop", {"A.T @ delta": "np.clip(A.T @ delta, -5, 5)"}, "no clipping"),
        (
            "general_backprop",
            {"loss_gradient(Z[-1], T)": "2 * loss_gradient(Z[-1], T) ** 3 / len(X)"},
            "divided by the number of rows",
        ),
        (
            "kkt_violations",
            {BOUNDS: "alpha <= 1e-8, alpha >= C - 1e-8"},
            "^on the check's cases .* The cut-off is",
        ),
        (
            "kkt_violations",
            ABSOLUTE | {"np.maximum(0, -short)": "0 * short", " + b": ""},
            "leaves out b.*α = C, a violation is never found",
        ),
        ("kkt_violations", {"abs(short)": "abs(short) * (abs(short) > 0.001)"}, "small violation"),
        ("recover_bias", ABSOLUTE, "^on this input an α is very close to a bound"),
        ("recover_bias", ABSOLUTE | {MIDDLE: "beta[0]"}, "one point's equation.*close to a bound"),
        ("recover_bias", {"np.mean(beta[free])": "beta[free].sum() / len(y)"}, "number of all"),
        ("recover_bias", {"np.mean(beta[free])": "beta[free]"}, "several numbers"),
        ("record_tape", {"parent.position,": "parent.number,"}, "which is an integer"),
    ],
)
def test_a_kind_of_fault_is_named(name, code, said):
    assert re.search(said, message_for(name, code))


@pytest.mark.parametrize(
    ("name", "code", "untrue"),
    [
        # Two sign mistakes together give this too.
        ("primal_subgradient", {"w - X.T": "-w - X.T"}, "two mistakes"),
        ("backprop", {"A.T @ delta,": "W - A.T @ delta / 99,"}, "mean|already moved"),
        ("train_epoch", {"b - lr * db": "b - lr * gradients[-1][1][0]"}, "σ′"),
        ("delta_rule_epoch", {"x + b": "x * b"}, "several steps"),
        (
            "perceptron_epoch",
            {"w = w +": "label = label - w @ x - b\n        w = w +"},
            "several steps",
        ),
        ("perceptron_epoch", {"w @ x + b": "np.sum(w * x + b)"}, "exactly 0"),
        ("dual_qp", {"-np.ones(n)": "-C * np.ones(n)"}, "q is right"),
    ],
)
def test_a_part_that_is_right_is_not_blamed(name, code, untrue):
    assert not re.search(untrue, message_for(name, code))


ADAM_AT_FIRST = "dW / (abs(dW) + 1e-8), b - lr * db / (abs(db) + 1e-8))"
STOPS_AT_ZERO = {"    for parent,": "    if gradient[k] == 0:\n        break\n    for parent,"}
BY_BREADTH = """
    gradient, queue = [0.0] * (len(tape) - 1) + [1.0], [len(tape) - 1]
    for k in queue:
        for parent, local in sorted(tape[k], reverse=True):
            gradient[parent] += gradient[k] * local
            queue += [parent] * (parent not in queue)
    return gradient
"""
LOOKS_AHEAD = {
    "gradients = general_backprop(layers,": "ahead = [(W - lr * beta * u, b - lr * beta * v) "
    "for (W, b), (u, v) in zip(layers, m)]\n    gradients = general_backprop(ahead,"
}
LAST_BATCH_GROWS = {
    "len(X), batch": "max(1, len(X) - batch_size + 1), batch",
    "start + batch_size)": "start + batch_size if start + 2 * batch_size <= len(X) else None)",
}


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("train_epoch", LAST_BATCH_GROWS, "^on this input the rows that are left over join"),
        (
            "train_epoch",
            {"for start": "batch_size += 1\nfor start"},
            "^on this input all the rows",
        ),
        ("train_epoch", {"for start": "batch_size = 32\nfor start"}, "^on the check's cases"),
        (
            "train_epoch",
            {"dW, b - lr * db)": ADAM_AT_FIRST},
            "^on this input .* about the same amount",
        ),
        ("gradient_descent", {"grad(x)": "3 * np.sign(grad(x))"}, "about the same amount"),
        ("train_classifier", LOOKS_AHEAD, "Nesterov"),
        ("delta_rule_epoch", {"for x": "lr *= len(X)\nfor x"}, "grow with the number of rows"),
        ("delta_rule_epoch", {"for x": "w, b = 0 * w, 0\nfor x"}, "comes back as 0"),
        ("backprop", {"delta.sum(": "delta.mean("}, "^on the check's cases, dW is right"),
        ("reverse_mode", STOPS_AT_ZERO, "a node gets 0"),
        ("reverse_mode", BY_BREADTH, "when it is complete"),
        ("reverse_mode", {"* local": "* (local or 1)"}, "a local derivative of 0"),
        ("dual_qp", {"G, h, y": "G[:n], h, y"}, "^G and h differ in length"),
        ("dual_qp", {"G, h, y": "y[None], h, y"}, "^G is the row of labels"),
        ("recover_bias", {"(alpha * y)": "(alpha * y * (alpha > 1e-5))"}, "The cut-off"),
    ],
)
def test_a_message_claims_no_more_than_the_cases_show(name, code, said):
    assert re.search(said, message_for(name, code))


def test_a_mean_beside_another_fault_is_shown_on_several_rows():
    exercise, suite = courses.with_suite("logistic_gradient")
    verdict = freeze.try_answer(
        exercise, {"-y * sigmoid(-y * f)": "(sigmoid(f) - y) / len(y)"}, suite
    )
    assert "extra division by len(X)" in verdict.message
    assert re.search(r"y=np.array\(\[[^\]]*,", "".join(verdict.example))


def test_a_long_list_of_faults_is_cut_short():
    edits = {"C * y": "y", "w - X.T @ active": "(2 * C * w * short.sum() - X.T @ active) / len(X)"}
    edits[" + b"] = ""
    assert re.search(r"\(3\) [^(]* There is more to fix", message_for("primal_subgradient", edits))


def test_a_mistake_that_rewrites_another_is_not_paired_with_it():
    def pairs(name):
        _, suite = courses.with_suite(name)
        return [{suite.mistakes[k].name for k in pair} for pair in suite.pairs.members]

    assert {"overwrites-for-adds", "running-total-passed-on"} not in pairs("reverse_mode")
    assert {"last-batch-only", "batches-overlap"} not in pairs("train_epoch")
    # One changes the other's code here too, but both remain.
    assert {"a-step-for-each-row", "updated-before-passed-back"} in pairs("train_epoch")
    assert {"derivative-missing", "mean-for-sum"} in pairs("squared_error_gradient")


def test_slips_that_cancel_on_most_cases_are_not_blamed():
    code = """
        free = (alpha > 0) & (alpha < C)
        one_of_each = [np.argmax(free & (y == label)) for label in (1, -1)]
        return -np.mean(K[one_of_each] @ (alpha * y))
    """
    assert "several mistakes" not in message_for("recover_bias", code)


def test_a_small_constant_on_the_diagonal_fails():
    assert "P is wrong" in message_for("dual_qp", {"* K,": "* K + 1e-5 * np.eye(n),"})


def test_a_row_that_is_used_twice_is_not_taken_for_momentum():
    code = """
        for k in [0] * len(y):
            if y[k] * (X[k] @ w + b) <= 0:
                w, b = w + lr * y[k] * X[k], b + lr * y[k]
        return w, b
    """
    assert "momentum" not in message_for("perceptron_epoch", code)


def test_a_weight_step_that_is_short_at_every_size_is_not_taken_for_clipping():
    edits = {"beta * mW + dW": "beta * mW + (1 - beta) * dW", "beta * mb + db": "db / len(rows)"}
    assert "clipping" not in message_for("train_classifier", edits)
