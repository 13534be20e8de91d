"""Print a formula as LaTeX, in its author's order and with its author's brackets."""

import ast
import re
from collections.abc import Mapping

from sympy.printing.latex import translate

from course.derive.errors import NotationError
from course.derive.syntax import COMPARISONS, LINKS, split_primes, subscripts

# How tightly a formula holds together. One that is looser than its place needs is bracketed.
SUM, INFIX, OPEN, PRODUCT, FRACTION, POWER, ATOM = range(7)
_TIGHTNESS = {
    **dict.fromkeys(["cdot", "dot", "hadamard"], INFIX),
    **dict.fromkeys(["Sum", "Prod", "limit"], OPEN),
    **{"diff": FRACTION, "factorial": POWER, "sqrt": POWER},
}
_FENCES = {"abs": (r"\lvert ", r"\rvert "), "norm": (r"\lVert ", r"\rVert "), "ind": ("[", "]")}
_OPERATORS = ["cos", "cosh", "det", "exp", "log", "max", "min", "sin", "sinh", "tanh"]
_NAMES = {
    **{name: rf"\{name}" for name in _OPERATORS},
    **{name: rf"\operatorname{{{name}}}" for name in ("sech", "sign", "Var")},
    "oo": r"\infty",
}


class Printer:
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = {**_NAMES, **names}

    def __call__(self, node: ast.expr, needs: int = SUM) -> str:
        text = self._bare(node)
        return _fence(text) if _tightness(node) < needs else text

    def _bare(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(number):
                return str(number)
            case ast.Name(name):
                return self._name(name)
            case ast.Subscript(array):
                places = [self(index) for index in subscripts(node)]
                simple = all(re.fullmatch(r"\w|\\[a-z]+", place) for place in places)
                return _attach(self(array, ATOM), "_", (" " if simple else ",").join(places))
            case ast.Attribute(matrix, "T"):
                return _attach(self(matrix, ATOM), "^", r"\top")
            case ast.List(rows):
                cells = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
                body = r" \\ ".join(" & ".join(map(self, row)) for row in cells)
                return rf"\begin{{pmatrix}}{body}\end{{pmatrix}}"
            case ast.UnaryOp(ast.USub(), operand):
                return "-" + self._part(operand, node, INFIX)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare(first, links, rest):
                signs = (LINKS[COMPARISONS[type(link)]] for link in links)
                return self(first) + "".join(f" {s} {self(side)}" for s, side in zip(signs, rest))
            case ast.BoolOp(word, parts):
                joint = rf" \quad\text{{{type(word).__name__.lower()}}}\quad "
                return joint.join(
                    self(p, ATOM if isinstance(p, ast.BoolOp) else SUM) for p in parts
                )
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
        raise NotationError(f"Cannot print {ast.unparse(node)}.")

    def _name(self, name: str) -> str:
        letter, primes = split_primes(name)
        stem, tail = re.findall(r"([^\d_]*)_?(.*)", letter)[0]
        text = translate(stem)
        if len(text) > 1 and "\\" not in text:
            text = rf"\mathrm{{{text}}}"
        if tail:
            text += (
                f"_{{{tail}}}" if len(tail) == 1 or tail.isdigit() else rf"_{{\mathrm{{{tail}}}}}"
            )
        return self.names.get(letter, text) + "'" * primes

    def _part(self, part: ast.expr, whole: ast.expr, needs: int) -> str:
        """An operand, which keeps any brackets that the author gave it."""
        first = isinstance(whole, ast.BinOp) and part is whole.left
        if (
            (part.col_offset != whole.col_offset)
            if first
            else (part.end_col_offset != whole.end_col_offset)
        ):
            needs = max(needs, FRACTION)
        return self(part, needs)

    def _arithmetic(self, node: ast.BinOp) -> str:
        left, right = node.left, node.right
        match node.op:
            case ast.Add() | ast.Sub():
                sign = "+" if isinstance(node.op, ast.Add) else "-"
                return f"{self._part(left, node, SUM)} {sign} {self._part(right, node, INFIX)}"
            case ast.Pow():
                return _attach(self(left, ATOM), "^", self(right))
            case ast.Div():
                if isinstance(left, ast.UnaryOp) and _leads_with_minus(node):
                    return "-" + _fraction(self(left.operand), self(right))
                return _fraction(self(left), self(right))
        return self._product(node, last=True)

    def _product(self, node: ast.BinOp, last: bool) -> str:
        """A Σ reaches to the end of its product, so it is bracketed anywhere else."""
        left = node.left
        bare = left.col_offset == node.col_offset
        if bare and isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult | ast.MatMult):
            before = self._product(left, last=False)
        elif bare and isinstance(left, ast.UnaryOp):
            before = "-" + self._part(left.operand, left, PRODUCT)
        else:
            before = self._part(left, node, SUM if _leads_with_minus(node) else PRODUCT)
        trailing_sum = last and _tightness(node.right) == OPEN
        after = self._part(node.right, node, OPEN if trailing_sum else PRODUCT)
        return before + (r" \cdot " if re.match(r"\d|\\tfrac", after) else r"\, ") + after

    def _call(self, name: str, arguments: list[ast.expr]) -> str:
        match name, arguments:
            case "Sum" | "Prod", [body, ast.Tuple([counter, low, high]), *conditions]:
                below = ", ".join([f"{self(counter)}={self(low)}", *map(self, conditions)])
                return rf"\{name.lower()}_{{{below}}}^{{{self(high)}}} {self(body, INFIX)}"
            case "Sum" | "Prod", [body, counter, *conditions]:
                below = self(counter) + (r"\,:\," + ", ".join(map(self, conditions))) * bool(
                    conditions
                )
                return rf"\{name.lower()}_{{{below}}} {self(body, INFIX)}"
            case "limit", [body, variable, point]:
                return rf"\lim_{{{self(variable)} \to {self(point)}}} {self(body, INFIX)}"
            case "diff", [body, *variables]:
                top = r"\partial" + (f"^{len(variables)}" if len(variables) > 1 else "")
                bottom = r"\, ".join(rf"\partial {self(variable)}" for variable in variables)
                if _tightness(body) == ATOM:
                    return _fraction(f"{top} {self(body)}", bottom)
                return _fraction(top, bottom) + _fence(self(body), "[", "]")
            case "dot", [left, right]:
                return rf"{self(left, FRACTION)} \cdot {self(right, FRACTION)}"
            case "cdot", [left, right]:
                is_sum = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Add | ast.Sub)
                return rf"{self(left, INFIX if is_sum else SUM)} \cdot {self(right, OPEN)}"
            case "hadamard", _:
                return r" \circ ".join(self(factor, FRACTION) for factor in arguments)
            case "sqrt", [body]:
                return rf"\sqrt{{{self(body)}}}"
            case "factorial", [body]:
                return self(body, ATOM) + "!"
            case "binomial", [top, bottom]:
                return rf"\binom{{{self(top)}}}{{{self(bottom)}}}"
            case "E", [body]:
                return r"\mathbb{E}" + _fence(self(body), "[", "]")
            case _, [body] if name in _FENCES:
                return r"\mathbb{1}" * (name == "ind") + _fence(self(body), *_FENCES[name])
        template = self._name(name)
        if "#" in template:
            return re.sub(r"#(\d)", lambda mark: self(arguments[int(mark[1]) - 1]), template)
        return template + _fence(", ".join(map(self, arguments)))


