"""A derivation: its lines, how they were checked, and how a notebook shows them."""

import ast
import functools
import re
from collections.abc import Sequence
from typing import Any

from course.derive import layout
from course.derive.checker import Checker, Evidence
from course.derive.errors import NotationError, StepError
from course.derive.latex import Printer
from course.derive.notation import Notation
from course.derive.syntax import LINKS, name_of, parse, parse_lines

# A number in prose or LaTeX, unless it is a subscript, a power, or points to another place.
_NUMBER = re.compile(
    r"[_^](?:\{.*?\}|\w)|(?i:lecture|step|line|section|question|lab)s?\s+\d+|[A-Za-z]\d+"
    r"|\\[td]?frac\s*\d\d|(\d+(?:\.\d+)?)"
)
# JupyterLab prefers a widget to the Markdown in the same output, even when the widget has died
# with its kernel. This style sheet then hides it, and shows a second copy of the derivation.
_DEAD = ".jp-OutputArea-child:has(> .jp-OutputArea-output.lm-Panel):not(:has(.nk-reveal))"
_WITHOUT_KERNEL = (
    f"<style>{_DEAD}:has(+ * .nk-whole) {{ display: none }} "
    f"{_DEAD} + * .nk-whole {{ display: block !important }}</style>"
    '<div class="nk-whole" style="display:none">'
)


class Derivation:
    """Lines that follow one from another. As a cell's last line it checks and shows itself.

    text: a first line, then a step a line, as "= formula  # reason" or "=> statement  # reason".
    given: premises, each true for all values of its indices.
    fixed: indices that stand for one particular value throughout, as "i j".
    recall: the definitions to print above the lines, as "f L".
    """

    stepwise = False

    def __init__(
        self,
        title: str,
        notation: Notation,
        text: str,
        *,
        given: Sequence[str] = (),
        fixed: str = "",
        recall: str = "",
    ) -> None:
        self.title, self.notation, self.lines = title, notation, parse_lines(text)
        self.given = [parse(premise) for premise in given]
        self.recalled = [notation.definitions[name_of(parse(name))] for name in recall.split()]
        self.steps = [
            (up.formula, line) for up, line in zip(self.lines, self.lines[1:]) if line.link
        ]
        self._checker = Checker(notation, self.given, set(fixed.split()))

    def check(self, step: int) -> Evidence:
        """How step number `step`, counted from 1, was checked. Raises StepError if it is wrong."""
        try:
            return self._checker.check(*self.steps[step - 1])
        except (NotationError, StepError) as error:
            raise type(error)(f'Step {step} of "{self.title}": {error}') from None

    def unchecked_numbers(self) -> list[str]:
        """The numbers, other than 0, 1 and 2, that stand in a reason but in no checked formula."""
        formulas = [*(line.formula for line in self.lines), *self.given]
        parts = self.notation.parts_of(formulas)
        checked = {0, 1, 2, *(part.value for part in parts if isinstance(part, ast.Constant))}
        checked |= set(self.notation.sizes_in(formulas).values())
        found = (number for line in self.lines for number in _NUMBER.findall(line.reason))
        return [number for number in found if number and float(number) not in checked]

    def markdown(self, steps: int | None = None) -> str:
        """The whole derivation, or only its first `steps` steps."""
        latex = Printer(self.notation.latex)
        rows, number = [], 0
        for line in self.lines:
            number += bool(line.link)
            link, label = (LINKS[line.link], number) if line.link else ("", 0)
            rows.append(layout.Row(link, latex(line.formula), label, line.reason))
        shown = number if steps is None else steps
        heading = f"**{self.title.rstrip('.')}{'' if self.title.endswith('?') else '.'}**"
        for word, formulas in (("Here", self.recalled), ("Given", self.given)):
            if formulas:
                heading += f" {word} {layout.in_a_sentence([latex(f) for f in formulas])}"
        parts = [heading, layout.aligned(rows, shown), self._footnote]
        return "\n\n".join(parts)

    def reveal(self) -> None:
        """Show the derivation a step at a time. With no kernel to ask, it shows whole."""
        import ipywidgets  # Here, so that marking a working does not wait for it.
        from IPython.display import display

        page = ipywidgets.Output()
        shown = ipywidgets.IntSlider(0, 0, len(self.steps), description="Step")
        onward = ipywidgets.Button(description="Next step")

        def draw(_: Any = None) -> None:
            data = {"text/markdown": self.markdown(shown.value)}
            page.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
            onward.disabled = shown.value == shown.max

        shown.observe(draw, "value")
        onward.on_click(lambda _: setattr(shown, "value", shown.value + 1))
        draw()
        live = ipywidgets.VBox([ipywidgets.HBox([onward, shown]), page]).add_class("nk-reveal")
        self._display(live._repr_mimebundle_())
        display(
            {"text/html": _WITHOUT_KERNEL + layout.as_html(self.markdown()) + "</div>"}, raw=True
        )

    @functools.cached_property
    def _footnote(self) -> str:
        by_evidence: dict[str, list[str]] = {}
        for step in range(1, len(self.steps) + 1):
            by_evidence.setdefault(str(self.check(step)), []).append(str(step))
        notes = []
        for evidence, steps in by_evidence.items():
            which = f"Step{'s' * (len(steps) > 1)} {', '.join(steps)}"
            notes.append(f"{'Every step' if len(by_evidence) == 1 else which}: {evidence}.")
        return f"<small>{' '.join(notes)}</small>"

    def _display(self, live: dict[str, Any]) -> None:
        from IPython.display import display

        data = {**live, "text/markdown": self.markdown(), "text/plain": self.title}
        display(data, metadata={"derivation": self.title}, raw=True)

    def _ipython_display_(self) -> None:
        if self.stepwise:
            self.reveal()
        else:
            self._display({})


class Mistake(Derivation):
    """A plausible derivation for the reader to fault: step `wrong_step`, and no other, is false."""

    def __init__(
        self, title: str, notation: Notation, text: str, *, wrong_step: int, **options: Any
    ) -> None:
        super().__init__(title, notation, text, **options)
        self.wrong_step = wrong_step

    @functools.cached_property
    def _footnote(self) -> str:
        false = []
        for step in range(1, len(self.steps) + 1):
            try:
                self.check(step)
            except StepError:
                false.append(step)
        if false == [self.wrong_step]:
            return "<small>**This is wrong on purpose.** The checker rejects one step.</small>"
        if not false:
            return f"<small>**Every step holds.**</small> {super()._footnote}"
        which = f"step{'s' * (len(false) > 1)} {', '.join(map(str, false))}"
        return f"<small>**This is not the intended error.** The checker rejects {which}.</small>"


def in_class(stepwise: bool = True) -> None:
    """From now on, reveal every derivation a step at a time; with False, show each whole."""
    Derivation.stepwise = stepwise
