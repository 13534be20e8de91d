"""A verdict as HTML that needs no script, with a derivation's marked lines above it."""

import re

from autograder.rendering.formulas import Formulas
from course.checking.verdict import Verdict
from course.derive.working.display import typeset


def verdict_html(verdict: Verdict) -> str:
    if not verdict.working:
        return verdict.html()
    formulas = Formulas()
    lines = re.sub(r"\$(.*?)\$", lambda tex: formulas.html(tex[1], False), typeset(verdict.working))
    style = "overflow-x:auto;clear:both;font-size:1.05em"
    shown = f'<div class="prose tex2jax_ignore mathjax_ignore" style="{style}">{lines}</div>'
    return shown + verdict.html()
