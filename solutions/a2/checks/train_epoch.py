from typing import Any

import numpy as np

from autograder.exercise import (
    Array,
    Calls,
    Cases,
    Exercise,
    Faults,
    Names,
    Observation,
    Rng,
    Runs,
    holds_integers,
    named,
)
from course.checking.suite import ENDLESS
from solutions import draw
from solutions.a2.checks import gradients, network_terms
from solutions.a2.checks.networks import (
    LIBRARY_NETWORKS,
    integer_task,
    large_gradient,
    rows_apart,
    task,
)
from solutions.a2.reference import Layers, train_epoch
from solutions.slips import IN_ORDER


def cases(rng: Rng) -> Cases:
    chain = task(rng, 2, [1, 1, 1]) | dict(lr=draw.positive(rng, 1.2, 3))
    yield chain | dict(batch_size=1, role="two batches")
    for case in rows_apart(chain):
        yield case | dict(batch_size=len(case["X"]))
    for n, batch_size, sizes in [
        (3, 2, [2, 1]),
        (2, 5, [2, 2]),
        (4, 2, [2, 2, 2]),
        (9, 4, [3, 4, 2, 2]),
        (8, 3, [2, 1]),
    ]:
        yield task(rng, n, sizes) | dict(lr=draw.positive(rng, 1.2, 3), batch_size=batch_size)
    yield integer_task(rng) | dict(lr=draw.positive(rng, 0.3, 0.8), batch_size=3)
    # The error is small, and the step raises the loss. It must still be taken.
    layers, X, T = [(np.array([[0.0001]]), np.array([-0.25]))], np.array([[10000.0]]), [[0.66]]
    yield large_gradient() | dict(layers=layers, X=X, T=np.array(T), lr=1.5, batch_size=1)
    yield named(
        "there are fewer examples than inputs", **task(rng, 2, [3, 1]), lr=2.5, batch_size=1
    )


def case_names(layers: Layers, X: Array, batch_size: int) -> Names:
    return {
        "there is one example": len(X) == 1,
        "there is one batch": len(X) <= batch_size,
        "there are several batches": len(X) > batch_size,
        "a batch has several rows": min(len(X), batch_size) > 1,
        "the last batch is short": len(X) % batch_size > 0,
        "there are two layers or more": len(layers) > 1,
        "X holds integers": holds_integers(X),
    }


