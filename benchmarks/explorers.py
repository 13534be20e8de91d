"""Time from a key press on a slider to the painted frame, in JupyterLab in Chromium.

    python -m benchmarks.explorers

Each explorer is timed at 200 and 2,000 points. `interact` with Matplotlib draws explore.svm's
picture in the same run, for comparison.
"""

import inspect
import random
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from benchmarks.timing import test_support

lab = test_support("lab")

SIZES = (200, 2000)
WARM_UP, PRESSES = 4, 72
BASELINE = "interact"
CASES = [  # what is shown, the call that shows it, and the slider to move
    ("svm", "explore.svm(n={n})", "C"),
    (BASELINE, "svm_with_interact({n})", "C"),
    ("svm", "explore.svm(n={n})", "γ"),
    (BASELINE, "svm_with_interact({n})", "γ"),
    ("dual", "explore.dual(n={n})", "C"),
    ("lift", "explore.lift(n={n}, height=0.8)", "height"),
    ("gram", "explore.gram(n={n})", "γ"),
    ("grid", "explore.grid(n={n}, C=0.1)", "C"),
    ("neuron", "explore.neuron()", "b"),
    ("descent", "explore.descent(n={n})", "η"),
    ("network", "explore.network(n={n}, epochs=0)", "width"),
]

# Resolves once the frame that holds the new picture has been rendered: a message posted during an
# animation frame is delivered after that frame's painting.
WATCH = """output => { window.latency = new Promise(resolve => {
  let pressed;
  addEventListener("keydown", event => pressed = event.timeStamp, {capture: true, once: true});
  const afterPaint = () => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = () => resolve(performance.now() - pressed);
    port2.postMessage(0);
  };
  const before = output.querySelector("img")?.src;
  const observer = new MutationObserver(changes => {
    const image = output.querySelector("img");
    const drawn = () => requestAnimationFrame(afterPaint);
    if (changes.some(change => change.attributeName === "data-serial")) drawn();
    else if (image && image.src !== before) {
      image.complete ? drawn() : image.addEventListener("load", drawn);
    } else return;
    observer.disconnect();
  });
  observer.observe(output, {subtree: true, childList: true, attributes: true});
})}"""


def svm_with_interact(n: int) -> None:
    """explore.svm's picture, made the usual way: the same data, size, mesh and numbers."""
    # The notebook is given this function's source alone, so it has its own imports.
    import matplotlib.pyplot as plt
    import numpy as np
    from ipywidgets import FloatLogSlider, interact
    from sklearn.svm import SVC

    from course import data

    X, y = data.toy("moons", n, 0.2)
    held_out = data.toy("moons", 400, 0.2, seed=1)
    across, up = np.meshgrid(np.linspace(-3, 3, 75), np.linspace(-2.2, 2.2, 56))

    def draw(C: float, gamma: float) -> None:
        svc = SVC(C=C, gamma=gamma).fit(X, y)
        f = svc.decision_function(np.c_[across.ravel(), up.ravel()]).reshape(across.shape)
        at_C = abs(svc.dual_coef_[0]) >= C
        _, ax = plt.subplots(figsize=(7.6, 4.3))
        ax.contourf(across, up, f, 12, cmap="RdBu", alpha=0.3)
        ax.contour(across, up, f, [-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
        for points, marker, label in (
            (X[y > 0], "o", "y = +1"),
            (X[y < 0], "^", "y = −1"),
        ):
            ax.scatter(points[:, 0], points[:, 1], s=20, marker=marker, label=label)
        for points, marker, label in (
            (svc.support_vectors_[~at_C], "o", "on the margin"),
            (svc.support_vectors_[at_C], "s", "at C"),
        ):
            ax.scatter(
                points[:, 0], points[:, 1], 90, marker=marker, label=label, fc="none", ec="k"
            )
        accuracies = f"training {svc.score(X, y):.1%}, held out {svc.score(*held_out):.1%}"
        ax.set(xlabel="x₁", ylabel="x₂", title=f"{len(at_C)} support vectors, {accuracies}")
        ax.legend(loc="upper right")
        plt.show()

    interact(
        draw,
        C=FloatLogSlider(1, min=-2, max=4, description="C"),
        gamma=FloatLogSlider(1, min=-2, max=2, description="γ"),
    )


def time_presses(page: Any, call: str, label: str) -> np.ndarray:
    """Milliseconds for each press of an arrow key on the slider, in the notebook's last cell."""
    cell = "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel"
    page.evaluate(f"call => {cell}.setSource(call)", call)
    lab.command(page, "notebook:run-cell")
    output = page.locator(".jp-Cell-outputArea").last
    output.locator("canvas[data-serial], img").wait_for()
    output.get_by_text("being computed").wait_for(state="hidden")
    slider = output.locator(".widget-slider", has=page.get_by_text(label, exact=True))
    slider.locator(".noUi-handle").focus()
    # There and back, two steps each way, which every slider has room for.
    keys = ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"] * ((WARM_UP + PRESSES) // 4)
    times = []
    for key in keys:
        output.evaluate(WATCH)
        page.wait_for_timeout(random.uniform(100, 117))  # so presses fall anywhere within a frame
        page.keyboard.press(key)
        times.append(page.evaluate("latency"))
    return np.array(times[WARM_UP:])


def measure() -> dict[tuple[str, str, int], np.ndarray]:
    setup = f"from course import explore\n{inspect.getsource(svm_with_interact)}"
    cells = [nbformat.v4.new_code_cell(source) for source in (setup, "pass")]
    kernel = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as root:
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, Path(root) / "timing.ipynb")
        with lab.jupyter_lab(root) as server, lab.chromium() as browser:
            page = server.open(browser, "timing.ipynb")
            lab.command(page, "notebook:run-cell-and-select-next")
            return {
                (name, label, n): time_presses(page, call.format(n=n), label)
                for n in SIZES
                for name, call, label in CASES
            }


def report(times: dict[tuple[str, str, int], np.ndarray]) -> None:
    print(f"Milliseconds from key press to painted frame: median (90th centile) of {PRESSES}.\n")
    print("| Explorer | Slider |", " | ".join(f"{n:,} points" for n in SIZES), "|")
    print("|---|---|" + "---:|" * len(SIZES))
    for name, _, label in CASES:
        spreads = (np.percentile(times[name, label, n], [50, 90]) for n in SIZES)
        cells = " | ".join(f"{median:.0f} ({high:.0f})" for median, high in spreads)
        print(f"| `{name}` | {label} | {cells} |")
    print("\n`neuron` always has four points, and `gram` draws at most 300.\n")
    for label in ("C", "γ"):
        for n in SIZES:
            ratio = np.median(times[BASELINE, label, n]) / np.median(times["svm", label, n])
            print(f"- {label} at {n:,} points: `svm` is {ratio:.1f} times as fast as `interact`.")


if __name__ == "__main__":
    report(measure())
