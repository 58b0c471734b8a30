"""What every command does around its one library call: read, show progress, write or fail."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..core.errors import InputError
from ..core.progress import StatusLine
from ..core.report import Language, Text
from . import console, options
from .failures import failures_explained, interruptible
from .typed import command_line

if TYPE_CHECKING:
    from ..core.result import Result
    from ..core.table import Table


class Writing(NamedTuple):
    """The values of `options.WRITING`."""

    output: tuple[str, ...]
    format: str
    table: str | None
    figure: str | None
    width: float | None
    dpi: int | None
    show: int | None
    lang: Language
    jobs: int | None


class Job:
    """One run of a command."""

    def __init__(self, reading: dict[str, Any], n_jobs: int | None, resources: ExitStack) -> None:
        self.reading = reading
        self._resources = resources
        self._scheduler = reading.pop("scheduler", None)
        if reading.pop("no_group", False):
            if reading["groups"] is not None:
                raise InputError("Use either --group or --no-group.")
            reading["groups"] = False
        self._status = resources.enter_context(StatusLine())
        self.running: dict[str, Any] = {"n_jobs": n_jobs, "progress": self._status}
        if sys.stderr.isatty():
            from fastfuzzy_kernels.jit import watching_compiler

            resources.enter_context(watching_compiler(self._show_compiling))

    def _show_compiling(self, is_compiling: bool) -> None:
        self._status.aside = "Compiling, which only the first run needs" if is_compiling else ""

    def asks_for(self, *names: str) -> bool:
        """Tell whether any of these reading options was given."""
        return any(self.reading[name] not in (None, ()) for name in names)

    def read(self, file: str, kind: str = "discrete", **changes: Any) -> "Table":
        """Read a file with the command's reading options."""
        from ..loading import read_as
        from ..reading.arguments import options_from

        self._status("Reading")
        given = {name: value for name, value in self.reading.items() if value not in (None, ())}
        given |= changes
        labels = given.pop("labels", None)
        groups = given.pop("groups", None)
        table = read_as(file, options_from(kind, **given), labels, groups)
        self._status("Working")
        if self._scheduler:
            from .workers import connected, on_workers

            self._resources.enter_context(connected(self._scheduler))
            table = on_workers(table, Path(file))
        return table

    def read_presence(
        self, file: str, present_from: float | None, kind: str = "discrete"
    ) -> "Table":
        """Read discrete data. Which code means present is no question if a grade is given."""
        return self.read(file, kind, finds_presence=present_from is None, present_from=present_from)

    def read_measurements(self, file: str, scale: str | None) -> "Table":
        """Read measurements. The analysis fills gaps by row itself, so give it `missing` too."""
        if scale == "row" and self.reading["missing"] == "mean":
            return self.read(file, "measurements", missing="keep")
        return self.read(file, "measurements")

    def write(self, result: "Result", writing: Writing) -> None:
        """Write the files, and then print."""
        from ..reports.api import Description
        from ..writing.files import save
        from ..writing.request import Request

        request = Request(
            document=Description(result),
            lang=writing.lang,
            table=writing.table,
            figure=writing.figure,
            width=writing.width,
            dpi=writing.dpi,
            command=command_line(),
        )
        self._status("Writing")
        request.view()  # A table that does not exist is refused before any file is written.
        with interruptible() as check:
            written = save(request, writing.output, check)
        self._status.close()
        console.show(request, writing.format, writing.show)
        for path in written:
            console.note(Text(f"Wrote {path}", f"已写入 {path}").say(writing.lang))


def _files_among(values: Iterable[object]) -> Iterator[Path]:
    for value in values:
        for word in value if isinstance(value, tuple) else [value]:
            if isinstance(word, str) and os.path.isfile(word):
                yield Path(word)


def _taken(values: dict[str, Any], group: list[click.Option]) -> dict[str, Any]:
    """Take one group's options out of a command's values."""
    return {str(option.name): values.pop(str(option.name)) for option in group}


def command(
    reading: Sequence[Callable[[], click.Option]],
) -> Callable[[Callable[..., "Result"]], click.Command]:
    """Make a command of `function(job, **its own options)`, which returns a result."""

    def decorate(function: Callable[..., "Result"]) -> click.Command:
        reading_options = [make() for make in reading]
        writing_options = [make() for make in options.WRITING]

        @click.command()
        @wraps(function)
        def run(**values: Any) -> None:
            from ..writing.files import check_targets

            writing = Writing(**_taken(values, writing_options))
            with failures_explained(), ExitStack() as resources:
                check_targets(writing.output, _files_among(values.values()))
                job = Job(_taken(values, reading_options), writing.jobs, resources)
                job.write(function(job, **values), writing)

        run.params += [*reading_options, *writing_options]
        return run

    return decorate