def watch(backprop_calls: Calls, X: Array, T: Array, batch_size: int) -> Observation:
    from itertools import groupby

    examples = np.hstack([X, T]).tolist()
    if not backprop_calls or len(np.unique(examples, axis=0)) < len(X):
        return None
    # Calls at the same weights make one step, because a batch may be worked a row at a time.
    steps: dict[str, list[int]] = {}
    for (layers, inputs, targets), _ in backprop_calls:
        inputs, targets = (
            np.reshape(inputs, (-1, X.shape[1])),
            np.reshape(targets, (-1, T.shape[1])),
        )
        rows = np.hstack([inputs, targets]).tolist() if len(inputs) == len(targets) else [None]
        if any(row not in examples for row in rows):
            message = "`backprop` gets an example that is not a row of X with its own row of T."
            return "rows-not-paired", message, ""
        weights = repr([np.ravel(part).tolist() for layer in layers for part in layer])
        steps.setdefault(weights, []).extend(map(examples.index, rows))
    batches = [sorted(rows) for rows in steps.values()]
    wanted = [[k for k in range(len(X)) if k // batch_size == n] for n in range(len(X))]
    wanted, used = [rows for rows in wanted if rows], [k for rows in batches for k in rows]
    detail = f"rows given to `backprop` at each set of weights: got {batches}, expected {wanted}"
    if batches == wanted:
        return None
    # A repeated call may be harmless, and then the calls prove nothing.
    assert len(backprop_calls) == len(batches) or [sorted({*rows}) for rows in batches] != wanted
    if batches == wanted[:-1]:
        return "last-batch-unused", "the last batch never reaches `backprop`.", detail
    if len(set(used)) < len(X):
        if used != sorted(used):
            return (
                "rows-sampled",
                "the rows are not taken in their order, and some are never used.",
                detail,
            )
        return (
            "rows-unused",
            "some rows never reach `backprop`. Each row should be in exactly one batch.",
            detail,
        )
    if len(used) > len(X) and batches == wanted * (len(batches) // len(wanted)):
        return (
            "extra-epochs",
            "it goes through the examples more than once. One pass is all.",
            detail,
        )
    if len(used) > len(X) and [rows for rows, _ in groupby(batches)] == wanted:
        message = (
            "`backprop` gets one batch again after the weights have moved. A batch should give "
            "one gradient, for one step in all the layers."
        )
        return "batch-reused", message, detail
    if len(used) > len(X):
        return "rows-reused", "some rows reach `backprop` more than once in the epoch.", detail
    if len(batches) == 1 and len(backprop_calls) > 1:
        return (
            "weights-not-passed-on",
            (
                "every call to `backprop` gets the same weights. Each batch should start from the "
                "step before it."
            ),
            detail,
        )
    if used != sorted(used):
        return (
            "rows-reordered",
            "the rows are not taken in their order. The task takes them from row 0 on.",
            detail,
        )
    if len(batches) == len(X):
        message = "the weights move after every row. The rows of a batch should share one step."
        return "a-step-for-each-row", message, detail
    if len(X) % batch_size and batches == [*wanted[:-2], wanted[-2] + wanted[-1]]:
        message = (
            "the rows that are left over join the batch before them. They should make a short "
            "batch of their own."
        )
        return "short-batch-merged", message, detail
    if len(batches) == 1:
        message = "all the rows make one step. Each `batch_size` rows should make their own."
        return "one-step-for-the-epoch", message, detail
    return "wrong-batches", "the rows are not cut into batches of `batch_size`.", detail


def observe(result: Any, backprop_calls: Calls, lr: float) -> Observation:
    from course.checking.causes.steps import departure, flat

    visits: dict[bytes, list[Any]] = {}
    for (layers, _, _), returned in backprop_calls:
        visits.setdefault(flat(layers).tobytes(), [layers]).append(flat(returned))
    path = [*(visit[0] for visit in visits.values()), result]
    points, totals = [*map(flat, path)], [np.sum(visit[1:], axis=0) for visit in visits.values()]
    weights = flat([(np.ones_like(W), np.zeros_like(b)) for W, b in result])
    if not visits or not (fault := departure(points, totals, lr, weights=weights)):
        return None
    name, how, detail = fault
    of_last_rows = departure(points, [visit[-1] for visit in visits.values()], lr)
    if not of_last_rows or of_last_rows[0] == "step-length" != name:
        name, how = "last-example-only", "a step uses only one row's gradient. The rows add."
    elif any(np.array_equal(*each) for old, new in zip(path[0], result) for each in zip(old, new)):
        name, how = "never-moves", "some W or b stays where it was. Every layer's must move."
    return name, f"`backprop` gets the right batches, but {how}", detail


def two_batches(runs: Runs) -> Faults:
    from course.checking.causes.gradients import close, parts, ways_of_combining

    if any(run.watched for run in runs):
        return
    roles = runs.by_role()
    first, both, apart = (roles[role] for role in ("first row", "both rows", "two batches"))
    ways = ways_of_combining(first, roles["second row"], both)
    one, got, right = (
        np.concatenate(each) for each in (parts(first), parts(apart), parts(apart, apart.expected))
    )
    if all(map(close, parts(apart), parts(both))) and not close(got, one):
        if ways.keys() & {"sum", "mean-for-sum"}:
            message = (
                "on this input two batches give what one batch of all their rows gives. Each "
                "batch should take its own step, from the weights that the one before it left."
            )
            yield "one-step-for-the-epoch", message, apart
        elif not apart.wrong:
            message = (
                "on this input one batch of two rows gives what two batches of one row give. The "
                "rows of a batch should share one step, from one set of weights."
            )
            yield "a-step-for-each-row", message, both
        elif not ways:
            message = (
                "on this input `batch_size` 1 and 2 give the same result. Each `batch_size` rows "
                "should make one batch, and share one step."
            )
            yield "batch-size-ignored", message, apart
    elif not ways and "sum" in ways_of_combining(first, roles["second row"], apart):
        message = (
            "on this input the two rows share a step, and with `batch_size` 2 they do not. It is "
            "the number of rows in a batch, and not the number of batches."
        )
        yield "size-for-count", message, apart
    elif apart.wrong and not first.wrong:
        carried, rate = (got - right)[0] / one[0], (got - one)[0] / (right - one)[0]
        if carried > 0 and close(got, right + carried * one):
            message = (
                "on this input the first step is applied again with the next batch. Each step "
                "should come from its own batch alone, with nothing carried over."
            )
            yield "momentum-added", message, apart
        elif rate > 0 and close(got, one + rate * (right - one)):
            size = "short" if rate < 1 else "long"
            message = (
                f"on this input the first step is right, but the second is too {size}. Every "
                "batch should use the same `lr`."
            )
            yield "rate-changes", message, apart


exercise = Exercise(
    train_epoch,
    cases,
    points=3,
    terms=network_terms.train_epoch,
    advice=IN_ORDER
    | {
        "the last batch is short": "The last batch takes whatever rows are left.",
        ENDLESS: "Each batch starts where the one before ended, until no row is left.",
    },
    unit="layer",
    backwards=True,
    updates=("layers",),
    watch=watch,
    observe=observe,
    survey=[gradients.survey, two_batches],
    section="04: The training loop",
    case_names=case_names,
    returns=("W", "b"),
    forbids=LIBRARY_NETWORKS,
    hidden_rounds=2,
)

STEP = "(W - lr * dW, b - lr * db)"
STARTS = "range(0, len(X), batch_size)"
KEEP_FIRST = {"for start": "first = layers\nfor start"}


def at_rate(rate: str) -> dict[str, str]:
    return {STEP: STEP.replace("lr", rate)}


exercise.mistake(
    "short-batch-dropped",
    "rows that do not fill a batch are never learned from. The last batch may be short.",
    {STARTS: "range(0, len(X) - batch_size + 1, batch_size)"},
)
exercise.mistake(
    "steps-uphill",
    "each step has the wrong sign. The loss grows along the gradient, so move against it.",
    at_rate("-lr"),
)
exercise.mistake(
    "batch-averaged",
    "each step uses the batch's mean gradient. That is a common convention, but this task steps "
    "by the sum.",
    at_rate("lr / len(X[rows])"),
)
exercise.mistake(
    "divided-by-batch-size",
    "each step is divided by `batch_size`. This task steps by the summed gradient as it is.",
    at_rate("lr / batch_size"),
)
exercise.mistake(
    "divided-by-n",
    "each step is divided by the number of examples. This task steps by the summed gradient as "
    "it is.",
    at_rate("lr / len(X)"),
)
exercise.mistake("rate-ignored", "the steps ignore `lr`.", at_rate("1"))
exercise.mistake(
    "one-step-for-the-epoch",
    "on the check's cases every gradient is taken at the starting weights, which makes one big "
    "step. Each batch of `batch_size` rows should see the step before it.",
    KEEP_FIRST | {"backprop(layers": "backprop(first"},
)
exercise.mistake(
    "last-batch-only",
    "only the last batch has any effect. Every batch should take a step, from the layers that "
    "the step before it made.",
    {STARTS: f"{STARTS}[-1:]"},
)
exercise.mistake(
    "every-step-from-the-start",
    "the gradients follow the latest weights, but each step is taken from the starting ones, so "
    "it undoes the step before.",
    KEEP_FIRST | {"zip(layers": "zip(first"},
)
exercise.mistake(
    "returns-after-first-batch",
    "only the first batch is learned from. Each later batch should take the next `batch_size` "
    "rows, and a step of its own.",
    {STARTS: "[0]"},
)
exercise.mistake(
    "whole-set-for-each-batch",
    "each step uses the gradient of the whole data set. It should use one batch's.",
    {"X[rows], T[rows]": "X, T"},
)
exercise.mistake(
    "batches-overlap",
    "a batch starts at every row, so the batches overlap. Each should start where the last ended.",
    {STARTS: "range(len(X))"},
)
exercise.mistake(
    "batch-number-for-row",
    "batch 1 starts at row 1, and batch 2 at row 2. A batch's number is not the row at which it "
    "starts.",
    {STARTS: f"range(len({STARTS}))"},
)
exercise.mistake(
    "a-step-for-each-row",
    "the weights move after every row. The rows of a batch share one step, from one set of "
    "weights.",
    {"for start": "batch_size = 1\nfor start"},
)
exercise.mistake(
    "batch-one-row-short",
    "each full batch misses its last row. It should have `batch_size` rows.",
    {"start + batch_size": "start + batch_size - 1"},
)
exercise.mistake(
    "batch-one-row-long",
    "each batch also takes the first row of the next one. It should have `batch_size` rows.",
    {"start + batch_size": "start + batch_size + 1"},
)
exercise.mistake(
    "batches-evened-out",
    "the rows are shared out evenly among the batches. Every batch but the last should have "
    "exactly `batch_size` rows.",
    {
        f"start in {STARTS}": f"rows in np.array_split(range(len(X)), len({STARTS}))",
        "    rows = slice(start, start + batch_size)\n": "",
    },
)
exercise.mistake(
    "last-lone-row-dropped",
    "a last batch of one row is never learned from. A batch may start at the very last row.",
    {STARTS: "range(0, len(X) - 1, batch_size)"},
)
exercise.mistake(
    "bias-not-updated",
    "the biases never move. They learn too.",
    {"b - lr * db": "b"},
)
exercise.mistake(
    "bias-without-rate",
    "the step in b ignores the learning rate. It scales both steps.",
    {"lr * db": "db"},
)
exercise.mistake(
    "bias-moves-backwards",
    "the step in b has the wrong sign. Like a weight, a bias should move against its gradient.",
    {"b - lr": "b + lr"},
)
exercise.mistake(
    "nothing-moves",
    "the layers come back as they went in: each step is 0, or is not kept in the result.",
    "return layers",
)
exercise.mistake(
    "updated-before-passed-back",
    "δ comes back through weights that have already moved. The whole gradient belongs to one set "
    "of weights, so find all of it before you change any.",
    """
    layers = list(layers)
    for start in range(0, len(X), batch_size):
        As = [X[start : start + batch_size]]
        for W, b in layers:
            As.append(1 / (1 + np.exp(-As[-1] @ W - b)))
        blame = As[-1] - T[start : start + batch_size]
        for k, (W, b) in reversed(list(enumerate(layers))):
            delta = blame * As[k + 1] * (1 - As[k + 1])
            layers[k] = (W - lr * As[k].T @ delta, b - lr * delta.sum(axis=0))
            blame = delta @ layers[k][0].T
    return layers
    """,
)
exercise.mistake(
    "weights-move-backwards",
    "the step in W has the wrong sign. A weight should move against its gradient.",
    {"W - lr": "W + lr"},
)

exercise.right_answer("""
    layers = [[W.copy(), b.copy()] for W, b in layers]
    waiting = []
    for i in range(len(X)):
        waiting.append(backprop(layers, X[i : i + 1], T[i : i + 1]))
        if len(waiting) == batch_size or i == len(X) - 1:
            for gradients in waiting:
                for layer, (dW, db) in zip(layers, gradients):
                    layer[0] -= lr * np.array(dW)
                    layer[1] -= lr * np.ravel(db)
            waiting = []
    return [[W.tolist(), b.tolist()] for W, b in layers]
""")
exercise.right_answer("""
    cuts = np.arange(batch_size, len(X), batch_size)
    for inputs, targets in zip(np.split(X, cuts), np.split(T, cuts)):
        layers = tuple(
            tuple(np.float32(old - lr * np.reshape(slope, old.shape)) for old, slope in zip(*pair))
            for pair in zip(layers, backprop(layers, inputs, targets))
        )
    return layers
""")
