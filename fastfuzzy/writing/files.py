"""Writing files: in the form that the extension names, whole or not at all."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

from .. import __version__
from ..core.errors import InputError
from ..core.report import Report, Sheet, Text, sentences
from .data import write_csv, write_json

if TYPE_CHECKING:
    from .result import Result

Writer = Callable[[BinaryIO], object]

PICTURES = (".png", ".svg", ".pdf")
EXTENSIONS = (".html", ".xlsx", ".csv", ".json", ".txt", ".npy", *PICTURES)


@dataclass(frozen=True)
class Request:
    """A result, and the choices for writing it. Several files share the work of describing it."""

    result: "Result"
    lang: str = "en"
    table: str | None = None
    figure: str | None = None
    command: str = ""

    @cached_property
    def report(self) -> Report:
        """The findings and the main tables."""
        return self.result.report()

    @cached_property
    def appendix(self) -> list[Sheet]:
        """The further tables."""
        return self.result.appendix()

    def view(self, most: int | None = None) -> Report:
        """Give the report for a text view: with the chosen table alone, and with more rows."""
        sheets = self.report.sheets
        if self.table:
            sheet = self.result.sheet(self.table)
            columns = [replace(column, detail=False) for column in sheet.columns]
            sheets = [replace(sheet, columns=columns, shown=max(sheet.shown, 20))]
        return replace(
            self.report, sheets=[replace(s, shown=s.shown and (most or s.shown)) for s in sheets]
        )

    def methods(self) -> str:
        """Give the methods paragraph, with the version."""
        version = Text(
            f"Computed with fastfuzzy {__version__}.", f"计算使用 fastfuzzy {__version__}。"
        )
        return sentences(self.report.methods, version).say(self.lang)

    def write(self, extension: str, file: BinaryIO) -> None:
        """Write one of the `EXTENSIONS`."""
        if extension in PICTURES:
            from .figures.canvas import write_picture

            write_picture(self.result.figure(self.figure), self.lang, file, extension[1:])
        elif extension == ".xlsx":
            from .excel import write_workbook

            sheets = [*self.report.sheets, *self.appendix]
            texts = self.report.title, *self.report.findings, *(s.note for s in sheets if s.note)
            paragraphs = dict.fromkeys(text.say(self.lang) for text in texts)
            write_workbook([*paragraphs, self.methods(), self.command], sheets, self.lang, file)
        elif extension == ".npy":
            import numpy as np

            if (matrix := self.result.sheet(self.table).matrix) is None:
                raise InputError("Only a matrix can be written as .npy. Use .csv or .json.")
            np.save(file, matrix)
        else:
            # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
            stream = io.TextIOWrapper(
                file, "utf-8-sig" if extension == ".csv" else "utf-8", "replace"
            )
            self._write_text(extension, stream)
            stream.detach()

    def _write_text(self, extension: str, stream: TextIO) -> None:
        if extension == ".json":
            write_json(self.result.to_dict(), stream)
        elif extension == ".csv":
            write_csv(self.result.sheet(self.table), stream, self.lang)
        elif extension == ".html":
            from .page import page

            parts = self.appendix, self.result.figures(), self.methods(), self.command
            stream.write(page(self.report, *parts, self.lang))
        else:
            from .terminal import render

            print(render(self.view(10_000), self.lang, width=160), file=stream)


def check_targets(paths: Iterable[str | os.PathLike[str]], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, files that could not or must not be written."""
    sources = [source for source in inputs if source.exists()]
    for path in map(Path, paths):
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(
                f"{path} is an input, and will not be overwritten. Choose another name."
            )
        if path.suffix.lower() not in EXTENSIONS:
            raise InputError(f"{path}: the extension picks the form. Use {', '.join(EXTENSIONS)}.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}. Create it first.")


def save(
    request: Request,
    paths: Iterable[str | os.PathLike[str]],
    check: Callable[[], None] | None = None,
) -> list[Path]:
    """Write the files, and return their paths. The figure "all" gives a picture for each figure."""
    paths = list(paths)
    check_targets(paths)
    writers: dict[Path, Writer] = {}
    for path in map(Path, paths):
        extension = path.suffix.lower()
        if extension in PICTURES and request.figure == "all":
            for name in request.result.figures():
                one = replace(request, figure=name)
                writers[path.with_stem(f"{path.stem}-{name}")] = partial(one.write, extension)
        else:
            writers[path] = partial(request.write, extension)
    write_whole(writers, check)
    return list(writers)


def write_whole(writers: Mapping[Path, Writer], check: Callable[[], None] | None = None) -> None:
    """Write drafts beside the files, and move them into place only once all pass the `check`."""
    drafts: dict[Path, Path] = {}
    try:
        for path, write in writers.items():
            target = path.resolve()
            drafts[path] = target.with_name(f".{os.urandom(6).hex()}.draft")
            with _failure_explained(path), drafts[path].open("xb") as file:
                if target.exists():
                    target.open("ab").close()  # Fails now if Excel holds it, or it is read-only.
                    drafts[path].chmod(target.stat().st_mode)
                write(file)
            if check is not None:
                check()
        for path, draft in drafts.items():
            with _failure_explained(path):
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


@contextmanager
def _failure_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_locked = isinstance(error, PermissionError)
        advice = "Close it if it is open" if is_locked else "Free some space"
        raise InputError(
            f"{path} could not be written: {error.strerror or error}. {advice}, or write elsewhere."
        ) from None
