from autograder.exercise import Exercise
from course.checking.suite import MISFIT
from solutions.a2.checks import classifier_terms
from solutions.a2.checks.logits import LOSS_ADVICE, labelled_logits, labelled_names
from solutions.a2.reference import cross_entropy_gradient
from solutions.slips import to_print

exercise = Exercise(
    cross_entropy_gradient,
    labelled_logits,
    points=2,
    advice=to_print("the probabilities, and then the target of each row")
    | LOSS_ADVICE
    | {
        MISFIT: "The targets need the shape of Z: a row for each example, and a column for "
        "each class, even one that has no example."
    },
    terms=classifier_terms.cross_entropy_gradient,
    section="05: Softmax and cross-entropy",
    case_names=labelled_names,
    hidden_rounds=2,
)

GRADIENT = "softmax(Z) - T"
ONE_HOT = "np.eye(Z.shape[1])[labels]"

exercise.mistake(
    "downhill-for-gradient",
    "the sign is reversed. Raising the label's logit lowers the loss, so that entry is negative.",
    {GRADIENT: "T - softmax(Z)"},
)
exercise.mistake(
    "mean-for-sum",
    "this is the gradient of a mean. Our loss is a sum over the examples, so its gradient is too.",
    {GRADIENT: f"({GRADIENT}) / len(Z)"},
)
exercise.mistake(
    "label-entry-only",
    "only the label's logit has a gradient. The other logits are in the row's total, so they "
    "change the loss too.",
    {GRADIENT: f"({GRADIENT}) * T"},
)
exercise.mistake(
    "extra-derivative",
    "there is an extra factor p(1 − p). Here the logarithm's derivative cancels it.",
    {GRADIENT: f"({GRADIENT}) * softmax(Z) * (1 - softmax(Z))"},
)
exercise.mistake(
    "label-term-missing",
    "these are the probabilities, and the labels are not used. The label's own logit appears in "
    "the loss a second time.",
    {" - T": ""},
)
exercise.mistake(
    "logits-for-probabilities",
    "the targets are subtracted from the logits. They should be compared with the probabilities.",
    {"softmax(Z)": "Z"},
)
exercise.mistake(
    "labels-for-targets",
    "the class numbers themselves are subtracted. A label names the column in which the target "
    "is 1.",
    {ONE_HOT: "labels[:, None]"},
)
exercise.mistake(
    "every-label-in-every-row",
    "every row is marked at every example's label, and it needs only its own. Note that `labels` "
    "as an index for the columns alone takes whole columns.",
    {ONE_HOT: "np.isin(np.arange(Z.shape[1]), labels)"},
)
exercise.mistake(
    "labels-pick-rows",
    "the labels are used to pick rows. A label names a column, within its own example's row.",
    {ONE_HOT: "np.zeros(Z.shape)\nT[labels] = 1"},
)
exercise.mistake(
    "classes-counted-from-labels",
    "it goes wrong when the last class has no example. The number of classes is the width of Z, "
    "and the labels may not show them all.",
    {"Z.shape[1]": "labels.max() + 1"},
)
exercise.mistake(
    "gradient-in-probabilities",
    "this is the gradient with respect to the probabilities. Carry it back through softmax to "
    "the logits.",
    {GRADIENT: "-T / softmax(Z)"},
)
exercise.mistake(
    "no-shift",
    "the result is NaN for logits near ±1000, where exp gives ∞/∞ or 0/0. Your `softmax` is "
    "safe there.",
    {"softmax(Z)": "np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)"},
)
exercise.mistake(
    "summed-over-examples",
    "the rows have been added up. Each example has its own logits, so it keeps its own row.",
    {GRADIENT: f"np.sum({GRADIENT}, axis=0)"},
)
exercise.mistake(
    "integer-result",
    "when Z holds integers, the gradient is cut to integers. An array made like Z has its type.",
    {GRADIENT: f"({GRADIENT}).astype(Z.dtype)"},
)
exercise.mistake(
    "sigmoid-for-softmax",
    "each logit goes through a sigmoid of its own. The probabilities come from the softmax of the "
    "whole row.",
    {"softmax(Z)": "(1 + np.tanh(Z / 2)) / 2"},
)
exercise.mistake(
    "one-from-every-class",
    "1 is subtracted in every column. The target is 1 in the label's column alone.",
    {"- T": "- 1"},
)

exercise.right_answer("""
    return [
        [p - (j == label) for j, p in enumerate(row)] for row, label in zip(softmax(Z), labels)
    ]
""")
exercise.right_answer("""
    gradient = np.array(softmax(Z), dtype=np.float32)
    gradient[range(len(Z)), labels] -= 1
    return gradient
""")
