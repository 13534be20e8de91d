import itertools
from collections.abc import Callable
from functools import partial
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
    Observations,
    Rng,
    Runs,
    Tolerance,
)
from solutions.a6.reference import grid_search


def look_up(*, grid: dict[str, list[Any]], table: Array, **settings: Any) -> float:
    """Reads the score from a table that has an axis for each name in the grid."""
    if settings.keys() != grid.keys() or any(settings[name] not in grid[name] for name in grid):
        raise ValueError("score takes each name in the grid as a keyword, with one of its values")
    if isinstance(settings.get("degree"), float):
        raise ValueError("score needs the degree as it is in the grid: an integer, not a float")
    return float(table[tuple(grid[name].index(settings[name]) for name in grid)])


def cases(rng: Rng) -> Cases:
    def case(grid: dict[str, list[Any]], table: Any) -> dict[str, Any]:
        return dict(score=partial(look_up, grid=grid, table=np.array(table)), grid=grid)

    def peaked(grid: dict[str, list[Any]], *peaks: tuple[int, ...]) -> Array:
        """Scores below 0.8, with a false summit in the first corner, and 0.95 at `peaks`."""
        shape = [len(values) for values in grid.values()]
        table = rng.permutation(np.arange(10, 80))[: np.prod(shape)].reshape(shape) / 100
        table.flat[0] = 0.85
        for peak in peaks:
            table[peak] = 0.95
        return table

    line: dict[str, list[Any]] = {"C": [1, 10, 100, 1000]}
    plane: dict[str, list[Any]] = {"gamma": [2, 0.5, 0.1], "C": [1, 10, 100, 0.1]}
    box: dict[str, list[Any]] = {
        "kernel": ["rbf", "linear"],
        "depth": [3, None, 0],
        "batch": [32],
        "lr": [0.1, 1e-7, 1e-8],
    }
    square: dict[str, list[Any]] = {"C": [1, 10], "gamma": [0.5, 2]}
    yield case(square, [[0.7, 0.6], [0.9, 0.8]])
    yield case({"C": [10]}, [0])
    yield case(line, [0.8, 0.6, 0.9, 0.7])
    yield case(line, [-0.5, 0, -0.25, -0.75])
    yield case(line, peaked(line))
    yield case(plane, peaked(plane, (2, 3)))
    yield case(plane, peaked(plane, (1, 2), (2, 1)))
    yield case(plane, np.round(peaked(plane, (2, 1)) - 1, 2))
    # These two are in the order of the first case, so only the size of the scores can matter.
    yield case(square, [[-3e16, -4e16], [-1e16, -2e16]])
    yield case(square, [[0.90000002, 0.90000001], [0.90000004, 0.90000003]])
    yield case({"a": [1, 2], "b": [3], "c": [4], "d": [5, 6]}, [[[[0.6, 0.9]]], [[[0.8, 0.7]]]])
    yield case(box, np.round(peaked(box, (1, 1, 0, 2)) * 100))
    yield case(box | {"depth": [3, 5, 0]}, peaked(box, (0, 2, 0, 1)))
    yield case({"kernel": ["rbf", "linear"], "C": [1, 10]}, [[0.7, 0.6], [0.8, 0.9]])
    yield case({"degree": [2, 3], "gamma": [0.5, 2]}, [[0.7, 0.9], [0.8, 0.6]])


def achieved(result: Any, score: Callable[..., float], grid: dict[str, list[Any]]) -> Any:
    assert isinstance(result, dict) and result, "return the dict of settings, and nothing else"
    assert result.keys() == grid.keys(), "the settings should have the same names as the grid"
    assert not any(map(np.ndim, result.values())), "a setting is a list or array, not one value"
    assert all(result[name] in grid[name] for name in grid), "a setting is not a value in its list"
    return {"the score of these settings": score(**result)}


def case_names(score: Callable[..., float], grid: dict[str, list[Any]]) -> Names:
    values = itertools.chain(*grid.values())
    scores = np.array(
        [score(**dict(zip(grid, each))) for each in itertools.product(*grid.values())]
    )
    return {
        "the grid has one name": len(grid) == 1,
        "the number of names is not two": len(grid) != 2,
        "the grid has two names or more": len(grid) > 1,
        "the grid has three names or more": len(grid) > 2,
        "the names are not C and gamma": grid.keys() != {"C", "gamma"},
        "a value is not a number": any(isinstance(value, str | None) for value in values),
        "a value is None": any(None in each for each in grid.values()),
        "a value is 0": any(0 in each for each in grid.values()),
        "no score is above 0": scores.max() <= 0,
        "several settings tie for the best score": np.sum(scores == scores.max()) > 1,
        "the scores differ very little": 0 < np.ptp(scores) < 1e-6,
    }


