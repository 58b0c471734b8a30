"""The caption under a figure. A picture travels alone, so it must say what it leaves out."""

import re

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from rich.cells import cell_len

from ..terminal import harmless
from .charts import INCHES_PER_CELL
from .looks import GREY

_LEAST_WIDTH = 3.5  # Inches, as is the margin
_MARGIN = 0.08
# A word, or a Chinese character; either keeps the punctuation and the space after it.
_UNBROKEN = re.compile(r"(?:[^\s\u3000-\uffef]{1,40}|\S)[，。；：、）]*\s*")


def add_caption(canvas: Canvas, caption: str) -> None:
    """Grow the canvas downwards, and write the caption there."""
    if not caption:
        return
    old_width, old_height = canvas.get_size_inches()
    width = max(old_width, _LEAST_WIDTH)
    lines = _wrapped(harmless(caption), (width - 2 * _MARGIN) / INCHES_PER_CELL)
    text = canvas.text(
        _MARGIN,
        _MARGIN,
        "\n".join(lines),
        size=8,
        color=GREY,
        va="bottom",
        transform=canvas.dpi_scale_trans,
    )
    needed = np.array(text.get_window_extent().size) / canvas.dpi + 2 * _MARGIN
    width = max(width, needed[0])
    height = old_height + needed[1]
    canvas.set_size_inches(width, height)

    bottom = needed[1] / height
    engine = canvas.get_layout_engine()
    if isinstance(engine, ConstrainedLayoutEngine):
        engine.set(rect=(0, bottom, 1, 1 - bottom))
    else:  # A network fills its canvas, and keeps its size in inches.
        share = old_width / width
        canvas.axes[0].set_position(((1 - share) / 2, bottom, share, 1 - bottom))


def _wrapped(text: str, most_cells: float) -> list[str]:
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and cell_len(lines[-1] + piece) > most_cells:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
