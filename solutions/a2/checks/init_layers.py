from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from autograder.exercise import (
    Between,
    Cases,
    Exercise,
    Names,
    Observation,
    Rng,
    shaped,
)
from solutions.a2.checks.networks import LIBRARY_NETWORKS
from solutions.a2.reference import init_layers


def cases(rng: Rng) -> Cases:
    for sizes in [[3, 2], [2, 3, 1], [4, 1, 3, 2, 2], [2, 4000], [90, 90, 90], [200, 40, 200, 3]]:
        yield dict(sizes=sizes, rng=rng)


def statistics(result: Any, sizes: list[int]) -> dict[str, Any]:
    """Only a layer of 8,000 weights or more has enough of them to be measured."""
    assert isinstance(result, tuple | list), "return a list of layers"
    assert len(result) == len(sizes) - 1, (
        f"the result has length {len(result)}, expected {len(sizes) - 1}: a pair for each layer"
    )
    seen: dict = {"largest |bias|": 0.0}
    earlier: list[np.ndarray] = []
    for k, layer in enumerate(result, 1):
        assert isinstance(layer, tuple | list) and len(layer) == 2, "each layer should be (W, b)"
        W = shaped(layer[0], (sizes[k - 1], sizes[k]), f"W{k}")
        b = shaped(layer[1], (sizes[k],), f"b{k}")
        assert np.isfinite(W).all() and np.isfinite(b).all(), "it holds NaN or infinity"
        seen["largest |bias|"] = max(seen["largest |bias|"], abs(b).max())
        if W.size < 8000:
            continue
        assert np.ptp(W) > 0, "all the weights of a layer are equal"
        scaled = (W - W.mean()) / W.std()
        lines = scaled if sizes[k - 1] <= sizes[k] else scaled.T
        # Between independent lines, each of these overlaps is close to a standard normal.
        overlaps = (lines @ lines.T)[~np.eye(len(lines), dtype=bool)] / lines.shape[1] ** 0.5
        least = 0.3 if len(lines) > 30 else 0
        sample = scaled.ravel()[:8000]
        repeats = any(abs(sample @ other) > 7 * 8000**0.5 for other in earlier)
        earlier.append(sample)
        seen[f"mean of W{k} ÷ its deviation"] = W.mean() / W.std()
        seen[f"variance of W{k} × d_in"] = W.var() * sizes[k - 1]
        seen[f"W{k} has independent entries"] = bool(least <= np.mean(overlaps**2) ** 0.5 < 7)
        seen[f"W{k} repeats an earlier layer's draws"] = repeats
    return seen


# Each bound is over 7 standard errors away for normal, uniform or Laplace weights.
CENTRED = Between(-0.08, 0.08)
LEAST_VARIANCE, MOST_VARIANCE = 0.82, 1.22


def measured(sizes: list[int]) -> dict[int, tuple[int, int]]:
    return {k: (m, n) for k, (m, n) in enumerate(pairwise(sizes), 1) if m * n >= 8000}


def expected(sizes: list[int]) -> dict[str, Any]:
    wanted: dict[str, Any] = {"largest |bias|": 0.0}
    for k in measured(sizes):
        wanted[f"W{k} has independent entries"] = True
        wanted[f"mean of W{k} ÷ its deviation"] = CENTRED
        wanted[f"variance of W{k} × d_in"] = Between(LEAST_VARIANCE, MOST_VARIANCE)
        wanted[f"W{k} repeats an earlier layer's draws"] = False
    return wanted


Symptom = Callable[[list[int]], dict[str, Any]]


def variance_of(formula: Callable[[int, int], float]) -> Symptom:
    """The symptom of an answer whose one fault is a variance of formula(d_in, d_out)."""

    def symptom(sizes: list[int]) -> dict[str, Any]:
        ratios = {k: formula(*shape) * shape[0] for k, shape in measured(sizes).items()}
        if all(LEAST_VARIANCE < ratio < MOST_VARIANCE for ratio in ratios.values()):
            return {}
        return expected(sizes) | {
            f"variance of W{k} × d_in": Between(0.88 * ratio, 1.12 * ratio)
            for k, ratio in ratios.items()
        }

    return symptom


