"""Matrices of pairwise comparisons that stand among other rows of numbers."""

from ..core.cells import amount_of, is_word
from ..core.errors import QuestionError
from ..reading.formats.content import Rows
from ..reading.planning.head import Line, head_of

_MOST_OFFERED = 8
_LEAST_BESIDE_SUMS = 3


def ask_about_blocks(rows: Rows) -> None:
    """Offer each matrix on its own, if the file has several, or has results beside its one."""
    lines = head_of(rows)
    numbers = [_numbers_in(line) for line in lines]
    blocks = []
    start = 0
    while start < len(lines):
        size = _size_at(numbers, start)
        if size:
            blocks.append(range(start, start + size))
        start += size or 1
    if not blocks or sum(map(bool, numbers)) == len(blocks[0]):
        return
    readings = {}
    for block in blocks[:_MOST_OFFERED]:
        first = lines[block.start].number
        last = lines[block.stop - 1].number
        top = first - 1 if _is_headed(lines, block) else first
        skipped = f"1:{top - 1},{last + 1}:" if top > 1 else f"{last + 1}:"
        readings[f"For rows {first} to {last}"] = {"skip_rows": skipped}
    raise QuestionError("It holds more than just one matrix of comparisons.", readings)


def _numbers_in(line: Line) -> list[float]:
    amounts = (amount_of(cell) for cell in line.cells if cell)
    return [amount for amount in amounts if amount is not None]


def _size_at(numbers: list[list[float]], start: int) -> int:
    """Give the size of the square with 1 on its diagonal that starts at a row, or 0."""
    width = len(numbers[start])
    size = 0
    for row in numbers[start : start + width]:
        if len(row) != width or row[size] != 1:
            break
        size += 1
    is_whole = size == width > 1
    return size if is_whole or size >= _LEAST_BESIDE_SUMS else 0


def _is_headed(lines: list[Line], block: range) -> bool:
    if not block.start:
        return False
    above = lines[block.start - 1]
    is_next = above.number + 1 == lines[block.start].number
    return is_next and sum(map(is_word, above.cells)) >= len(block)
