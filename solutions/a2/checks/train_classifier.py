from typing import Any

import numpy as np

from autograder.exercise import Array, Calls, Cases, Exercise, Faults, Names, Observation, Rng, Runs
from solutions import draw
from solutions.a2.checks import classifier_terms, gradients
from solutions.a2.checks.networks import LIBRARY_NETWORKS, network_names, random_layers
from solutions.a2.reference import Layers, train_classifier
from solutions.slips import IN_ORDER


def _task(rng: Rng, sizes: list[int], labels: list[int], has_momentum: bool) -> dict[str, Any]:
    shape = len(labels), sizes[0]
    return dict(
        layers=random_layers(rng, sizes),
        # Small inputs, so that no softmax saturates and hides a wrong step.
        X=np.round(rng.uniform(0.3, 0.9, shape), 2) * rng.choice([-1, 1], shape),
        labels=np.array(labels),
        lr=draw.positive(rng, 0.1, 0.4),
        beta=draw.positive(rng, 0.6, 0.85) if has_momentum else 0.0,
    )


def cases(rng: Rng) -> Cases:
    def steps(*batches: list[int], **more: str) -> dict[str, Any]:
        return dict(batches=[np.array(rows) for rows in batches], **more)

    # Each row has a feature to itself, so that one gradient can be followed through the steps.
    apart = _task(rng, [3, 2], [1, 0], True)
    apart["X"] = apart["X"] * np.eye(2, 3) + 0
    yield apart | steps([0], role="one step")
    yield apart | steps([0], [1], [1], role="three steps")
    yield _task(rng, [1, 2], [0, 1], False) | steps([1], [0])
    chain = _task(rng, [1, 1, 2], [1, 0], False)
    for role, rows in [("both rows", [0, 1]), ("first row", [0]), ("second row", [1])]:
        yield chain | steps(rows, role=role)
    # The numbers of examples, classes and rows in a step all differ, so no divisor hides another.
    yield _task(rng, [2, 3], [1, 0, 1, 0], True) | steps([2, 0], [1], [0, 1])
    yield _task(rng, [2, 2, 2], [1, 0, 1], True) | steps([2, 1], [1, 1])
    deep = _task(rng, [3, 4, 2, 3], [2, 0, 1, 2, 0], True)
    yield deep | steps([4, 0, 2], [3, 1], [1, 2, 4], [0, 3])
    layers, X = [(np.array([[0.02, -0.01]]), np.array([0.25, -0.5]))], np.array([[40.0]])
    # β is 0, as in the small step that this is compared with.
    large = dict(layers=layers, X=X, labels=np.array([1]), lr=0.25, beta=0.0)
    yield large | steps([0], role="large gradient")


def case_names(layers: Layers, X: Array, labels: Array, batches: list[Array], beta: float) -> Names:
    return {
        **network_names(layers, X),
        "there is one step": len(batches) == 1,
        "there are several steps": len(batches) > 1,
        "β is 0": beta == 0,
        "there are several steps and β is above 0": len(batches) > 1 and beta > 0,
        "a mini-batch has several rows": any(len(rows) > 1 for rows in batches),
        "a mini-batch has no example of the last class": any(
            labels[rows].max() < len(layers[-1][1]) - 1 for rows in batches
        ),
    }


