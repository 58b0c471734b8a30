"""Text files: their encoding, their delimiter, and their rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ...core.cells import MISSING_WORDS, amount_of, number_of
from ...core.errors import InputError, option
from ...core.patterns import regex
from ..column import Cells
from ..options import Options
from .arrow import arrow_buffer, arrow_cells, coded_cells
from .pasted import CODE_START, as_plain_rows

_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GBK", "cp1252": "Windows-1252"}
_DELIMITERS = "\t;,|，"
_SAMPLE_LINES = 100
_START = 10_000  # Characters
_RULE = regex(r"(?m)^(?=.*---)(?=.*\|)[-|:+ ]+$")  # Under the header of a Markdown table
_HEADED_LIST = regex(r"[^,，\t:：]+[:：] *[^\W\d][^\t:：]*")  # T1: milk, bread
LARGE = 200_000  # Characters; from here on, Arrow makes numbers of the columns that look so.
_BLOCK_BYTES = 2**22
_BLOCK_BYTES_A_COLUMN = 2**13


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    """Give the text, and the name of its encoding."""
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"It cannot be read with {option(encoding=encoding)}: {error}."
            ) from None
    from charset_normalizer import from_bytes

    # Bytes are not valid UTF-8 by accident, however odd they read; in the others, they may be.
    matches = from_bytes(raw, cp_isolation=list(_ENCODINGS), threshold=100)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or not _is_text(match):
        raise InputError(
            "It is not text in UTF-8, UTF-16, GBK or Windows-1252. If it is text, name its "
            f"encoding, such as {option(encoding='big5')} for traditional Chinese."
        )
    return str(match).removeprefix("\ufeff"), _ENCODINGS[match.encoding]


def _is_text(match: Any) -> bool:
    is_believable = match.encoding == "utf_8" or match.bom or match.chaos < 1
    return is_believable and "\0" not in str(match)


class TextRows:
    """The rows of delimited text, parsed when they are asked for."""

    def __init__(self, text: str, options: Options, as_utf8: bytes | None = None) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        whole = text
        if options.skipping.spans:
            lines = enumerate(text.split("\n"), 1)
            text = "\n".join("" if options.skipping.covers(k) else line for k, line in lines)
        if text.startswith("```"):
            text = re.sub(r"(?m)^```.*$", "", text)
        if "---" in text[:_START] and "|" in text[:_START]:
            text = _RULE.sub("", text)
        if text.startswith("'") and '"' not in text:  # As Weka quotes its cells
            text = re.sub(r"(?<![^,\n])'([^'\n]*)'(?![^,\n])", r'"\1"', text)
        if len(text) < LARGE or CODE_START.match(text):
            text = as_plain_rows(text, options.sheet)
        delimiter = options.delimiter
        if hint := re.match(r'"?sep=(.)"?\n', text):
            delimiter = delimiter or hint[1]
            text = text[hint.end() - 1 :]
        self.delimiter = delimiter or _delimiter(text, options.separator)
        if self.delimiter == " " and '"' not in text:
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        self.text = text
        self._as_utf8 = as_utf8 if text is whole else None  # It spares encoding a large text again.

    def __iter__(self) -> Iterator[list[str]]:
        reader = self._reader()
        start = 1
        for row in reader:
            if reader.line_num > start and self.text.count('"') % 2:
                raise InputError(f'Row {start} opens a quotation mark (") that is never closed.')
            start = reader.line_num + 1
            yield row

    def _reader(self) -> Any:
        csv.field_size_limit(2**31 - 1)
        return csv.reader(_lines(self.text), delimiter=self.delimiter, skipinitialspace=True)

    def columns(
        self, skip: int, head: list[Sequence[str]], *, has_blanks: bool
    ) -> list[Cells] | None:
        """Parse the rows from `skip` on. Gives None unless they are a regular table.

        `head` has the first cells of each column, and none for one that must stay text.
        Without `has_blanks`, an empty cell need not be told from a missing one.
        """
        is_quoted = '"' in self.text
        is_odd = is_quoted and (self.text.count('"') % 2 or f'{self.delimiter} "' in self.text)
        if is_odd or not self.delimiter.isascii():
            return None
        reader = self._reader()
        for _ in islice(reader, skip):
            pass
        if len(self.text) >= LARGE:
            kinds = [_type_of(cells) for cells in head]
            has_empty = any(
                "" in cells
                for cells, kind in zip(head, kinds, strict=True)
                if kind not in (None, "string")
            )
            if not has_blanks:
                nulls = ["", *MISSING_WORDS]
            elif has_empty:
                nulls = [""]
            else:
                nulls = list(MISSING_WORDS)
            if columns := self._parsed(reader.line_num, kinds, nulls, is_quoted=is_quoted):
                return columns
        as_words: list[str | None] = [None] * len(head)
        return self._parsed(reader.line_num, as_words, nulls=[], is_quoted=is_quoted)

    def _parsed(
        self, skip: int, kinds: list[str | None], nulls: list[str], *, is_quoted: bool
    ) -> list[Cells] | None:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        names = [str(k) for k in range(len(kinds))]
        words = pa.dictionary(pa.int32(), pa.string())
        # A block has some cost for each column, so wide tables get large blocks.
        block_size = max(_BLOCK_BYTES, len(kinds) * _BLOCK_BYTES_A_COLUMN)
        reading = arrow_csv.ReadOptions(skip_rows=skip, column_names=names, block_size=block_size)
        parsing = arrow_csv.ParseOptions(
            delimiter=self.delimiter, newlines_in_values=is_quoted, ignore_empty_lines=False
        )
        converting = arrow_csv.ConvertOptions(
            column_types={name: kind or words for name, kind in zip(names, kinds, strict=True)},
            null_values=nulls,
            check_utf8=False,
        )
        try:
            table = arrow_csv.read_csv(
                arrow_buffer(self._as_utf8 or self.text.encode()), reading, parsing, converting
            )
        except pa.ArrowInvalid:
            return None
        return [
            coded_cells(k, column)
            if kinds[k] is None
            else arrow_cells(k, column, null_is_blank="" in nulls)
            for k, column in enumerate(table.columns)
        ]


def _type_of(cells: Sequence[str]) -> str | None:
    """Choose the quickest type in which a column can be parsed with nothing lost."""
    texts = set(cells) - MISSING_WORDS - {""}
    if len(texts) == len(cells) > 0 and not any(map(number_of, texts)):
        return "string"  # Merging the dictionaries of blocks would cost more than making one.
    together = " ".join(texts)
    if re.fullmatch(r"[0-9]( [0-9])*", together):
        return "uint8"
    if re.fullmatch(r"((0|-?[1-9][0-9]{0,14})( |$))+", together):
        return "int64"
    is_real = re.fullmatch(r"(-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[+-]?[0-9]+)?( |$))+", together)
    return "float64" if is_real and 2 * len(texts) > len(cells) else None  # Codes repeat.


def _lines(text: str) -> Iterator[str]:
    """Yield lines one by one, without the copy of a large text that StringIO would make."""
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _delimiter(text: str, separator: str | None) -> str:
    """Choose the delimiter that cuts the most lines into equally many cells."""
    lines = list(islice(filter(str.strip, _lines(text)), _SAMPLE_LINES))
    lines = [re.sub(r'"[^"]*"', "", line) for line in lines]

    are_quoted_whole = 2 * sum(line.isspace() for line in lines) > len(lines)
    if are_quoted_whole or (len(lines) > 2 and all(map(_HEADED_LIST.fullmatch, lines))):
        return "\t"  # Each line is one cell.

    def merit(delimiter: str) -> tuple[int, int]:
        widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
        regular = max(widths.values(), default=0)
        is_usual = 2 * regular > len(lines)
        return (regular if is_usual else 0), widths.total()

    best = max(_DELIMITERS, key=merit)
    n_lines_with_it = sum(best in line for line in lines)
    if n_lines_with_it <= len(lines) // 10:
        return " " if separator in (None, " ") else "\t"
    if best == "\t":
        return " " if _mixes_tabs_and_spaces(lines) else best
    rows = [line.split() for line in lines[1:] or lines]
    commas = [word for row in rows for word in row if "," in word]
    has_spaced_numbers = min(map(len, rows)) > 1 and all(
        not word.endswith(",") and number_of(word, ",") is not None for word in commas
    )
    return " " if best == "," and has_spaced_numbers else best


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Tell numbers that make even rows only if spaces part them too."""
    rows = [line.split() for line in lines]
    are_even = len(set(map(len, rows))) == 1
    if not are_even or len({line.strip().count("\t") for line in lines}) == 1:
        return False
    return all(amount_of(cell) is not None for row in rows for cell in row)