def off_centre(sizes: list[int]) -> dict[str, Any]:
    means = {f"mean of W{k} ÷ its deviation": Between(0.5, np.inf) for k in measured(sizes)}
    return means and means | {"largest |bias|": 0.0} | independence(sizes, True)


def independence(sizes: list[int], holds: bool) -> dict[str, Any]:
    return {f"W{k} has independent entries": holds for k in measured(sizes)}


def repeated(sizes: list[int]) -> dict[str, Any]:
    repeats = {f"W{k} repeats an earlier layer's draws": True for k in list(measured(sizes))[1:]}
    return repeats and expected(sizes) | repeats


def case_names(sizes: list[int]) -> Names:
    return {
        "there is one layer": len(sizes) == 2,
        "there are two layers or more": len(sizes) > 2,
        "a weight matrix is not square": len(set(sizes)) > 1,
        "a layer has enough weights to be measured": bool(measured(sizes)),
    }


def observe(wrong: list[str], seen: dict[str, Any]) -> Observation:
    if wrong[0].startswith("mean"):
        return "not-centred", "a layer's weights are not centred on 0.", ""
    if not wrong[0].startswith("variance"):
        return None
    size = "large" if seen[wrong[0]] > 1 else "small"
    W = wrong[0].split()[2]
    message = (
        f"the variance of {W} is too {size}. It should be 1/d_in, where d_in is the layer's "
        "number of inputs, so the standard deviation is the square root of that."
    )
    return f"variance-too-{size}", message, ""


exercise = Exercise(
    init_layers,
    cases,
    points=2,
    observe=observe,
    section="06: The scale of initial weights",
    case_names=case_names,
    forbids=LIBRARY_NETWORKS,
    view=statistics,
    expect=expected,
    hidden_rounds=1,
)

DRAW = "rng.normal(0, 1 / np.sqrt(d_in), (d_in, d_out))"
DEVIATION = "1 / np.sqrt(d_in)"

exercise.mistake(
    "variance-for-deviation",
    "the variance is about 1/d_in², so 1/d_in is the standard deviation, and it should be the "
    "variance. Scaling a number by s scales its variance by s².",
    {DEVIATION: "1 / d_in"},
    symptom=variance_of(lambda d_in, d_out: 1 / d_in**2),
)
exercise.mistake(
    "not-scaled",
    "the variance is about 1 whatever the width. A pre-activation adds d_in terms, so each must "
    "shrink as d_in grows.",
    {DEVIATION: "1"},
    symptom=variance_of(lambda d_in, d_out: 1),
)
for name, deviation in [("a-tenth", 0.1), ("a-hundredth", 0.01)]:
    exercise.mistake(
        f"always-{name}",
        f"the standard deviation is about {deviation} whatever the width. It should depend on how "
        "many inputs the layer has.",
        {DEVIATION: str(deviation)},
        symptom=variance_of(lambda d_in, d_out, s=deviation: s**2),  # type: ignore[misc]
    )