def observe(
    result: Any,
    general_backprop_calls: Calls,
    X: Array,
    batches: list[Array],
    lr: float,
    beta: float,
) -> Observation:
    """Only the weights that reach `general_backprop` show which step goes wrong."""
    from itertools import accumulate

    from course.checking.causes.steps import departure, flat

    calls = general_backprop_calls
    points = [*(flat(given[0]) for given, _ in calls), flat(result)]
    used = [sorted(np.atleast_2d(given[1]).tolist()) for given, _ in calls]
    wanted = [sorted(X[rows].tolist()) for rows in batches]
    if len(calls) > len(batches) and np.diff(points, axis=0).any(axis=1).all():
        if all(len(rows) == 1 for rows in used) and len(used) == sum(map(len, wanted)):
            return "step-for-each-row", "each row takes a step. A mini-batch should take one.", ""
        if len(wanted) > 1 and used == wanted * (len(used) // len(wanted)):
            return "extra-epochs", "it goes through `batches` more than once.", ""
    if 0 < len(calls) < len(batches) and all(rows in wanted for rows in used):
        return "batch-unused", "some mini-batch never reaches `general_backprop`.", ""
    if len(calls) != len(batches):
        return None
    if used != wanted:
        return (
            "wrong-rows",
            "`general_backprop` is not given each mini-batch's rows of X in turn.",
            "",
        )
    if len(calls) > 1 and not np.diff(points[:-1], axis=0).any():
        message = (
            "every call to `general_backprop` gets the same weights. Each mini-batch should "
            "start from the step before it."
        )
        return "weights-not-passed-on", message, ""
    given = np.array([flat(each) for _, each in calls])
    sums = [*accumulate(given, lambda m, gradient: beta * m + gradient)]
    if len(calls) > 1 and np.allclose(points[1:], points[0] - lr * np.array(sums)):
        message = "each step is taken from the starting weights, so it undoes the step before."
        return "every-step-from-the-start", message, ""
    weights = flat([(np.ones_like(W), np.zeros_like(b)) for W, b in result])
    if fault := departure(points, given, lr, beta, weights):
        if (
            beta
            and len(calls) > 1
            and np.allclose(points[1], points[0] - lr * (1 + beta) * given[0])
        ):
            message = (
                "the second gradient is taken 1 + β steps from the start. It should be taken "
                "one step from the start: this task does not use Nesterov's momentum."
            )
            return "nesterov-momentum", message, ""
        means = given / [[len(rows)] for rows in batches]
        if departure(points, means, lr, beta):
            return fault
        return (
            "mean-for-sum",
            "a gradient is divided by the size of its mini-batch. Our loss is a sum.",
            "",
        )
    message = (
        "each step follows the gradients that `general_backprop` gave, but the result is wrong. "
        "That function should get the latest weights, each row's own label, tanh, its derivative "
        "and the gradient of the loss."
    )
    return "wrong-network", message, ""


def momentum(runs: Runs) -> Faults:
    from course.checking.causes.gradients import close, parts

    one, three = (runs.by_role()[role] for role in ("one step", "three steps"))
    # Only the first mini-batch has the first feature, and none has the last.
    start, total = (parts(run)[0].reshape(3, -1) for run in (one, three))
    beta, lr, carried = three.beta, three.lr, total[0, 0] / start[0, 0] - 1
    if start[-1].any() and not any(run.wrong for run in runs.where("β is 0")):
        message = (
            "on this input a weight moves though its gradient is 0. It should move by −lr times "
            "m, which starts at 0."
        )
        yield "momentum-does-not-start-at-zero", message, one
    if total[-1].any() or not np.isfinite(carried) or close(carried, beta + beta**2):
        return
    factor = np.sqrt(carried + 0.25) - 0.5
    ways = {
        "is not carried on to later steps": abs(carried) < 1e-6,
        "is carried on for one step only, with no running sum": close(carried, beta),
        "is carried on for one step only, and there without `lr`": close(carried, beta / lr),
        "is carried on in full, and never fades": close(factor, 1),
        "is carried on with the wrong sign": close(carried, beta**2 - beta),
        "is carried on with a factor of lr·β": close(factor, lr * beta),
        "is carried on with a factor of 1 − β": close(factor, 1 - beta),
        "is carried on with a factor that is not β": close(factor, round(factor, 2)),
        "has the wrong share in later steps": not any(run.wrong for run in runs.where("β is 0")),
    }
    if how := next(filter(ways.get, ways), ""):
        message = (
            f"on this input the first gradient {how}. Each mini-batch should take a step with "
            "momentum: m becomes β m plus the new gradient, and the step is −lr times m."
        )
        yield "wrong-momentum", message, three


exercise = Exercise(
    train_classifier,
    cases,
    points=3,
    observe=observe,
    survey=[gradients.survey, momentum],
    advice=IN_ORDER
    | {
        "a mini-batch has no example of the last class": (
            "The number of classes is the width of the last layer."
        ),
    },
    terms=classifier_terms.train_classifier,
    section="05: A network from end to end",
    case_names=case_names,
    returns=("W", "b"),
    unit="layer",
    backwards=True,
    updates=("layers",),
    forbids=LIBRARY_NETWORKS,
    hidden_rounds=2,
)

MOMENTUM = "06: Momentum and Adam"
SUMS = "(beta * mW + dW, beta * mb + db)"
DERIVATIVE = "1 - np.tanh(Z) ** 2"

exercise.mistake(
    "momentum-missing",
    "each step uses the latest gradient alone. It should use m, a running sum that starts at 0 "
    "once and lasts from one mini-batch to the next.",
    {SUMS: "(dW, db)"},
    section=MOMENTUM,
)
exercise.mistake(
    "momentum-for-weights-only",
    "the biases have no momentum. Each bias has its own running sum, as each weight has.",
    {"beta * mb + db": "db"},
    section=MOMENTUM,
)
exercise.mistake(
    "running-mean-for-sum",
    "the new gradient is multiplied by 1 − β, as in Adam. Our m is a running sum, not a mean.",
    {SUMS: "(beta * mW + (1 - beta) * dW, beta * mb + (1 - beta) * db)"},
    section=MOMENTUM,
)
exercise.mistake(
    "beta-on-the-gradient",
    "β multiplies the new gradient. It should multiply the old m.",
    {SUMS: "(mW + beta * dW, mb + beta * db)"},
    section=MOMENTUM,
)
exercise.mistake(
    "step-before-momentum",
    "each step uses the old m, so the first step does nothing. Update m first, and then step.",
    {"    m = [(beta": "    old, m = m, [(beta", "zip(layers, m)": "zip(layers, old)"},
    section=MOMENTUM,
)
exercise.mistake(
    "mean-for-sum",
    "each gradient is divided by the size of its mini-batch. Our loss is a sum over the rows.",
    {SUMS: "(beta * mW + dW / len(rows), beta * mb + db / len(rows))"},
)
exercise.mistake(
    "step-along-the-gradient",
    "each step has the wrong sign. The loss grows along the gradient, so move against it.",
    {"(W - lr * mW, b - lr * mb)": "(W + lr * mW, b + lr * mb)"},
)
exercise.mistake(
    "tanh-derivative-from-activation",
    "the derivative of tanh is computed as 1 − Z², at the pre-activation. That formula is for "
    "the activation. Note that `g_prime` is given the pre-activation.",
    {DERIVATIVE: "1 - Z**2"},
    section="04: Choosing the activation function",
)
exercise.mistake(
    "sigmoid-hidden-units",
    "the hidden units are sigmoids. This network uses tanh.",
    {DERIVATIVE: "sigmoid(Z) * (1 - sigmoid(Z))", "np.tanh,": "sigmoid,"},
)
exercise.mistake(
    "sigmoid-network",
    "the gradients are those of `backprop`, with sigmoids and the squared error. This network has "
    "tanh units, a linear last layer and the cross-entropy.",
    {
        "general_backprop": "backprop",
        "labels[rows], *tanh, cross_entropy_gradient": "np.eye(len(layers[-1][1]))[labels[rows]]",
    },
)
exercise.mistake(
    "softmax-applied-twice",
    "the softmax is applied twice. `cross_entropy_gradient` takes logits, and applies it itself.",
    {"cross_entropy_gradient": "lambda Z, c: cross_entropy_gradient(softmax(Z), c)"},
    section="05: Softmax and cross-entropy",
)
exercise.mistake(
    "every-row-in-every-step",
    "every step uses all the examples. It should use the rows that its mini-batch lists.",
    {"X[rows], labels[rows]": "X, labels"},
)
exercise.mistake(
    "labels-of-other-rows",
    "the inputs come from the rows of the mini-batch, but the labels come from the first rows.",
    {"labels[rows]": "labels[: len(rows)]"},
)
exercise.mistake(
    "one-step-at-the-end",
    "m takes in every mini-batch, but the weights move only once. Each mini-batch takes a step.",
    {"    layers = [(W": "    last = [(W", "return layers": "return last"},
)
exercise.mistake(
    "first-batch-only",
    "only the first mini-batch is used. Training should go on, and return after the last one.",
    {"in batches": "in batches[:1]"},
)

exercise.right_answer("""
    theta = [np.array(part, float) for layer in layers for part in layer]
    velocity = [np.zeros_like(part) for part in theta]
    for rows in batches:
        A = [X[rows]]
        for W, b in zip(theta[:-2:2], theta[1:-2:2]):
            A.append(np.tanh(A[-1] @ W + b))
        delta = np.exp(A[-1] @ theta[-2] + theta[-1])
        delta /= delta.sum(axis=1, keepdims=True)
        delta[range(len(rows)), labels[rows]] -= 1
        for k in range(len(layers) - 1, -1, -1):
            velocity[2 * k] = beta * velocity[2 * k] - lr * A[k].T @ delta
            velocity[2 * k + 1] = beta * velocity[2 * k + 1] - lr * delta.sum(axis=0)
            delta = delta @ theta[2 * k].T * (1 - A[k] ** 2)
        for part, change in zip(theta, velocity):
            part += change
    return list(zip(theta[::2], theta[1::2]))
""")
exercise.right_answer({DERIVATIVE: "1 / np.cosh(Z) ** 2"})
