"""Eight kernels on one machine at once, as on a JupyterHub in a lab.

    python -m benchmarks.classroom [NOTEBOOK ...]

Each notebook runs with no thread count set, as students have it, and then with one thread for
each kernel set in the environment. The target is a ratio of at most 1.3.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from benchmarks.timing import SCRIPTS, print_table

KERNELS = 8
ROOT = Path(__file__).parents[1]
NOTEBOOKS = (
    ROOT / "lectures" / "06-networks-in-practice.ipynb",
    ROOT / "solutions" / "source" / "a2" / "backpropagation.ipynb",
)
EXPLORERS = """
import numpy as np
from course import explore

for name in ("svm", "gram"):
    explorer = getattr(explore, name)(n=2000)
    for gamma in np.geomspace(0.1, 10, 100):
        explorer.set(gamma=gamma)
"""
# Kernels that start together can choose the same TCP port, so each has its own socket files.
RUN = """
import sys, tempfile, nbformat
from nbclient.client import execute
from traitlets.config import Config

with tempfile.TemporaryDirectory() as private:
    config = Config({"KernelManager": {"transport": "ipc", "ip": f"{private}/kernel"}})
    execute(nbformat.read(sys.argv[1], as_version=4), cwd=sys.argv[2], config=config)
"""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def seconds_for_all(notebook: Path, threads: dict[str, str], kernels: int = KERNELS) -> float:
    """Wall time until the last of the kernels has run the notebook."""
    environment = {name: x for name, x in os.environ.items() if not name.endswith("_THREADS")}
    environment |= threads | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    def run(_: int) -> None:
        command = [sys.executable, "-c", RUN, str(notebook), str(notebook.parent)]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True)
        if ran.returncode:
            raise RuntimeError(f"{notebook} failed:\n{ran.stderr[-3000:]}")

    start = time.perf_counter()
    with ThreadPoolExecutor(kernels) as pool:
        list(pool.map(run, range(kernels)))
    return time.perf_counter() - start


def row(notebook: Path) -> list[str]:
    seconds_for_all(notebook, ONE_THREAD, kernels=1)  # so that both timings find files in the cache
    default, single = (seconds_for_all(notebook, threads) for threads in ({}, ONE_THREAD))
    return [notebook.stem, f"{default:.1f}", f"{single:.1f}", f"{default / single:.2f}"]


if __name__ == "__main__":
    print(f"Seconds for {KERNELS} kernels at once, on {os.cpu_count()} cores.\n")
    with tempfile.TemporaryDirectory() as folder:
        explorers = Path(folder) / "explorers.ipynb"
        cell = nbformat.v4.new_code_cell(EXPLORERS)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), explorers)
        notebooks = [Path(name) for name in sys.argv[1:]] or [*NOTEBOOKS, explorers]
        print_table(["Notebook", "By default", "One thread each", "Ratio"], map(row, notebooks))
