from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.exercise import Array, Cases, Exercise, Faults, Names, Rng, Runs, named
from solutions.a6.checks.multiclass import (
    ADVICE,
    LABEL_SETS,
    any_best,
    clashing_labels,
    class_names,
    clusters,
    four_classes,
    label_values,
    new_points,
    observe,
    predictions,
    renamed,
    repeated_points,
    stump,
    watch,
)
from solutions.a6.reference import one_vs_rest


def cases(rng: Rng) -> Cases:
    X, labels = np.array([[0, 0], [4, 0], [1, 6]]), np.array([7, 3, 5])
    plain = dict(fit_scores=stump, X=X, labels=labels, X_new=np.array([[1, 1], [5, 2], [2, 5]]))
    yield plain
    yield from renamed(plain)
    yield dict(fit_scores=stump, X=X, labels=labels, X_new=np.array([[0, 3.5]]))
    # Small enough to work by hand: every score is negative, and then between 0 and 1.
    X, labels = np.array([[0, 0], [4, 0], [1, 6]]), np.array([1, 3, 2])
    for scale, shift in [(1, -20), (0.01, 0.5)]:
        fit_scores, X_new = (
            partial(stump, scale=scale, shift=shift),
            np.array([[0, 1], [5, 2], [1, 4]]),
        )
        name = "all the scores have one sign"
        yield named(name, fit_scores=fit_scores, X=X, labels=labels, X_new=X_new)
    yield four_classes()
    settings = [(1, 0), (1, 0), (1, -20), (1e-4, 0), (1e9, -2e10)]
    for classes, (scale, shift) in zip(LABEL_SETS, settings, strict=True):
        X, labels = clusters(rng, classes, 3)
        fit_scores = partial(stump, scale=scale, shift=shift)
        yield dict(fit_scores=fit_scores, X=X, labels=labels, X_new=new_points(rng, X, 10))
    # Two classes have the same rows, so their classifiers tie everywhere.
    X, labels = np.array([[0], [5], [0], [6]]), rng.permutation([2, 4, 9])[[0, 1, 2, 1]]
    yield dict(fit_scores=stump, X=X, labels=labels, X_new=np.array([[-1], [7], [1]]))
    X, labels = clusters(rng, [5, 2, 8], 7)
    yield named(
        "there are fewer examples than features",
        fit_scores=stump,
        X=X,
        labels=labels,
        X_new=new_points(rng, X, 3),
    )


def expect(fit_scores: Callable[..., Array], X: Array, labels: Array, X_new: Array) -> Any:
    classes = np.unique(labels)
    signs = 2 * (classes[:, None] == labels) - 1
    return any_best(classes, np.column_stack([fit_scores(X, y, X_new) for y in signs]))


def case_names(fit_scores: Callable[..., Array], X: Array, labels: Array, X_new: Array) -> Names:
    scores = [fit_scores(X, np.where(labels == each, 1, -1), X_new) for each in set(labels)]
    return {
        **class_names(labels, X_new),
        "every score of a point is negative": np.any(np.max(scores, axis=0) < 0),
    }


def sizes_of_scores(runs: Runs) -> Faults:
    negative, positive = runs.where("all the scores have one sign")
    (lowest,) = [run for run in runs if -6 in run.labels]
    # Exchanged signs do no harm to an answer that takes the lowest score.
    is_mistrained = any(run.watched not in (None, "signs-exchanged") for run in runs)
    if is_mistrained or len(set(runs[0].seen["label"])) == 1:
        return

    def is_undecided(run: Any) -> bool:
        return run.seen is None or len(set(map(str, run.seen["label"]))) == 1

    # An answer that uses only signs is still right where one score alone is positive.
    is_ever_right = not all(run.wrong for run in runs)
    only_lowest = [run for run in runs if run.wrong] == [lowest] and is_undecided(lowest)
    if is_ever_right and is_undecided(negative) and positive.seen and is_undecided(positive):
        message = (
            "on this input all the scores are positive, and their sizes do not decide: every "
            "point gets the same label. The highest score wins, however close the others are, "
            "and whatever its sign."
        )
        yield "signs-of-scores", message, positive
    elif not positive.wrong and (is_undecided(negative) or only_lowest):
        message = (
            "on this input every score is far below 0, and it does not find the winners. The "
            "least negative score still wins, so no score may be too low to count."
        )
        yield "negative-scores-ignored", message, [negative, lowest]


