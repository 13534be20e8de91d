import numpy as np

from autograder.exercise import Array, Cases, Exercise, Faults, Names, Rng, Runs, holds_integers
from solutions import draw
from solutions.a4.checks import terms
from solutions.a4.reference import decision_function
from solutions.slips import labels_for_scores, to_print


def cases(rng: Rng) -> Cases:
    def weights(n: int) -> Array:
        return np.round(rng.uniform(0.1, 3, n), 1)

    for m, n in [(1, 2), (2, 2), (3, 2), (2, 1), (4, 4), (3, 9)]:
        alpha, y = weights(n), -np.ones(1, int) if n == 1 else draw.signs(rng, n)
        alpha[2::3] = 0
        yield dict(alpha=alpha, b=draw.number(rng), y=y, K_new=draw.numbers(rng, m, n))
    y, K_new = draw.signs(rng, 4), draw.integers(rng, 3, 4)
    yield dict(alpha=rng.integers(1, 4, 4), b=-0.75, y=y, K_new=K_new)
    yield dict(alpha=weights(4) + 0.05, b=2, y=y * 1.0, K_new=K_new)
    yield dict(alpha=np.zeros(4), b=0.5, y=y, K_new=K_new)
    # Unscaled features give huge kernel values, and multipliers to match.
    sizes = np.array([1, 1e16, 1e16, 1e16])
    K_new = np.abs(draw.numbers(rng, 1, 4)) * sizes
    yield dict(alpha=weights(4) / sizes, b=draw.number(rng), y=np.array([-1, 1, 1, 1]), K_new=K_new)


def case_names(alpha: Array, K_new: Array) -> Names:
    return {
        "there is one new point": len(K_new) == 1,
        "there are several new points": len(K_new) > 1,
        "K_new is not square": len(K_new) != len(alpha),
        "every α is 0": not alpha.any(),
        "some α is tiny but not 0": np.any((alpha > 0) & (alpha < 1e-9)),
        "α or K_new holds integers": holds_integers(alpha, K_new),
    }


def new_against_training(runs: Runs) -> Faults:
    oblong = runs.where("K_new is not square")
    misfits = [run for run in runs if run.raised or np.size(run.result) != len(run.K_new)]
    if len(misfits) > 4 and all(run in oblong for run in misfits):
        message = (
            "it fails to give one score for each new point on cases where K_new is not square. "
            "Its m rows are the new points, and its n columns go with the entries of α and y."
        )
        yield "new-and-training-confused", message, misfits[0]


exercise = Exercise(
    decision_function,
    cases,
    points=3,
    survey=[new_against_training, labels_for_scores],
    terms=terms.decision_function,
    advice=to_print("each training point's coefficient, the sum for one new point, and then b"),
    section="10: The kernel trick",
    case_names=case_names,
)

exercise.mistake(
    "labels-missing",
    "the labels are not used. α is unsigned, so y says the sign of each training point's term.",
    {"(alpha * y)": "alpha"},
)
exercise.mistake("bias-missing", "the scores leave out b.", {" + b": ""})
exercise.mistake(
    "bias-subtracted",
    "b is taken away, as a threshold would be. In this course the score is always plus b.",
    {"+ b": "- b"},
)
exercise.mistake(
    "bias-for-each-point",
    "b is added once for each training point. It belongs outside the sum.",
    {"+ b": "+ b * len(y)"},
)
exercise.mistake(
    "bias-inside-weights",
    "b is added to each weight αy. It is added once, to the finished sum.",
    {"y) + b": "y + b)"},
)
exercise.mistake(
    "labels-for-scores",
    "these are signs. The task asks for the scores, before any sign is taken.",
    "return np.sign(K_new @ (alpha * y) + b)",
)
exercise.mistake(
    "kernel-read-by-columns",
    "K_new is read the wrong way round. A row is a new point, and the sum runs along it, over the "
    "training points.",
    {"K_new @ (alpha * y)": "(alpha * y) @ K_new"},
)
exercise.mistake(
    "labels-after-the-sum",
    "the labels multiply the finished sums. Each belongs to a training point, inside the sum.",
    {"(alpha * y)": "alpha * y"},
)
exercise.mistake(
    "multipliers-missing",
    "every training point has the same weight: α is unused.",
    {"alpha * ": ""},
)
exercise.mistake(
    "summed-over-everything",
    "you get one number, because the sum also runs over the new points. Each has its own score.",
    {"K_new @ (alpha * y)": "np.sum(K_new * alpha * y)"},
)
exercise.mistake(
    "not-summed",
    "the terms are never added up. A score is a sum over the training points: `*` multiplies "
    "entry by entry, and `@` also adds.",
    {"@": "*"},
)
exercise.mistake(
    "small-multipliers-dropped",
    "small multipliers are treated as 0. Beside large kernel values they matter, and a true 0 "
    "drops out of the sum by itself.",
    {"alpha * y": "alpha * y * (alpha > 1e-5)"},
)
exercise.mistake(
    "integer-scores",
    "when K_new holds integers, the scores lose their fractions. An array made with its type "
    "cannot hold them.",
    "return (K_new @ (alpha * y) + b).astype(K_new.dtype)",
)

exercise.right_answer("""
    scores = []
    for row in K_new:
        scores.append(b)
        for i in range(len(y)):
            if alpha[i] > 0:
                scores[-1] += alpha[i] * y[i] * row[i]
    return scores
""")
exercise.right_answer("return np.matrix(K_new) * np.matrix(alpha * y).T + b")
exercise.right_answer("return np.sum(np.float32(K_new * y * alpha), axis=1) + b")
