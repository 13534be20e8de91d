import numpy as np

from autograder.exercise import Array, Cases, Exercise, Names, Rng
from course.checking.suite import MISFIT
from solutions import draw
from solutions.a4.checks import terms
from solutions.a4.checks.points import point_names, point_sets, survey
from solutions.a4.reference import polynomial_kernel
from solutions.slips import to_print


def cases(rng: Rng) -> Cases:
    yield dict(X=np.array([[1.0, 2.0]]), Z=np.array([[2.0, -3.0]]), degree=3)
    for (X, Z), degree in zip(point_sets(rng), [2, 4, 3, 1, 5, 2, 3, 7], strict=True):
        yield dict(X=X, Z=Z, degree=degree)
    yield dict(X=draw.integers(rng, 2, 3), Z=draw.numbers(rng, 2, 3), degree=2)


def case_names(X: Array, Z: Array, degree: int) -> Names:
    return {
        **point_names(X, Z),
        "the degree is above 1": degree > 1,
        "the degree is not 2": degree != 2,
    }


exercise = Exercise(
    polynomial_kernel,
    cases,
    points=3,
    advice=to_print("the inner products, the value before the power, and then the power")
    | {
        MISFIT: "Each point is a row. Every row of X must meet every row of "
        "Z, and only the features are summed over.",
    },
    survey=survey,
    terms=terms.polynomial_kernel,
    section="10: The polynomial kernel",
    case_names=case_names,
    forbids=("polynomial_kernel", "pairwise_kernels"),
)

exercise.mistake(
    "constant-missing",
    "the 1 is missing. (x·z)^degree is a kernel too, but it has no features of lower degree.",
    {"1.0 + ": ""},
)
exercise.mistake(
    "constant-outside-power",
    "the 1 is added after the power. It belongs inside, where it brings in the lower degrees.",
    "return 1.0 + (X @ Z.T) ** degree",
)
exercise.mistake(
    "power-on-one-set",
    "only Z is raised to the power, and the whole of 1 + x·z should be. `**` is applied before "
    "`@` and `+`.",
    "return 1.0 + X @ Z.T**degree",
)
exercise.mistake(
    "constant-added-to-points",
    "the 1 is added to each coordinate of X. It is added once, to the finished inner product.",
    {"1.0 + X @": "(1.0 + X) @"},
)
exercise.mistake(
    "constant-for-each-feature",
    "the 1 is added once for each feature. It is added once, to the finished inner product.",
    {"1.0": "X.shape[1]"},
)
exercise.mistake("always-squared", "the power is 2 whatever `degree` is.", {"degree": "2"})
exercise.mistake(
    "times-degree", "you multiplied by `degree`. A power is written `**`.", {"**": "*"}
)
exercise.mistake(
    "dimension-for-degree",
    "the power is the number of features, d. It should be `degree`.",
    {"degree": "X.shape[1]"},
)
exercise.mistake(
    "one-factor-too-many",
    "the power is one too high. Count the factors when `degree` is 1.",
    {"degree": "(degree + 1)"},
)
exercise.mistake(
    "matrix-power",
    "the whole matrix is multiplied by itself. Each entry should be raised to the power on its "
    "own.",
    "return np.linalg.matrix_power(1.0 + X @ Z.T, degree)",
)
exercise.mistake(
    "divided-by-dimension",
    "the inner product is divided by d, as scikit-learn does by default. Our kernel has no scale.",
    {"Z.T": "Z.T / X.shape[1]"},
)
exercise.mistake(
    "sign-lost",
    "negative values come out positive. 1 + x·z can be below 0, and an odd power keeps its sign.",
    {"(1.0 + X @ Z.T)": "abs(1.0 + X @ Z.T)"},
)
exercise.mistake(
    "second-set-ignored",
    "X is compared with itself. The columns of the result belong to the points of Z.",
    {"Z.T": "X.T"},
)
exercise.mistake(
    "squared-repeatedly",
    "the power doubles each time that `degree` grows by 1. It should grow by one factor of "
    "1 + x·z.",
    {"degree": "(2 ** (degree - 1))"},
)

exercise.right_answer("""
    K = [[1.0] * len(Z) for _ in X]
    for i in range(len(X)):
        for j in range(len(Z)):
            for _ in range(degree):
                K[i][j] *= 1 + np.dot(X[i], Z[j])
    return K
""")
exercise.right_answer("return np.power(np.inner(np.float32(X), np.float32(Z)) + 1, degree)")
exercise.right_answer({"1.0": "1"})
