"""Read a derivation's text. A formula is a Python expression, kept as its syntax tree."""

import ast
import functools
import re
from dataclasses import dataclass
from decimal import Decimal

from course.derive.errors import NotationError

# Each sign that may link two lines, with its LaTeX.
LINKS = {
    **{"=": "=", "<": r"\lt", ">": r"\gt", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"},
    **{"=>": r"\Rightarrow", "<=>": r"\Leftrightarrow", "~=": r"\approx"},
}
IMPLICATIONS = ("=>", "<=>")
COMPARISONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_LINE = re.compile(r"\s*(<=>|=>|<=|>=|~=|=|<|>)?([^#]*)#?(.*)")


@dataclass(frozen=True)
class Line:
    link: str  # How it follows from the line above; empty where a chain starts.
    formula: ast.expr
    reason: str


def parse(text: str) -> ast.expr:
    python = re.sub(r"(?<![<>!=])=(?!=)", "==", " ".join(text.split()))
    python = re.sub(r"\blambda\b", "lambda_", python).replace("'", "__prime")
    try:
        return ast.parse(python, mode="eval").body
    except SyntaxError as error:
        raise NotationError(f"Cannot read {text.strip()!r}: {error.msg}.") from None


def parse_lines(text: str) -> list[Line]:
    """A row with no link continues the row above, and a blank row starts a new chain."""
    lines = []
    for chain in re.split(r"\n\s*\n", text.strip()):
        rows: list[list[str]] = []
        for link, formula, reason in (_LINE.findall(row)[0] for row in chain.splitlines()):
            if link or not rows:
                rows.append([link, "", ""])
            rows[-1][1] += f" {formula}"
            rows[-1][2] += f" {reason}"
        parsed = [Line(link, parse(formula), " ".join(why.split())) for link, formula, why in rows]
        if len(parsed) < 2 or parsed[0].link:
            raise NotationError(
                f"A chain is a first line, then steps that start with = or =>:\n{chain}"
            )
        for line in parsed:
            if is_statement(line.formula) != ((line.link or parsed[1].link) in IMPLICATIONS):
                raise NotationError(
                    f"Join values by = or <=, and statements by => or <=>:\n{chain}"
                )
        lines += parsed
    return lines


def is_statement(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare | ast.BoolOp)


def decimals(node: ast.expr) -> int:
    """The most decimal places that any number in `node` is written with."""
    numbers = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return max((len(f"{Decimal(str(n)):f}".partition(".")[2]) for n in numbers), default=0)


def split_primes(name: str) -> tuple[str, int]:
    return name.replace("__prime", ""), name.count("__prime")


def subscripts(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def name_of(node: ast.expr) -> str:
    """The `w` of `w`, `w[k]` or `w(t)`."""
    match node:
        case ast.Name(name) | ast.Subscript(ast.Name(name)) | ast.Call(ast.Name(name)):
            return name
    raise NotationError(f"Expected a name, not {ast.unparse(node)}.")


def parameters_of(definition: ast.Compare) -> list[str]:
    """Those of a defined function. A defined value has none."""
    head = definition.left
    return [name_of(each) for each in head.args] if isinstance(head, ast.Call) else []


def as_typed(node: ast.expr) -> str:
    """A formula as a student would type it."""
    text = ast.unparse(node)
    usual = {" ** ": "^", " * ": "*", " / ": "/", "==": "=", "lambda_": "lambda", "__prime": "'"}
    for python, typed in (usual | {"cdot(": "dot("}).items():
        text = text.replace(python, typed)
    return text


def free_names(node: ast.AST) -> set[str]:
    """The names in `node`, but for the counters of its sums and products."""
    return outline(node)[1]


@functools.lru_cache(maxsize=2**12)
def outline(node: ast.AST) -> tuple[str, set[str]]:
    """A text that only equal formulas share, and the free names."""
    if isinstance(node, ast.Name):
        return node.id, {split_primes(node.id)[0]}
    inner = list(map(outline, ast.iter_child_nodes(node)))
    names = set().union(*(names for _, names in inner))
    match node:
        case ast.Call(ast.Name("Sum" | "Prod"), [_, ast.Tuple([counter, *limits]), *_]):
            names = (names - {name_of(counter)}).union(*map(free_names, limits))
        case ast.Call(ast.Name("Sum" | "Prod"), [_, counter, *_]):
            names.discard(name_of(counter))
        case ast.Constant(label) | ast.Attribute(_, label):
            inner.append((repr(label), names))
    return f"{type(node).__name__}({','.join(text for text, _ in inner)})", names
