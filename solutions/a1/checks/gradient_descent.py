from functools import partial
from typing import Any

import numpy as np

from autograder.exercise import (
    Array,
    Cases,
    Exercise,
    Faults,
    Names,
    Observation,
    Rng,
    Runs,
    holds_integers,
)
from solutions import draw
from solutions.a1.reference import gradient_descent


def bowl(x: Array, centre: Array) -> Array:
    """The gradient of ‖x − centre‖²."""
    return 2 * (x - centre)


def valley(x: Array, A: Array) -> Array:
    """The gradient of Σ log cosh(Ax)."""
    return np.tanh(A @ x) @ A


def cases(rng: Rng) -> Cases:
    for d, lr, steps in [(1, 0.25, 2), (2, 0.1, 1), (2, 0.3, 0), (3, 1.1, 2), (2, 0.45, 30)]:
        x0 = draw.numbers(rng, d)
        yield dict(
            grad=partial(bowl, centre=x0 + rng.choice([-2, 3], d)), x0=x0, lr=lr, steps=steps
        )
    yield dict(
        grad=partial(bowl, centre=np.array([4.7, -3.4])), x0=draw.integers(rng, 2), lr=0.2, steps=3
    )
    for d, steps in [(2, 5), (4, 12)]:
        grad = partial(valley, A=draw.numbers(rng, 3, d, scale=0.5))
        yield dict(
            grad=grad, x0=draw.numbers(rng, d), lr=draw.positive(rng, 0.05, 0.2), steps=steps
        )


def case_names(x0: Array, steps: int) -> Names:
    return {
        "there are no steps": steps == 0,
        "there is one step": steps == 1,
        "there are two steps or more": steps > 1,
        "x0 has several entries": len(x0) > 1,
        "x0 holds integers": holds_integers(x0),
    }


def watch(result: Any, expected: Array, grad: Any) -> Observation:
    path = np.reshape(result, (len(result), *expected.shape[1:]))
    if not 1 < len(path) < len(expected) - 1 or not np.allclose(path, expected[: len(path)]):
        return None
    if np.linalg.norm(grad(path[-1])) > 1e-2 * np.linalg.norm(grad(path[0])):
        return None
    message = (
        "its steps are right, but it stops early. The task takes all `steps` steps, even when "
        "the gradient has become small."
    )
    return "stops-early", message, ""


def survey(runs: Runs) -> Faults:
    """Only a path with both large and small gradients tells clipping from steps of one size."""
    from course.checking.causes.steps import descent

    for run in (run for run in runs.judged("x0 has several entries") if run.wrong):
        said = descent(np.reshape(run.result, run.expected.shape), run.grad, run.lr)
        if said and said[0] == "gradient-clipped":
            yield said[0], f"on this input {said[1]}", run
            return


def observe(result: Any, expected: Array, x0: Array, grad: Any, lr: float) -> Observation:
    from course.checking.causes.steps import descent

    path = np.reshape(result, expected.shape).astype(float)
    if len(path) == 1:
        return None
    if not np.allclose(path[0], x0):
        return "wrong-start", "the first row of the path is not x0.", ""
    if not path[-1].any() and len(path) > 2 and np.allclose(path[1], expected[1]):
        message = "the last row of the path is all zeros. It should hold the point after `steps`"
        return "row-not-filled", f"{message} steps.", ""
    said = descent(path, grad, lr)
    if said and said[0] in ("steps-of-one-size", "gradient-clipped") and len(x0) == 1:
        return None  # Two numbers fit many rules.
    # Where the gradient is linear, many faults give the path of momentum or of decay.
    is_linear = np.allclose(grad(x0 + 1.0) + grad(x0 - 1.0), 2 * grad(x0))
    needs_curve = ("momentum-added", "weight-decay", "gradient-unused", "values-replaced")
    return None if is_linear and said and said[0] in needs_curve else said