exercise = Exercise(
    one_vs_rest,
    cases,
    points=7,
    advice=ADVICE,
    watch=partial(watch, pairs=False),
    survey=(label_values, clashing_labels, repeated_points, sizes_of_scores),
    observe=partial(observe, pairs=False),
    section="12: Many classes",
    case_names=case_names,
    forbids=("OneVsRestClassifier",),
    view=predictions,
    expect=expect,
    hidden_rounds=2,
)

_WINNERS = "classes[np.argmax(scores, axis=0)]"
_SIGNS = "np.where(labels == label, 1, -1)"

exercise.mistake(
    "position-for-label",
    "these are positions in the list of classes. Labels need not be 0, 1, 2, so look each one up.",
    {_WINNERS: "np.argmax(scores, axis=0)"},
)
exercise.mistake(
    "labels-not-signs",
    "`fit_scores` is given labels other than ±1. The class must be +1, and all the rest −1.",
    {_SIGNS: "labels == label"},
)
exercise.mistake(
    "lowest-score",
    "the class with the lowest score wins. A class's own rows should be +1, and the highest score "
    "should win.",
    {"argmax": "argmin"},
)
exercise.mistake(
    "signs-of-scores",
    "only the signs of the scores count. When several scores are positive, or none is, their "
    "sizes decide.",
    {"argmax(scores": "argmax(np.greater(scores, 0)"},
)
exercise.mistake(
    "last-yes-wins",
    "the last classifier with a positive score wins. Compare the scores themselves, whatever their "
    "signs.",
    {_WINNERS: "np.where(np.greater(scores, 0), classes[:, None], classes[0]).max(axis=0)"},
)
exercise.mistake(
    "size-of-scores",
    "the score that is largest in size wins. A large negative score means that the point is not "
    "in the class.",
    {"argmax(scores": "argmax(np.abs(scores)"},
)
exercise.mistake(
    "best-starts-at-zero",
    "where every score is well below 0, the label is 0. The least negative score still wins, "
    "however low it is.",
    {_WINNERS: f"np.where(np.max(scores, axis=0) > 0, {_WINNERS}, 0)"},
)
exercise.mistake(
    "negative-scores-ignored",
    "where every score is well below 0, the first class wins. The least negative score should.",
    {"argmax(scores": "argmax(np.maximum(scores, 0)"},
)
exercise.mistake(
    "best-point-for-each-class",
    "the maximum is taken over the new points. Take it over the classes, once for each point.",
    {"axis=0": "axis=1"},
)
exercise.mistake(
    "scores-cut-to-integers",
    "scores with the same whole part are not told apart. They must keep their fractions, which an "
    "array of integers, such as one made like `labels`, cannot hold.",
    {"argmax(scores": "argmax(np.trunc(scores)"},
)
exercise.mistake(
    "position-in-labels",
    "the winner's position is looked up in `labels`, which has an entry for each row. Look it up "
    "in the list of classes.",
    {"classes[np": "labels[np"},
)
exercise.mistake(
    "last-class-left-out",
    "the largest label never wins. Every class must take part, with its own classifier's score.",
    {"in classes]": "in classes[:-1]]"},
)
exercise.mistake(
    "score-for-label",
    "these are the winning scores. Return the label that each belongs to.",
    {_WINNERS: "np.max(scores, axis=0)"},
)
exercise.mistake(
    "label-one-always-positive",
    "rows whose label is 1 count as +1 for every classifier. Each new label must come from the "
    "original labels: in a changed array, a new 1 looks like an old one.",
    {"labels == label": "(labels == label) | (labels == 1)"},
)

exercise.right_answer("""
    best, winners = [-np.inf] * len(X_new), [None] * len(X_new)
    for label in dict.fromkeys(labels):
        scores = fit_scores(X, [1 if each == label else -1 for each in labels], X_new)
        for i, score in enumerate(scores):
            if score >= best[i]:
                best[i], winners[i] = score, label
    return winners
""")
exercise.right_answer("""
    classes, scores = np.unique(labels)[::-1], []
    for label in classes:
        own = labels == label
        y = np.r_[np.ones(own.sum()), -np.ones((~own).sum())]
        scores.append(fit_scores(np.vstack([X[own], X[~own]]), y, X_new))
    return np.float64(classes)[np.matrix(scores).argmax(axis=0)]
""")