def watch(score_calls: Calls, grid: dict[str, list[Any]], raised: bool) -> Observation:
    for (given,), _ in score_calls:
        detail, one_each = f"score was given {given}", "A candidate has one value for every name."
        if given.keys() - grid.keys():
            message = "`score` is given a name that is not in the grid. A grid may have any names."
            return "name-not-in-grid", message, detail
        if any(map(np.ndim, given.values())):
            return (
                "list-for-value",
                f"`score` is given a list or tuple as a value. {one_each}",
                detail,
            )
        if given.keys() < grid.keys():
            message = f"`score` is given only some of the grid's names. {one_each}"
            return "names-left-out", message, detail
        if any(value not in grid[name] for name, value in given.items()):
            if all(any(value in each for value in given.values()) for each in grid.values()):
                message = "`score` is given a value under another setting's name."
                return "names-out-of-step", message, detail
            message = "`score` is given a value that is not in that setting's list."
            return (
                "value-not-in-grid",
                f"{message} Values should come from `grid`, unchanged.",
                detail,
            )
    if raised:
        return None
    tried = {tuple(grid[name].index(given[name]) for name in grid) for (given,), _ in score_calls}
    total = int(np.prod([len(values) for values in grid.values()]))
    if len(tried) < total:
        detail = f"score was given {len(tried)} of the {total} combinations"
        return (
            "combinations-skipped",
            "on this input some combinations of the settings are never scored.",
            detail,
        )
    return None


def coverage(runs: Runs) -> Faults:
    """Which combinations are scored, on a grid that is large enough to show a pattern."""
    skipping = [run for run in runs if run.watched == "combinations-skipped"]
    for run in [run for run in skipping if min(map(len, run.grid.values())) > 2][:1]:
        scored = np.zeros([len(values) for values in run.grid.values()], bool)
        for (given,), _ in run.score_calls:
            scored[tuple(values.index(given[name]) for name, values in run.grid.items())] = True
        every = "Every combination is a candidate."
        if scored.all(0).any() and scored.all(1).any() and scored.sum() < sum(scored.shape):
            message = f"on this input each setting is tuned alone, with the others fixed. {every}"
            yield "one-setting-at-a-time", message, run
        elif np.array_equal(scored, np.eye(*scored.shape)):
            yield "lists-zipped", f"the lists are read side by side, in step. {every}", run
        elif scored.any() and any(each.flat[: each.sum()].all() for each in (scored, scored.T)):
            message = "on this input it scores the first few combinations, and none after them."
            yield "search-cut-short", f"{message} {every}", run


def low_scores(runs: Runs) -> Faults:
    """The first case and the one with the lowest scores differ only in the size of the scores."""
    first = runs[0]
    (lowest,) = [run for run in runs.where("no score is above 0") if run.grid == first.grid]
    (worst,), _ = min(lowest.score_calls, key=lambda call: call[1])

    def is_empty(run: Any) -> bool:
        return not run.raised and any(mark in repr(run.result) for mark in ("None", "{}"))

    rule = "No score is too low to win."
    if any(run.watched == "combinations-skipped" for run in runs):
        return
    if is_empty(lowest) and not (is_empty(first) or first.raised):
        message = "on this input every score is far below 0, and it chooses no settings."
        yield "best-starts-too-high", f"{message} {rule}", lowest
    # To choose the very lowest is to compare sizes, which is another fault.
    elif not (first.wrong or lowest.watched) and lowest.result != worst:
        message = (
            "on this input every score is far below 0, and it does not find the best, though it "
            "does with positive scores in the same order."
        )
        yield "best-starts-too-high", f"{message} {rule}", lowest


def observe(result: Any, score_calls: Calls) -> Observations:
    if not score_calls:
        return
    tried, scores = [given for (given,), _ in score_calls], [score for _, score in score_calls]
    guesses = {
        "last-one-kept": ("the last one that was scored", -1),
        "first-one-kept": ("the first one that was scored", 0),
        "worst-one-kept": ("the one with the lowest score", int(np.argmin(scores))),
    }
    for name, (which, position) in guesses.items():
        if result == tried[position]:
            yield name, f"on this input every combination is scored, but it returns {which}.", ""
    message = (
        "on this input every combination is scored, but the best is not returned. The result "
        "should be the settings that had the highest score."
    )
    yield "best-not-kept", message, ""


_ANY_NAMES = "A grid may have any names, and any number of them."
_ANY_VALUES = "A value may be a word or None, and `score` takes each as it is."

exercise = Exercise(
    grid_search,
    cases,
    points=6,
    advice={
        "the grid has one name": _ANY_NAMES,
        "the number of names is not two": "A grid may have any number of names.",
        "the grid has three names or more": _ANY_NAMES,
        "the names are not C and gamma": _ANY_NAMES,
        "no score is above 0": "A score may be any finite number, and none is too low to win.",
        "a value is not a number": _ANY_VALUES,
        "a value is None": _ANY_VALUES,
        "a value is 0": "Each value stays as it is in its list, however small.",
    },
    survey=(coverage, low_scores),
    watch=watch,
    observe=observe,
    section="12: Searching over C and γ",
    case_names=case_names,
    forbids=("GridSearchCV",),
    view=achieved,
    tolerance=Tolerance(0, 0),
    hidden_rounds=2,
)