exercise = Exercise(
    gradient_descent,
    cases,
    points=4,
    unit="row",
    survey=survey,
    watch=watch,
    observe=observe,
    section="03: The gradient descent algorithm",
    case_names=case_names,
)

exercise.mistake(
    "walks-uphill",
    "each step increases the function. The gradient points the way in which the function grows "
    "fastest.",
    {"x - lr": "x + lr"},
)
exercise.mistake("rate-ignored", "the steps ignore `lr`.", {"lr * ": ""})
exercise.mistake(
    "gradient-at-the-start",
    "every step uses the gradient at x0. The gradient changes as you move, so compute it again.",
    {"grad(x)": "grad(x0)"},
)
exercise.mistake(
    "every-step-from-the-start",
    "every step starts from x0. Each should start from where the last one ended.",
    {"path[-1]": "x0"},
)
exercise.mistake(
    "start-left-out",
    "the path leaves out its starting point. With x0 first, it has one more row than `steps`.",
    {"np.array(path)": "np.array(path)[1:]"},
)
exercise.mistake(
    "last-point-left-out",
    "the path lacks its last point. Two steps visit three points.",
    {"np.array(path)": "np.array(path)[:-1]"},
)
exercise.mistake(
    "one-step-too-few",
    "it takes one step too few. The starting point is a row of the path but not a step.",
    {"range(steps)": "range(steps - 1)"},
)
exercise.mistake(
    "one-step-too-many",
    "it takes one step too many. The path has steps + 1 rows because x0 is one of them.",
    {"range(steps)": "range(steps + 1)"},
)
exercise.mistake(
    "end-point-only",
    "this is the final point alone. The task asks for every point on the way.",
    {"np.array(path)": "path[-1]"},
)
exercise.mistake(
    "one-array-many-times",
    "every row shows the final point. Each point needs an array of its own: a step in place also "
    "changes every row that is the same array.",
    {"np.array(path)": "np.array([path[-1]] * len(path))"},
)
exercise.mistake(
    "one-array-after-the-start",
    "every row after x0 shows the final point. Each point needs an array of its own: a step in "
    "place also changes every row that is the same array.",
    {"np.array(path)": "np.array([x0] + [path[-1]] * steps)"},
)
exercise.mistake(
    "integer-path",
    "when x0 holds integers, the path is cut to integers. An array made from x0 has its type.",
    {"x - lr * grad(x)": "(x - lr * grad(x)).astype(x0.dtype)"},
)
exercise.mistake(
    "unit-length-steps",
    "every step has length lr. Here the step is proportional to the gradient, so it shortens as "
    "the gradient shrinks.",
    {"lr * grad(x)": "lr * grad(x) / np.linalg.norm(grad(x))"},
)
exercise.mistake(
    "start-overwritten",
    "the first row shows the final point, and it should be x0. The start needs an array of its "
    "own, which no step changes in place.",
    {"np.array(path)": "np.array([path[-1], *path[1:]])"},
)
exercise.mistake(
    "start-twice",
    "x0 appears twice, and the last point is missing. Record each point after its step.",
    {"np.array(path)": "np.array([x0, *path[:-1]])"},
)
exercise.mistake(
    "steps-from-x0",
    "the gradient is taken at the latest point, but the step starts from x0. Both belong to the "
    "latest point.",
    {"(x - lr": "(x0 - lr"},
)
exercise.mistake(
    "start-not-stored",
    "the path starts at the origin. Its first row should be x0.",
    {"[x0]": "[0 * x0]"},
)

exercise.right_answer("""
    path = np.empty((steps + 1, len(x0)))
    path[0] = x0
    for step in range(steps):
        path[step + 1] = path[step] - grad(path[step]) * lr
    return path
""")
exercise.right_answer("""
    x = x0.astype(float)
    path = [list(x)]
    while len(path) <= steps:
        x -= lr * grad(x)
        path.append(list(x))
    return path
""")
