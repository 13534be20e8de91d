"""Whether (α, b) solves the dual to within a tolerance, whatever the path, and if not, why."""

from typing import Any

import numpy as np

from autograder.exercise import Array, Between, Faults, Observation, Runs, shaped


def view(result: Any, P: Array, y: Array, C: float, tol: float) -> dict[str, Any]:
    assert isinstance(result, tuple | list) and len(result) == 2, "return the pair (alpha, b)"
    assert result[1] is not None, "b is None, and the task asks for a number on every input"
    alpha, b = shaped(result[0], y.shape, "alpha"), shaped(result[1], (), "b")
    assert np.isfinite(alpha).all(), (
        "alpha holds NaN or infinity. NumPy gives those for a division by 0 or an overflow"
    )
    assert np.isfinite(b), "b is NaN or infinite"
    short = 1 - P @ alpha - y * b
    misses = np.stack([short, -short])
    excused = np.stack([C - alpha, alpha]) <= 1e-6 * C
    misses[excused] = -np.inf
    # A larger b reduces the misses on one side by as much as it worsens those on the other.
    worst = [misses[np.stack([y, -y]) == side].max() for side in (1, -1)]
    return {
        "the smallest α": alpha.min(),
        "the largest α": alpha.max(),
        "Σαy": alpha @ y,
        "the worst KKT violation with the best b for this α": np.max([0, np.mean(worst)]),
        "the worst KKT violation": np.max([0, *worst]),
        "b": b,
    }


def expect(y: Array, C: float, tol: float) -> dict[str, Any]:
    rounding = 1e-6 * C
    return {
        "the smallest α": Between(-rounding, np.inf),
        "the largest α": Between(-np.inf, C + rounding),
        "Σαy": Between(-len(y) * rounding, len(y) * rounding),
        "the worst KKT violation with the best b for this α": Between(-np.inf, tol),
        "the worst KKT violation": Between(-np.inf, tol),
        "b": Between(-np.inf, np.inf),
    }


def observe(result: Any, wrong: list[str], P: Array, y: Array, C: float, tol: float) -> Observation:
    if wrong[0] == "the worst KKT violation with the best b for this α":
        message = (
            "α is feasible but not optimal: no b meets KKT with it. A pair could still raise the "
            "dual. The loop may end only when no pair that can move has a gap above `tol`."
        )
        return "not-converged", message, ""
    if wrong[0] != "the worst KKT violation":
        return None
    alpha = np.ravel(result[0])
    limits, room = y * (1 - P @ alpha), np.where(y > 0, C - alpha, alpha)
    low, high = limits[room > 1e-6 * C].max() - tol, limits[C - room > 1e-6 * C].min() + tol
    detail = f"for this α, KKT allows any b from {low:.8g} to {high:.8g}"
    return "wrong-bias", "α is right, but b is not one that KKT allows.", detail


def feasibility(runs: Runs) -> Faults:
    judged = runs.judged()
    broken = [run for run in judged if "Σαy" in run.wrong]
    alphas = {run: np.ravel(run.result[0]) for run in judged}
    moved = [run for run in judged if alphas[run].any()]
    if len(moved) > 4 and all(alphas[run].dtype.kind == "i" for run in moved):
        message = "alpha is an array of integers, which cannot hold the fractions of a step."
        yield "integer-array", message, next(run for run in judged if run.wrong)
        return
    negative = [run for run in moved if "the smallest α" in run.wrong]
    if len(negative) > 4 and all(np.all(alphas[r] * r.y >= -1e-6 * r.C) for r in moved):
        message = "on this input each α has the sign of its label, as αy has. Our α has no sign."
        yield "signed-multipliers", message, negative
        return
    pairs = [run for run in moved if len(run.y) == 2]
    if len(pairs) > 1 and all(np.isclose(alphas[run].sum(), 0, atol=1e-12) for run in pairs):
        message = (
            "on this input one α of a pair falls as the other rises, though their labels are "
            "opposite."
        )
        yield "partner-reversed", f"{message} They must move together.", pairs[0]
        return
    if len(pairs) > 1 and not any(alphas[run].all() for run in pairs):
        yield (
            "partner-not-moved",
            "on this input one α ends at 0 and the other does not. With opposite labels, the two "
            "must move together.",
            pairs[0],
        )
        return
    if len(broken) > 4 and broken == runs.judged("the classes differ in size"):
        start, C = np.array([(run.seen["Σαy"] / run.y.sum(), run.C) for run in broken]).T
        if any(np.allclose(each, each[0]) for each in (start, start / C, start / C.clip(0, 1))):
            message = (
                "Σαy is not 0 on the check's cases whose classes differ in size, and it follows "
                "that difference. It must be 0 at the start, and after every step."
            )
            yield "infeasible-start", message, broken
            return
    for label, side in [("the smallest α", "below 0"), ("the largest α", "above C")]:
        if outside := [run for run in judged if label in run.wrong]:
            message = f"an α is {side}. It must start in [0, C], and each step must keep it there."
            yield "leaves-the-box", message, outside
            return
    # `lone_steps` says more of an answer that is feasible until its steps become small.
    if broken and (len(broken) > 4 or "every step is very small" not in broken[0].names):
        message = "Σαy is not 0. It must start at 0, and no step may change it."
        yield "equality-broken", message, broken