exercise.mistake(
    "uniform-not-scaled",
    "the variance is about a third whatever the width. It should shrink as d_in grows.",
    {DRAW: "rng.uniform(-1, 1, (d_in, d_out))"},
    symptom=variance_of(lambda d_in, d_out: 1 / 3),
)
exercise.mistake(
    "root-taken-twice",
    "the variance is about 1/√d_in. That should be the standard deviation, and the variance "
    "its square.",
    {DEVIATION: "d_in**-0.25"},
    symptom=variance_of(lambda d_in, d_out: d_in**-0.5),
)
exercise.mistake(
    "scaled-by-outputs",
    "the variance is about 1/d_out. What matters is how many terms each unit adds up, and that is "
    "its number of inputs.",
    {DEVIATION: "1 / np.sqrt(d_out)"},
    symptom=variance_of(lambda d_in, d_out: 1 / d_out),
)
exercise.mistake(
    "uniform-too-narrow",
    "the variance is about a third of 1/d_in, and it should be 1/d_in. Note that a uniform draw "
    "between −a and a has variance a²/3, not a².",
    {DRAW: "rng.uniform(-1, 1, (d_in, d_out)) / np.sqrt(d_in)"},
    symptom=variance_of(lambda d_in, d_out: 1 / (3 * d_in)),
)
exercise.mistake(
    "unit-interval-too-narrow",
    "the variance is about a twelfth of 1/d_in, and it should be 1/d_in. Note that a uniform draw "
    "on an interval of length 1 has variance 1/12.",
    {DRAW: "(rng.random((d_in, d_out)) - 0.5) / np.sqrt(d_in)"},
    symptom=variance_of(lambda d_in, d_out: 1 / (12 * d_in)),
)
exercise.mistake(
    "twice-the-variance",
    "the variance is about 2/d_in. That is the rule for ReLU units, and this task asks for half "
    "of it.",
    {DEVIATION: "np.sqrt(2 / d_in)"},
    symptom=variance_of(lambda d_in, d_out: 2 / d_in),
)
exercise.mistake(
    "scaled-by-both-widths",
    "the variance is about 2/(d_in + d_out). That is a rule in common use, but ours depends on "
    "d_in alone.",
    {DEVIATION: "np.sqrt(2 / (d_in + d_out))"},
    symptom=variance_of(lambda d_in, d_out: 2 / (d_in + d_out)),
)
exercise.mistake(
    "scaled-up",
    "the variance is about d_in, so wider layers get larger weights. They need smaller ones.",
    {DEVIATION: "np.sqrt(d_in)"},
    symptom=variance_of(lambda d_in, d_out: d_in),
)
exercise.mistake(
    "not-centred",
    "the weights are not centred on 0: their mean is positive. The distribution should have as "
    "much below 0 as above it.",
    {DRAW: "rng.random((d_in, d_out)) / np.sqrt(d_in)"},
    symptom=off_centre,
)
exercise.mistake(
    "biases-not-zero",
    "the biases should start at 0. Random weights are enough to make the units differ.",
    {"np.zeros(d_out)": "rng.normal(size=d_out)"},
    symptom=lambda: {"largest |bias|": Between(1e-5, np.inf)},
)
exercise.mistake(
    "equal-weights",
    "all the weights of a layer are equal, so its units would compute the same thing. They "
    "should be independent draws, with a variance of 1/d_in.",
    {DRAW: "np.zeros((d_in, d_out))"},
)
exercise.mistake(
    "weights-not-independent",
    "the rows or columns of a weight matrix depend on one another. Each weight needs a draw of "
    "its own.",
    {DRAW: "np.tile(rng.normal(0, 1 / np.sqrt(d_in), (d_in, 1)), d_out)"},
    symptom=lambda sizes: independence(sizes, False),
)
exercise.mistake(
    "layers-share-their-draws",
    "a layer's weights follow those of an earlier layer. Each layer needs new draws from the one "
    "`rng`.",
    {
        "layers = []": "layers, seed = [], rng.integers(1000)",
        "rng.normal": "np.random.default_rng(seed).normal",
    },
    symptom=repeated,
)
exercise.mistake(
    "weights-transposed",
    "W has a row for each output. In this course a layer computes A W + b, so W has a row for "
    "each input.",
    {"(d_in, d_out))": "(d_out, d_in))"},
    section="04: From indices to matrices",
)
exercise.mistake(
    "a-bias-for-each-input",
    "b has an entry for each input. A bias belongs to a unit, so there is one for each output.",
    {"np.zeros(d_out)": "np.zeros(d_in)"},
    section="04: From indices to matrices",
)

exercise.right_answer("""
    layers = []
    for k in range(1, len(sizes)):
        limit = (3 / sizes[k - 1]) ** 0.5
        W = [rng.uniform(-limit, limit, sizes[k]) for _ in range(sizes[k - 1])]
        layers.append([W, [0] * sizes[k]])
    return layers
""")
exercise.right_answer("""
    shapes = zip(sizes[:-1], sizes[1:])
    return [(rng.choice([-1, 1], (m, n)) / m**0.5, np.zeros((1, n))) for m, n in shapes]
""")
exercise.right_answer({DRAW: "rng.laplace(0, (2 * d_in) ** -0.5, (d_out, d_in)).T.astype('f4')"})
