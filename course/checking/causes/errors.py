"""What the exceptions that beginners meet most often mean."""

import re
from collections.abc import Callable
from typing import NamedTuple

from course.checking.calls import Raised
from course.checking.causes import shapes
from course.checking.causes.trials import Finding, Trial, smallest
from course.checking.plain import Given
from course.checking.suite import MISFIT, Suite

_BAD_INDEX = re.compile(r"index (-?\d+) is out of bounds for axis \d+ with size (\d+)")
_IN_PLACE = re.compile(r"None \(from [\w.]+\.(shuffle|append|extend|reverse|fill)\(")
_BARE_JOIN = re.compile(r"np\.concatenate\(\s*[^\s(\[]")

# Given every trial that raised, and the one that is shown. It returns "" if it has nothing to say.
_Remark = Callable[[list[Trial], Trial], str]


class _Row(NamedTuple):
    """The first of `instead` that says anything replaces `text`, and `also` adds to it."""

    pattern: str
    text: str
    instead: tuple[_Remark, ...] = ()
    also: _Remark = lambda raisers, shown: ""


def raised(suite: Suite, failed: list[Trial]) -> Finding | None:
    if not (raisers := [trial for trial in failed if trial.outcome.raised]):
        return None
    shown = smallest(raisers)
    mistake, explanation = _explain(suite.name, raisers, shown)
    return Finding(mistake, f"it raised {_error(shown).kind}. {explanation}".strip(), [shown])


def _explain(exercise: str, raisers: list[Trial], shown: Trial) -> tuple[str, str]:
    """The name of the mistake and its explanation, or two empty strings."""
    if refusal := _refusal(shown):
        return "refused-call", refusal
    error = _error(shown)
    for mistake, row in _EXPLANATIONS.items():
        if re.search(row.pattern.replace("{name}", exercise), f"{error.kind}: {error.message}"):
            text = next(filter(None, (each(raisers, shown) for each in row.instead)), row.text)
            return mistake, f"{text} {row.also(raisers, shown)}"
    return "", ""


def _error(trial: Trial) -> Raised:
    assert trial.outcome.raised
    return trial.outcome.raised


def _refusal(trial: Trial) -> str:
    """If a function that was passed in raised the error, the text is the author's."""
    text = _error(trial).message
    for name, given in trial.case.inputs.items():
        if isinstance(given, Given) and text.startswith(name) and text[:20] in given.source:
            why = f": {text}." if f'"{text}"' in given.source else ". The error below says why."
            return f"`{name}` refuses what it is given{why}"
    return ""


def _advice_on_shapes(raisers: list[Trial], shown: Trial) -> str:
    return shown.suite.advice.get(MISFIT, "")


def _none_from_work_in_place(raisers: list[Trial], shown: Trial) -> str:
    if not _IN_PLACE.search(_error(shown).context):
        return ""
    return "A function that works in place, such as the one named below, returns None."


def _bare_join(raisers: list[Trial], shown: Trial) -> str:
    if not _BARE_JOIN.search(_error(shown).line):
        return ""
    return "`np.concatenate` takes its arrays in one list. The next argument is the axis."


def _fixed_length(raisers: list[Trial], shown: Trial) -> str:
    """If a list that is an argument is unpacked, though its length varies."""
    if (name := _error(shown).unpacked) not in shown.suite.parameters:
        return ""
    values = (case.inputs[name] for case in shown.suite.cases)
    varies = len({len(value) for value in values if isinstance(value, list)}) > 1
    return (
        f"That line needs `{name}` to have one fixed length, and the task allows others." * varies
    )


def _always_empty(raisers: list[Trial], shown: Trial) -> str:
    """If every case raises, and on the same line."""
    lines = {_error(trial).line_number for trial in raisers}
    if not (len(raisers) == len(shown.suite.cases) > 2 and len(lines) == 1):
        return ""
    return (
        "It takes an entry, a minimum or a maximum from a set that is empty on every case. "
        "The fault is in the lines that should fill it."
    )