_BY_NAME = "`score` takes each setting by name. In a call, `**` unpacks a dict in that way."
_BEST = "return max(candidates, key=lambda settings: score(**settings))"


def _loop(start: str, test: str = "value > top", keep: str = "best, top = settings, value") -> Any:
    """The search as a loop in which the best score so far begins at `start`."""
    return {
        _BEST: f"best, top = None, {start}\n"
        "for settings in candidates:\n"
        "    value = score(**settings)\n"
        f"    if {test}:\n"
        f"        {keep}\n"
        "return best"
    }


exercise.mistake(
    "lowest-score", "these settings have the lowest score. Here higher is better.", {"max": "min"}
)
exercise.mistake(
    "lowest-score-below-a-start",
    "it chooses the lowest score, or nothing when every score is high. Here higher is better.",
    _loop("1", test="value < top"),
)
exercise.mistake(
    "best-starts-at-zero",
    "when no score is above 0, nothing is chosen. The highest score wins even then, so a best so "
    "far must start below every score that there could be.",
    _loop("0"),
)
exercise.mistake(
    "best-starts-too-high",
    "when every score is far below 0, nothing is chosen. The highest score wins even then, and no "
    "finite number is low enough as a start for the best so far.",
    _loop("-1"),
)
exercise.mistake(
    "last-candidate",
    "on the check's cases it returns the last combination, whatever the scores. It should return "
    "the settings as they were when they got the highest score.",
    _loop("-np.inf", keep="best = settings"),
)
exercise.mistake(
    "first-candidate",
    "on the check's cases it returns the first combination, whatever the scores. It should return "
    "the one with the highest score of all.",
    {_BEST: "return candidates[0]"},
)
exercise.mistake(
    "lists-zipped",
    "the lists are read side by side, first with first and second with second. Every value of one "
    "setting should meet every value of the others.",
    {"itertools.product": "zip"},
)
exercise.mistake(
    "compared-with-previous",
    "it returns the last combination that beats the one before it. Compare each score with the "
    "best so far.",
    _loop("-np.inf", keep="best = settings\n    top = value"),
)
exercise.mistake(
    "zero-taken-for-nothing",
    "it misses the best settings when their score is exactly 0. A score of 0 must count like any "
    "other, and does not mean that there is no score.",
    _loop("None", test="not top or value > top"),
)
exercise.mistake(
    "size-of-score",
    "scores are compared by size, without their signs. A score of −1 beats one of −2.",
    {"score(**settings)": "abs(score(**settings))"},
)
exercise.mistake(
    "scores-rounded",
    "it can miss the best when scores are very close. They must be compared with all their digits.",
    {"score(**settings)": "round(score(**settings), 4)"},
)
exercise.mistake(
    "settings-as-one-dict",
    _BY_NAME,
    {"score(**settings)": "score(settings)"},
)
exercise.mistake("settings-by-position", _BY_NAME, {"**settings": "*settings.values()"})
exercise.mistake(
    "not-the-settings",
    "the result is not a dict of settings. The task asks for the winning settings alone, as a dict "
    "from names to values.",
    {_BEST: "return max(score(**settings) for settings in candidates)"},
)
exercise.mistake(
    "two-names-assumed",
    "it expects the grid to hold C and gamma. A grid may have any names, and any number of them.",
    {
        "itertools.product(*grid.values())": 'itertools.product(grid["C"], grid["gamma"])',
        "zip(grid,": 'zip(["C", "gamma"],',
    },
)
exercise.mistake(
    "dicts-compared-on-a-tie",
    "when two scores tie, it goes on to compare their dicts, and dicts have no order. Compare "
    "the scores alone.",
    {_BEST: "return max((score(**settings), settings) for settings in candidates)[1]"},
)
exercise.mistake(
    "values-share-one-type",
    "in a grid of words and numbers, `score` is given values that are not in the lists. Each must "
    "keep its type. A NumPy array has one type for all its entries, so it turns numbers into "
    "strings.",
    {"itertools.product(*grid.values())": "np.array([*itertools.product(*grid.values())])"},
)

exercise.right_answer("""
    candidates = [{}]
    for name in sorted(grid):
        candidates = [{**settings, name: value} for settings in candidates for value in grid[name]]
    best = candidates[0]
    for settings in candidates:
        if score(**settings) >= score(**best):
            best = settings
    return best
""")
exercise.right_answer("""
    table = np.empty([len(values) for values in grid.values()])
    for index in np.ndindex(table.shape):
        table[index] = score(**{name: grid[name][i] for name, i in zip(grid, index)})
    index = np.unravel_index(table.argmax(), table.shape)
    return {name: np.array(grid[name])[i] for name, i in zip(grid, index)}
""")
exercise.right_answer(_loop("-np.inf"))
