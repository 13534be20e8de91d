"""Grade one student's folder. It reads and writes no course file, so it can run on any machine."""

import dataclasses
import hashlib

from autograder.base.cells import grade_id, points
from autograder.base.files import is_notebook
from autograder.base.folder import EXCHANGE_FILES, Folder, printable
from autograder.base.results import CellResult, Graded, Standing
from autograder.grading.choose import choose
from autograder.grading.course_text import pasted_pictures
from autograder.grading.judge import judge
from autograder.grading.kit import Kit
from autograder.grading.marked import marked_notebook
from autograder.grading.notebook import Unreadable
from autograder.grading.rebuild import Rebuilt, rebuild
from autograder.grading.session import Script
from autograder.grading.workings import judge_workings
from autograder.rendering.pictures import is_handwork
from autograder.sandbox.launcher import Sandbox
from course.checking.verdict import Verdict


def grade_folder(sandbox: Sandbox, kit: Kit, folder: Folder) -> Graded:
    exchange_files = {name: folder.files[name] for name in EXCHANGE_FILES if name in folder.files}
    try:
        choice = choose(folder, kit)
    except Unreadable as fault:
        notice = f"Unreadable, so this is the blank assignment. {fault}"
        blank = marked_notebook(kit, Script(rebuild([], kit), {}), {}, notice)
        return Graded(Standing.UNREADABLE, str(fault), [], {}, blank, folder.digest, exchange_files)
    beside = choice.name.rpartition("/")[0] + "/" * ("/" in choice.name)
    files = {
        name.removeprefix(beside): content
        for name, content in folder.files.items()
        if not is_notebook(name) and name not in EXCHANGE_FILES
    }
    script = Script(choice.rebuilt, files)
    texts = {name: placed.cell.source for name, placed in choice.rebuilt.answers.items()}
    # Derivations come first, because they need not wait for the lab's imports.
    found = judge_workings(sandbox, kit, texts) | judge(sandbox, kit, script)
    verdicts = {name: _storable(verdict) for name, verdict in found.items()}
    stops = sorted({printable(ran.stopped) for ran in script.ran.values() if ran.stopped})
    notes = choice.rebuilt.notes + [f"A cell did not finish: {stop}." for stop in stops]
    return Graded(
        Standing.IN_DOUBT if choice.doubt else Standing.GRADED,
        choice.doubt,
        notes,
        _results(kit, choice.rebuilt, verdicts, files),
        marked_notebook(kit, script, verdicts, " ".join([choice.doubt, *notes]).strip()),
        folder.digest,
        exchange_files,
    )


def _results(
    kit: Kit, rebuilt: Rebuilt, verdicts: dict[str, Verdict], files: dict[str, bytes]
) -> dict[str, CellResult]:
    # A photo beside the notebook may answer any question that is marked by hand.
    own = kit.own_files(files)
    photos = sorted(hashlib.sha256(own[name]).hexdigest() for name in own if is_handwork(name))

    def digest(*names: str) -> str:
        return _digest([rebuilt.answers[n].cell.source for n in names if n in rebuilt.answers])

    results = {}
    for cell in kit.cells:
        name, worth = grade_id(cell), points(cell)
        if worth is None:
            continue
        if verdict := verdicts.get(name):
            judged = [verdict.exercise] if verdict.exercise in kit.checked else rebuilt.answers
            # An optional exercise holds no mark back.
            score = None if verdict.waits and worth else worth * verdict.passed
            results[name] = CellResult(score, digest(*judged), verdict)
        elif name in rebuilt.answers:
            answer = rebuilt.answers[name].cell
            pasted = sorted(pasted_pictures(answer.attachments).values())
            text = _digest([answer.source, *photos])
            results[name] = CellResult(None, text + _digest(pasted) if pasted else text)
        else:
            is_task = not cell.metadata.nbgrader.get("solution")
            strays = rebuilt.strays(cell) + photos
            results[name] = CellResult(None if strays or is_task else 0.0, _digest(strays))
    return results


def _digest(sources: list[str]) -> str:
    return hashlib.sha256(ascii([source.strip() for source in sources]).encode()).hexdigest()[:16]


def _storable(verdict: Verdict) -> Verdict:
    example = tuple(map(printable, verdict.example))
    working = tuple(
        line._replace(typed=printable(line.typed), comment=printable(line.comment))
        for line in verdict.working
    )
    message, repair = printable(verdict.message), printable(verdict.repair)
    return dataclasses.replace(
        verdict, message=message, repair=repair, example=example, working=working
    )