def _fixed_index(raisers: list[Trial], shown: Trial) -> str:
    """If every index on the line is a typed number, and other cases are long enough for them."""
    indices = re.findall(r"[\w\])]\[([^][]*)\]", _error(shown).line)
    is_typed = indices and all(re.fullmatch(r"[\d:, ]+", each) for each in indices)
    if not is_typed or len(raisers) == len(shown.suite.cases):
        return ""
    return (
        "That line has a fixed number as an index, and on this input the array or list is too "
        "short for it. The code must work for every size that the task allows."
    )


def _value_as_index(raisers: list[Trial], shown: Trial) -> str:
    """If the index that fails is always an entry of one argument, which holds no positions."""
    found = {
        trial: (int(match[1]), int(match[2]))
        for trial in raisers
        if (match := _BAD_INDEX.search(_error(trial).message))
    }
    # A loop that runs too far fails at the length itself, which any argument may hold by chance.
    if shown not in found or all(index == length for index, length in found.values()):
        return ""
    for name in shown.suite.parameters:
        arrays = [(trial.case.inputs[name], index) for trial, (index, _) in found.items()]
        if all(getattr(array, "ndim", 0) == 1 and index in array for array, index in arrays):
            return (
                f"The index that fails is one of the values in `{name}`, and the array that it is "
                "used on has no such position."
            )
    return ""