def lone_steps(runs: Runs) -> Faults:
    """With two points there is one pair and one step, so the choice of pairs cannot matter."""
    (plain,) = runs.judged("there are two points and both α are free")
    if not np.any(plain.result[0]):
        if not any(np.any(run.result[0]) for run in runs.judged()):
            message = (
                "α is still 0 in every result. At α = 0 the test for a KKT violation should find "
                "a pair, its step should be above 0, and the new α should be kept."
            )
            yield "never-moves", message, plain
        return
    if "Σαy" in plain.wrong:
        return
    if plain.wrong[:1] == ["the worst KKT violation with the best b for this α"]:
        message = (
            "on this input α is not optimal, though there are only two points. One full step "
            "of `pair_step` reaches the optimum here."
        )
        yield "wrong-step", message, plain
    for run in runs.where("the two points are the same point"):
        # No α is free here, and that alone could spoil b.
        if run.seen is None and runs.judged("there are two points and both α are at C"):
            message = (
                "on this input the pair has zero curvature, and the result is not a valid α and b. "
                "The step should go to the better end."
            )
            yield "zero-curvature-unhandled", message, run
        elif run.seen and not np.any(run.result[0]):
            message = "a pair with zero curvature does not move. It should go to the better end."
            yield "zero-curvature-skipped", message, run
    for run in runs.judged("there are two points", "every step is very small"):
        if not np.any(run.result[0]):
            message = (
                "on this input C and the best step are very small, and α ends at 0. No step or α "
                "is too small to count."
            )
            yield "small-step-skipped", message, run
        elif np.count_nonzero(run.result[0]) == 1:
            message = "after a very small step only one α is above 0, so Σαy is no longer 0."
            yield "small-step-skipped", message, run


def stopping(runs: Runs) -> Faults:
    """Only cases with ordinary steps count here, since `lone_steps` speaks of the others."""
    label = "the worst KKT violation with the best b for this α"
    (plain,) = runs.judged("there are two points and both α are free")
    unusual = {"a point is repeated", "every step is very small", "there are two points"}
    ordinary = [run for run in runs.judged() if not unusual & {*run.names}]
    short = [run for run in ordinary if run.wrong[:1] == [label] and run.seen[label] > 0.01]
    has_no_tol = "tol" in plain.unread
    if not short or plain.seen[label] > plain.tol:
        if has_no_tol:
            yield "tol-ignored", "it never uses `tol`.", runs
        return
    for run in runs.judged("there are two points and both α are at C"):
        if 0 < run.seen["the smallest α"] < 0.99 * run.C:
            message = "on this input both α should reach C in one step, but one ends below C."
            yield "box-too-small", f"{message} The box is [0, C], with the C that is given.", run
            return
    if all("the solution takes hundreds of steps" in run.names for run in short):
        message = (
            "it stops too soon on a problem that takes hundreds of small steps. The loop must go "
            "on until the stopping rule holds, however many or small the steps are."
        )
    else:
        message = (
            "it stops while a pair could still raise the dual. The loop may end only when no pair "
            "that can move has a gap above `tol`."
        )
    yield "stops-early", "it never uses `tol`, and " * has_no_tol + message, short


