"""What the cases of `kernel_perceptron` show, from Gram matrices of zeros and ones."""

import numpy as np

from autograder.exercise import Faults, Runs


def counting(runs: Runs) -> Faults:
    arrays = [run for run in runs.judged() if np.size(run.result) == len(run.y) > 1]
    arrays = [run for run in arrays if np.isfinite(run.result).all()]
    if signed := [run for run in arrays if np.min(run.result) < 0]:
        message = "an entry is negative. Each should be a count of mistakes, which has no sign."
        yield "signed-counts", message, signed
    fractional = [run for run in arrays if np.any(np.mod(run.result, 1))]
    # One fault gives these too, if it starts from fractions or returns weights.
    if fractional and not signed and all(run.epochs for run in fractional):
        message = "an entry is not a whole number. Each should count the mistakes on its row."
        yield "fractional-counts", message, fractional
    wrong = [run for run in runs if run.wrong]
    if "epochs" in wrong[0].unread:
        yield "epochs-ignored", "it never uses `epochs`, the number of passes.", wrong[0]
    elif started := [run for run in arrays if run.epochs == 0 and np.any(run.result)]:
        message = "with no epochs the result is not all 0. It should be the counts as they start."
        yield "counts-start-above-zero", message, started[0]
    elif len(wrong) == 1 and "the entries of K are tiny" in wrong[0].names:
        message = "it fails only where K has tiny entries. Any y·f above 0 is right, however small."
        yield "tiny-scores", message, wrong[0]


def visits(runs: Runs) -> Faults:
    """If K is all zeros, every visit is a mistake, so the counts show which rows were visited."""
    (run,) = runs.judged("K is all zeros")
    counts, epochs = abs(np.reshape(run.result, run.y.shape)), run.epochs
    counted = counts[counts > 0]
    for label, shown in [(1, "+1"), (-1, "−1")]:
        own, other = sorted(runs.judged("K is the identity"), key=lambda each: each.y[0] != label)
        if np.any(own.result) or not np.array_equal(counts == 0, run.y == label):
            continue
        # A constant in the score has the same effect as a wrong rule for ties, and one more.
        if np.all(np.ravel(other.result) == 2) and np.all(counted == epochs):
            message = "a constant is added to each score, or to the 0 that it is compared with."
            yield "bias-added", f"{message} The task has no bias.", run
        else:
            message = (
                "on this input each score should be exactly 0, which is a mistake for either "
                f"label. It counts as right for y = {shown}."
            )
            yield "tie-not-a-mistake", message, run
    if np.any(np.mod(other.result, 1)) or not counts.any() or "epochs" in run.unread:
        return
    each = "An epoch should test each row once, in order, and count a mistake on that row."
    # Rows that are drawn at random may give such counts by chance.
    in_order = not any(copies.wrong for copies in runs.where("all the examples are the same"))
    if counts.tolist() == [2, 1, 1, 1] and in_order:
        yield "epochs-count-rows", f"`epochs` is used as a number of single rows. {each}", run
    elif counts[0] == counts.sum() == epochs:
        yield (
            "stops-at-first-mistake",
            f"on this input each epoch counts only its first mistake. {each}",
            run,
        )
    elif counts[-1] == counts.sum():
        yield "last-row-only", f"on this input only the last row's count grows. {each}", run
    elif counts.sum() == epochs:
        yield (
            "one-mistake-an-epoch",
            f"on this input each epoch counts only one mistake. {each}",
            run,
        )
    elif np.ptp(counted) and counts.sum() == epochs * len(counts):
        yield (
            "rows-drawn",
            f"on this input some rows are counted more often than others. {each}",
            run,
        )
    elif np.all(counted == epochs) and len(counted) == 3 and not counts[[0, -1]].all():
        which = "last" if counts[0] else "first"
        yield "row-skipped", f"on this input the {which} row is never counted. {each}", run
    elif runs.where("there are no epochs")[0].wrong:
        return  # The counts may not start at 0.
    elif max(np.abs(each.result).max() for each in runs.judged() if each.epochs) == 1:
        message = (
            "on this input a row should be a mistake in every epoch, but is counted only once. "
            "The counts should grow from one epoch to the next."
        )
        yield "count-stuck-at-one", message, run
    elif np.all(counted == epochs - 1):
        message = "on this input a row should be counted in every epoch, and one epoch is missing."
        yield "epoch-short", message, run
    elif np.all(counted == 2 * epochs):
        message = "on this input a count is twice `epochs`. An epoch should add at most 1."
        yield "step-of-two", message, run


def scores(runs: Runs) -> Faults:
    """Each matrix comes with either label, so that a wrong rule for ties spoils only one."""
    counts = {run: abs(np.ravel(run.result)) for run in runs if np.size(run.result) == len(run.y)}
    apart, copies = runs.judged("K is the identity"), runs.judged("all the examples are the same")
    (idle,), (zeros,) = runs.where("there are no epochs"), runs.judged("K is all zeros")
    # The rest holds only of counts that start at 0, and that grow on the row that was a mistake.
    if "epochs" not in idle.unread and (np.any(idle.result) or counts[zeros].max() > zeros.epochs):
        return
    if not counts[zeros].any():
        return
    lone = [run for run in apart if np.flatnonzero(counts[run]).tolist() == [0]]
    # A wrong rule for ties may count only row 0 too, but then it does so where K is all zeros.
    if lone and np.count_nonzero(counts[zeros]) > 1:
        message = (
            "on this input the first mistake affects rows whose kernel value with it is 0. A "
            "score should be only Σⱼ cⱼ yⱼ K[i, j], with K as it is given."
        )
        (fixed,) = runs.judged("no score can change")
        if np.any(counts[fixed][::2] != counts[fixed][1::2]) and "K" not in fixed.unread:
            yield "bias-added", f"{message} This task has no bias.", lone[0]
        else:
            yield "unrelated-rows-affected", message, lone[0]
    stuck = [run for run in apart if np.all(counts[run] >= run.epochs - 1)]
    if stuck and [run.y[0] for run in apart if run.wrong] == [-1]:
        message = (
            "where K is the identity, negative examples are counted again and again, and positive "
            "ones are not. After one mistake, a label of −1 should make the row's score −1, and "
            "then the row is right."
        )
        yield "label-misplaced", message, stuck[0]
    for run in [run for run in copies if counts[run].sum() == 1 and not counts[run][0]][:1]:
        if counts[zeros].sum() > zeros.epochs and counts[zeros][0] and counts[apart[0]].any():
            message = "among equal rows taken in order, row 0 is the mistake. Another is counted."
            yield "rows-out-of-order", message, run
    spread = [run for run in copies if counts[run].any()]
    if spread and all(np.all(counts[run] == 1) for run in spread):
        message = (
            "on this input every copy of one example is counted. The first mistake should at once "
            "change the scores of the rows after it, and make them right."
        )
        yield "later-rows-unaffected", message, spread[0]


SURVEY = counting, visits, scores
