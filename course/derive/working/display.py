"""A marked working, shown back to its writer as Markdown or as plain text."""

from collections.abc import Sequence

from course.checking.verdict import Mark, MarkedLine
from course.derive import layout
from course.derive.syntax import IMPLICATIONS, LINKS

_COLOURS = {Mark.TRUE: "#009E73", Mark.FALSE: "#D55E00", Mark.UNREAD: "#D55E00"}
_UNDECIDED_COLOUR = "#3B8FD0"
_ROOM = 24.0


def typeset(lines: Sequence[MarkedLine]) -> str:
    """Nothing that the student typed is live in it."""
    broken = [layout.wrapped(line.latex, _ROOM) if line.latex else [] for line in lines]
    widest = max((layout.width(part) for parts in broken for part in parts), default=0)
    gutter = 1.5 * any(line.link in IMPLICATIONS for line in lines)
    rows = []
    for above, line, parts in zip([None, *lines], lines, broken):
        colour = _COLOURS.get(Mark(line.mark), _UNDECIDED_COLOUR)
        number = "" if above and above.row == line.row else line.row
        first, *rest = (
            layout.linked(LINKS.get(line.link, ""), parts, gutter)
            if parts
            else [f'<span style="font-family:monospace">{layout.plain(line.typed[:50])}</span>']
        )
        margin = '<span style="display:inline-block;width:{}em;{}">{}</span>'.format
        first = (
            margin(1.8, "font-size:0.8em;opacity:0.7", number)
            + margin(1.5, f"font-weight:bold;color:{colour}", line.mark)
            + first
        )
        rest = [margin(2.94, "", "") + part for part in rest]
        tint = f"background:{colour}22" if line.mark not in (Mark.TRUE, Mark.PLAIN) else ""
        note = f'<span style="opacity:0.75">{layout.plain(line.comment)}</span>'
        rows.append(layout.beside_each_other([first, *rest], note, min(widest, _ROOM) + 5, tint))
    return "".join(rows)


def as_text(working: Sequence[MarkedLine]) -> str:
    """Each row once, with the worst mark of the formulas on it."""
    order = [Mark.PLAIN, Mark.TRUE, Mark.UNDECIDED, Mark.UNREAD, Mark.FALSE]
    rows = {line.row: line for line in sorted(working, key=lambda x: order.index(Mark(x.mark)))}
    return "".join(f"{row:>3} {rows[row].mark:1} {rows[row].typed}\n" for row in sorted(rows))
