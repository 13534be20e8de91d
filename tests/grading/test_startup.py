"""The command's light imports leave the libraries whole for whatever needs them later."""

import subprocess
import sys

PROGRAM = """
import sys
from autograder.base.startup import import_less, preprocessor
import_less()
light = preprocessor("ClearSolutions")
assert not {"nbclient", "mistune"} & sys.modules.keys()

import nbconvert, nbformat, nbgrader.preprocessors
assert nbgrader.preprocessors.ClearSolutions is light
notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("*word*")])
assert "<em>word</em>" in nbconvert.HTMLExporter().from_notebook_node(notebook)[0]
"""


def test_nbconvert_works_after_a_preprocessor_was_imported_without_it():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)


def test_showing_a_marked_working_does_not_import_sympy():
    program = (
        "import sys, autograder.grading.submission, autograder.sandbox.server\n"
        "from course import derive\n"
        "assert 'sympy' not in sys.modules\n"
        "assert derive.Notation.__name__ == 'Notation' and 'sympy' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
