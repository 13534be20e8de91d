"""What the operation that raised an exception was given, in the words of the student's code."""

import ast
import contextlib
import inspect
import itertools
import linecache
from collections.abc import Iterator
from types import FrameType, TracebackType

import numpy as np

from course.checking.statements import read_names, tree_of

_MOST_OPERANDS = 4
_LONGEST_QUOTE = 50


def described(entry: TracebackType) -> tuple[str, str]:
    """The operands in words, and the name of the list that the operation unpacks. Each may be "".

    The words are such as "K_new has shape (1, 2), i is 1 (from range(n))".
    """
    frame, code = entry.tb_frame, entry.tb_frame.f_code
    span = next(itertools.islice(code.co_positions(), entry.tb_lasti // 2, None))
    tree = tree_of("".join(linecache.getlines(code.co_filename)))
    on_line = [node for node in ast.walk(tree) if getattr(node, "lineno", 0) == entry.tb_lineno]
    operands = [each for node in on_line for each in _operands(node, span)]
    said = [*_facts(operands, frame, tree)]
    names = sorted((node for node in on_line if isinstance(node, ast.Name)), key=_span)
    words = ", ".join([*dict.fromkeys(said or _facts(names, frame, tree))][:_MOST_OPERANDS])
    return words, _unpacked(on_line, span, frame)


def _unpacked(nodes: list[ast.AST], span: tuple, frame: FrameType) -> str:
    for node in nodes:
        match node:
            case ast.Assign(targets, ast.Name(name)) if isinstance(frame.f_locals.get(name), list):
                if any(_span(t) == span and isinstance(t, ast.Tuple | ast.List) for t in targets):
                    return name
    return ""


def _operands(node: ast.AST, span: tuple) -> list[ast.expr]:
    """What `node` gives to the operation at `span`."""
    if isinstance(node, ast.Assign):
        return [node.value] * any(_span(target) == span for target in node.targets)
    match node if _span(node) == span else None:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Subscript(array, index):
            return [array, *_members(index)]
        case ast.Attribute(owner):
            return [owner]
        case ast.Call(function, arguments):
            owner = getattr(function, "value", function)
            return [owner, *(each for argument in arguments for each in _members(argument))]
    return []


def _members(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]


def _facts(nodes: list, frame: FrameType, tree: ast.AST) -> Iterator[str]:
    """A part is computed again only if its calls are known to change nothing."""
    values = frame.f_globals | frame.f_locals
    for node in nodes:
        calls = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
        if not (read_names(node) and all(map(_is_harmless, calls))):
            continue
        with contextlib.suppress(Exception):
            text = ast.unparse(node)
            if fact := _fact(eval(text, values)):
                short = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
                yield f"{short} {fact}{_origin(text, values.get(text, ...), frame, tree)}"


def _is_harmless(function: ast.expr) -> bool:
    name = ast.unparse(function)
    is_numpy = name.startswith("np.") and name.count(".") == 1
    return is_numpy or name.rpartition(".")[2] in ("len", "abs", "dot", "sum", "mean", "reshape")


def _fact(value: object) -> str:
    if isinstance(value, np.ndarray):
        is_constant = value.dtype.kind == "i" and value.size > 1 and np.ptp(value) == 0
        return f"has shape {value.shape}{f' and holds only {value.flat[0]}' if is_constant else ''}"
    if isinstance(value, dict):
        return f"has the keys {list(value)[:_MOST_OPERANDS]}"
    if isinstance(value, list | tuple | range):
        return f"is a {type(value).__name__} of length {len(value)}"
    if isinstance(value, int | float | np.integer | np.floating):
        return f"is {value:.6g}"
    if callable(value) or inspect.ismodule(value):
        return ""
    return "is None" if value is None else f"is a {type(value).__name__}"


def _origin(name: str, value: object, frame: FrameType, tree: ast.AST) -> str:
    """An index that is too large, or a None, was wrong before it reached this line."""
    if not (value is None or isinstance(value, int | np.integer)):
        return ""
    sources = []
    for node in ast.walk(tree):
        match node:
            case ast.For(ast.Name(target), source) | ast.Assign([ast.Name(target)], source):
                if target == name and frame.f_code.co_firstlineno < node.lineno < frame.f_lineno:
                    sources.append(source)
    # Where several lines set it, we cannot tell which ran last.
    if len({*map(ast.unparse, sources)}) != 1:
        return ""
    return f" (from {ast.unparse(sources[0])[:_LONGEST_QUOTE]})"


def _span(node: ast.AST) -> tuple:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset  # type: ignore[attr-defined]