_EXPLANATIONS = {
    "caret-power": _Row(
        r"bitwise_xor|unsupported operand type\(s\) for \^",
        "In Python ^ is exclusive or. A power is written **.",
    ),
    "array-as-condition": _Row(
        r"truth value of an array",
        "Something that needs one True or False, such as an `if` or Python's own max, was given a "
        "whole array. NumPy has versions that work entry by entry.",
    ),
    "array-as-number": _Row(
        r"only (length-1|size-1|0-dimensional) arrays can be converted",
        "Something that takes one number, such as float() or a function from `math`, was given "
        "an array.",
    ),
    "math-overflow": _Row(
        r"^OverflowError.*(math range|result out of range|too large)",
        "A number grew past what a float can hold. Python raises there; NumPy gives infinity.",
    ),
    "removed-from-numpy": _Row(
        r"was removed in the NumPy 2|module 'numpy' has no attribute '(mat|float|int)'",
        "That name is from an old NumPy, and this version does not have it.",
    ),
    "integer-array": _Row(
        r"Cannot cast ufunc .* output from dtype\('float\d+'\) to dtype\('u?int",
        "An update in place tried to store fractions in an array of integers.",
    ),
    "shapes-do-not-fit": _Row(
        r"matmul: Input operand|shapes .* not aligned|could not (be )?broadcast|non-broadcastable"
        r"|cannot reshape|boolean index did not match",
        "The shapes do not fit the operation on that line. The error below says how.",
        instead=(shapes.misfit,),
        also=_advice_on_shapes,
    ),
    "arrays-cannot-be-joined": _Row(
        r"must match exactly",
        "Arrays are joined along one axis, and their lengths differ along another. `vstack` makes "
        "each vector a row, and `concatenate` joins vectors end to end.",
    ),
    "dicts-compared": _Row(
        r"not supported between instances of 'dict' and 'dict'",
        "Two dicts were compared, and dicts have no order. That can happen when tuples are sorted "
        "and their first members tie. Say what to compare with `key=`.",
    ),
    "none-used": _Row(
        r"'NoneType'|non-iterable NoneType",
        "A value on that line is None, and None cannot be used in that way.",
        also=_none_from_work_in_place,
    ),
    "empty-selection": _Row(
        r"zero-size array|empty sequence|(arg|argument) is (an )?empty|axis \d+ with size 0",
        "It takes an entry, a minimum or a maximum from an empty set. Either the set should have "
        "a member on this input, or that case needs a result of its own.",
        instead=(_always_empty,),
    ),
    "index-out-of-range": _Row(
        r"index .*out of (range|bounds)",
        "An index on that line is outside its array or list. Compare the values that it takes "
        "with that length.",
        instead=(_fixed_index, _value_as_index),
    ),
    "wrong-number-of-axes": _Row(
        r"too many indices|axis -?\d+ is out of bounds|invalid index to scalar|len\(\) of unsized"
        r"|must have (the )?same number of dimensions",
        "An array on that line has more or fewer axes than the code assumes.",
    ),
    "floats-as-indices": _Row(
        r"arrays used as indices must be of integer",
        "An array of floats is used as an index on that line. An empty array counts as one too, "
        "unless it has an integer type.",
    ),
    "several-indices-on-a-list": _Row(
        r"(list|tuple) indices must be integers or slices, not (tuple|list)",
        "A list or tuple on that line is given several indices at once. Only a NumPy array "
        "takes that.",
    ),
    "index-not-an-integer": _Row(
        r"only integers, slices|indices must be integer|cannot be interpreted as an integer",
        "An index or a count on that line has another type than an integer.",
    ),
    "array-for-an-integer": _Row(
        r"only integer scalar arrays",
        "An array is used on that line where one integer is needed.",
        instead=(_bare_join,),
    ),
    "wrong-number-of-values": _Row(
        r"(too many|not enough) values to unpack|cannot unpack",
        "The names on the left do not match the number of values on the right.",
        instead=(_fixed_length,),
    ),
    "uneven-rows": _Row(
        r"inhomogeneous shape|setting an array element with a sequence",
        "Values of different shapes were put into one array, or several values into one entry.",
    ),
    "list-for-array": _Row(
        r"'(list|tuple)' object has no attribute|can't multiply sequence"
        r"|unsupported operand .*'(list|tuple)'|can only concatenate (list|tuple)",
        "A list or tuple on that line is asked for something that it cannot do. It does not have "
        "the arithmetic or the attributes of a NumPy array.",
    ),
    "number-for-object": _Row(
        r"'(int|float|numpy\.\w+\d+)' object (has no attribute|is not (iterable|subscriptable))"
        r"|object of type '(int|float|numpy\.\w+\d+)' has no len",
        "A plain number is used on that line where the code needs an array or another object.",
    ),
    "object-for-number": _Row(
        r"unsupported operand type|bad operand type|ufunc .* not supported|loop of ufunc"
        r"|must be real number|not supported between instances",
        "An operation on that line is given an object that does not support it. The error below "
        "names the types.",
    ),
    "missing-attribute": _Row(
        r"^AttributeError",
        "The object on that line has nothing of that name.",
    ),
    "not-hashable": _Row(
        r"unhashable type", "A list, dict or array cannot be a key, or be in a set."
    ),
    "not-factorised": _Row(
        r"^LinAlgError",
        "That routine cannot take this matrix, which may be singular, not square or not "
        "positive definite.",
    ),
    "empty-range": _Row(
        r"range\(\) arg 3 must not be zero|number sections must be larger|low >= high|high <= 0",
        "A count or a step on that line is 0 for this input, or a range is empty.",
    ),
    "tuple-changed": _Row(
        r"'tuple' object does not support item assignment",
        "A tuple cannot be changed. Build a new one.",
    ),
    "division-by-zero": _Row(r"^ZeroDivisionError", "A divisor on that line is 0 for this input."),
    "missing-key": _Row(r"^KeyError", "A dict is asked for a key that it does not have."),
    "endless-recursion": _Row(
        r"^RecursionError",
        "The calls go deeper than Python allows. Either they never end, or this input "
        "needs a loop.",
    ),
    "never-assigned": _Row(
        r"^UnboundLocalError",
        "A variable is read before it has a value. For this input, no line that sets it has run "
        "yet.",
    ),
    "value-called": _Row(
        r"object is not callable",
        "A value is called like a function. Round brackets after a value always mean a call, and "
        "this value is not a function.",
    ),
    "undefined-name": _Row(
        r"^NameError",
        "A name on that line is not defined. An answer can use only its arguments, the set-up "
        "cell and your own functions.",
    ),
    "changed-signature": _Row(
        r"^TypeError: {name}\(\) (takes|missing)",
        "The call does not fit the `def` line. The check passes the arguments that the stub has, "
        "in the same order.",
    ),
    "wrong-arguments": _Row(
        r"^TypeError: .*(positional argument|keyword argument|multiple values for)",
        "A function on that line is called with too few arguments, or with some that it does not "
        "take.",
    ),
}
