"""The checkout's lectures, and the derivations in their cells."""

import ast
import inspect

from autograder.authoring.lectures import find
from course import derive
from support.courses import ROOT

NOTEBOOKS = {lecture.path.stem: lecture for lecture in find(ROOT / "lectures")}
LECTURES = {name: lecture for name, lecture in NOTEBOOKS.items() if name[:2].isdigit()}


def derivations(notebook):
    """Each cell tagged "derivation", with the derivation on its last line, not yet checked."""
    scope, found = dict(inspect.getmembers(derive)), []
    for cell in notebook.cells:
        if "derivation" in cell.metadata.get("tags", []):
            *first, last = ast.parse(cell.source).body
            exec(compile(ast.Module(first, []), "cell", "exec"), scope)
            found.append((cell, eval(compile(ast.Expression(last.value), "cell", "eval"), scope)))
    return found


def shown_derivations(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output for output in outputs if "derivation" in output.get("metadata", {})]
    return [output.data["text/markdown"] for output in shown]