def _leads_with_minus(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp) and node.left.col_offset == node.col_offset:
        if isinstance(node.op, ast.Div) and not isinstance(node.left, ast.UnaryOp):
            return False
        node = node.left
    return isinstance(node, ast.UnaryOp)


def _tightness(node: ast.expr) -> int:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp() | ast.Compare() | ast.BoolOp():
            return SUM
        case ast.BinOp() if _leads_with_minus(node):
            return SUM
        case ast.BinOp(op=ast.Div()):
            return FRACTION
        case ast.BinOp(op=ast.Pow()) | ast.Attribute():
            return POWER
        case ast.BinOp(right=last):
            is_open = _tightness(last) == OPEN and last.end_col_offset == node.end_col_offset
            return OPEN if is_open else PRODUCT
        case ast.Call(ast.Name(name)):
            return _TIGHTNESS.get(name, ATOM)
    return ATOM


def _fraction(top: str, bottom: str) -> str:
    return rf"\{'t' * (top + bottom).isdigit()}frac{{{top}}}{{{bottom}}}"


def _attach(base: str, mark: str, script: str) -> str:
    """LaTeX refuses a second script of the same kind."""
    outermost = base
    while (stripped := re.sub(r"\{[^{}]*\}|\([^()]*\)|\\lVert.*rVert", "", outermost)) != outermost:
        outermost = stripped
    if mark in outermost:
        base = _fence(base) if mark == "^" else f"{{{base}}}"
    return f"{base}{mark}{{{script}}}"


def _fence(text: str, left: str = "(", right: str = ")") -> str:
    if re.search(r"\\(sum|prod)", text) and not re.search(r"\\(frac|begin|Big)", text):
        return rf"\Bigl{left}{text}\Bigr{right}"
    if re.search(r"\\(frac|begin|Big|binom)", text):
        return rf"{{\left{left}{text}\right{right}}}"
    return rf"\bigl{left}{text}\bigr{right}" if "(" in text else f"{left}{text}{right}"