def bias(runs: Runs) -> Faults:
    """A formula is named only if it alone gives the answer's b wherever α is right."""
    solved = [run for run in runs.judged() if run.wrong in ([], ["the worst KKT violation"])]
    if not (failed := [run for run in solved if run.wrong]):
        return

    def formulas(run: Any) -> dict[str, Any]:
        """What each may give. With no value, it says nothing of this case."""
        alpha, y = np.ravel(run.result[0]), run.y
        limits, support = y * (1 - run.P @ alpha), alpha > 1e-6 * run.C
        free, scores = support & (alpha < (1 - 1e-6) * run.C), y - limits
        sets = [support, alpha > 0, alpha > 1e-5, alpha > 1e-4]
        edge = "Only a point with a free α must have y f = 1"
        return {
            "bias-left-at-zero: is 0. It must suit the final α": [0],
            "bias-wrong-sign: has the wrong sign. Our score adds b": -limits[free],
            "bias-doubled: is twice what it should be": 2 * limits[free],
            f"bias-from-every-point: is a mean over all the points. {edge}": [limits.mean()],
            f"bias-from-all-support-vectors: is a mean over the support vectors, "
            f"even those with α = C. {edge}": [limits[each].mean() for each in sets if each.any()],
            "bias-summed: is a sum over points, and not their mean": [
                limits[each].sum() for each in (free, support) if free.any()
            ],
            "bias-from-g: is a mean of g, and it needs y g": [
                (y * limits)[each].mean() for each in (free, support) if free.any()
            ],
            "bias-for-a-hard-margin: is midway between the classes' nearest scores. That "
            "needs a hard margin": [-(scores[y < 0].max() + scores[y > 0].min()) / 2],
            f"bias-from-one-point: is the value from one point, whose α is on a bound. "
            f"{edge}": limits,
        }

    def lacks_cut_off(run: Any) -> bool:
        """Whether b is a midpoint or a mean that takes an α just off its bound to be free."""
        alpha = np.ravel(run.result[0])
        limits, room = run.y * (1 - run.P @ alpha), np.minimum(alpha, run.C - alpha)
        off = limits[(room > 0) & (room <= 1e-6 * run.C)]
        if not len(off):
            return False
        values = np.append(np.add.outer(off, limits) / 2, limits[room > 0].mean())
        return any(abs(value - run.seen["b"]) < run.tol for value in values)

    if all(map(lacks_cut_off, failed)):
        message = (
            "on this input rounding leaves an α just off its bound, and b is wrong. For b too, an "
            "α within 1e-6·C of a bound counts as on it."
        )
        yield "bias-without-a-cut-off", message, failed
        return
    values = {run: formulas(run) for run in solved}
    fitting = []
    for how in values[failed[0]]:
        tested = [run for run in solved if len(values[run][how])]
        # A small violation may come from a loose stopping rule, even with a right formula.
        shown = [run for run in tested if run.seen["the worst KKT violation"] > 4 * run.tol]
        misses = (abs(run.seen["b"] - np.array(values[run][how])).min() / run.tol for run in tested)
        # With two support vectors, a mean over the last pair is a mean over them all.
        is_telling = any(np.count_nonzero(run.result[0]) > 2 for run in shown)
        # Many formulas give 0 or ±1 on a simple problem.
        sizes = {round(abs(float(run.seen["b"])), 2) for run in shown} - {0, 1}
        is_telling = is_telling and (len(sizes) > 1 or how.startswith("bias-left-at-zero"))
        if len(shown) > 2 and is_telling and max(misses) <= 4:
            fitting.append((how, shown))
    if len(fitting) == 1:
        how, shown = fitting[0]
        name, _, said = how.partition(": ")
        yield name, f"on this input α is right, but b {said}.", shown
        return
    name = "wrong-bias"
    how = "on this input α is right, but b is wrong. It must suit every point's KKT condition."
    if "there are two points and both α are free" in failed[0].names:
        how = (
            "b is wrong, even with two points and the right α. With the final α and b, each free "
            "point must have y f = 1."
        )
    elif all("no α is free" in run.names for run in failed):
        name = "bias-needs-a-free-multiplier"
        how = (
            "on this input no α is free, and b is outside the range that KKT allows: between the "
            "two values in the stopping rule."
        )
    yield name, how, failed


SURVEY = feasibility, lone_steps, stopping, bias
