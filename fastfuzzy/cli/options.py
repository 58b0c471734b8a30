"""The options that commands share."""

from collections.abc import Callable
from typing import Any

import click

from ..core.report import LANGUAGES
from ..reading.options import LAYOUTS


def option(*names: str, **settings: Any) -> Callable[[], click.Option]:
    """Describe an option, to be made anew for each command that has it."""
    return lambda: click.Option(names, **settings)


def given_once(_: click.Context, parameter: click.Parameter, files: tuple[str, ...]) -> str | None:
    """Refuse a second file, which click would silently put in place of the first."""
    if len(files) > 1:
        raise click.BadParameter("it takes one file. Put the tables together.", param=parameter)
    return files[0] if files else None


def _sheets(context: click.Context, parameter: click.Parameter, names: tuple[str, ...]) -> object:
    """Refuse more sheets than the command has files."""
    n_files = sum(isinstance(each, click.Argument) for each in context.command.params)
    if len(names) > n_files:
        raise click.BadParameter("it takes one sheet for each file.", param=parameter)
    return names[0] if len(names) == 1 else names or None


ONE_FILE: dict[str, Any] = {"metavar": "FILE", "multiple": True, "callback": given_once}

READING = [
    option("--id", metavar="COLUMN", help="The column that names the rows, or none."),
    option(
        "--columns",
        metavar="COLUMN",
        multiple=True,
        help="Use only these: a,b,c or a:z, or positions from 0.",
    ),
    option("--ignore", metavar="COLUMN", multiple=True, help="Leave these out: a,b,c or a:z."),
    option(
        "--sheet",
        metavar="NAME",
        multiple=True,
        callback=_sheets,
        help="The sheet of a workbook, or array of a .mat or .npz; for compose, one or two.",
    ),
    option("--transpose", is_flag=True, help="The samples are the columns."),
    option("--header/--no-header", default=None, help="Whether the first row holds names."),
    option("--encoding", metavar="NAME", help="For text not in UTF-8, UTF-16, GBK or cp1252."),
    option("--delimiter", metavar="MARK", help="What separates the cells of a text file."),
    option(
        "--skip-rows",
        metavar="N|ROWS",
        multiple=True,
        callback=lambda context, parameter, spans: ",".join(spans) or None,
        help="Pass over the first N rows, or ranges such as 2:2,40:. With none, keep every row.",
    ),
    option("--na", metavar="CODES", multiple=True, help="Codes for missing, as 9,99; or none."),
    option("--decimal", metavar="MARK", help="The decimal mark, . or , where it is in doubt."),
]
DISCRETE = [
    option(
        "--items", metavar="COLUMN", multiple=True, help="The column of item lists, or several."
    ),
    option("--layout", type=click.Choice(LAYOUTS), help="The layout, where it is in doubt."),
    option("--synonyms", help="Spellings to merge, as lines of 'other = standard'.", **ONE_FILE),
    option("--yes", metavar="CODE", multiple=True, help="The code for present, such as 1."),
    option("--separator", metavar="MARK", help="What separates items in a cell; space, or none."),
    option("--amount", metavar="COLUMN", help="In a long table, where 0 means absent; or none."),
    option("--raw-items", is_flag=True, help="Keep items as typed, with doses and notes."),
    option("--bins", type=int, metavar="K", help="Grade continuous columns into K quantiles."),
    option(
        "--binarize",
        type=float,
        is_flag=False,
        flag_value=0.0,
        metavar="[X]",
        help="Count values above X (default 0) as present.",
    ),
    option(
        "--where",
        metavar="COLUMN=VALUE",
        multiple=True,
        help='Keep only these samples; also != and, in quotes, "age>=60". Repeatable.',
    ),
    option("--commonest", type=int, metavar="N", help="Keep the N variables most often present."),
    *READING,
]
PROPERTIES = option(
    "--properties", help="A table of the items' properties, such as their tastes.", **ONE_FILE
)
LABELS = option(
    "--labels",
    metavar="FILE|COLUMN",
    multiple=True,
    help="The diagnoses: a column, several, a file, or a file and then its column.",
)
GROUP = [
    option(
        "--group",
        "groups",
        metavar="COLUMN",
        help="The patient of each row, who counts once in a test. Default: an id that repeats.",
    ),
    option("--no-group", is_flag=True, help="Take each row as a different patient."),
]
MISSING = option(
    "--missing",
    type=click.Choice(["error", "drop", "mean"]),
    default="error",
    help="For missing cells: drop their rows, or fill in the column's mean "
    "(the row's, with --scale row).",
)
SCHEDULER = option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
WRITING = [
    option(
        "-o",
        "--output",
        metavar="FILE",
        multiple=True,
        help="Write .html, .xlsx, .csv, .json, .txt, .npy, .graphml, .png, .tif, .svg or .pdf. "
        "Repeatable.",
    ),
    option(
        "--format",
        type=click.Choice(["table", "json", "csv"]),
        default="table",
        help="The form of standard output.",
    ),
    option("--table", metavar="NAME", help="The table to print, or to write as CSV."),
    option("--figure", metavar="NAME", help="The figure to write as a picture, or 'all'."),
    option("--width", type=float, metavar="MM", help="The printed width of a picture, such as 85."),
    option("--dpi", type=int, metavar="N", help="The resolution of PNG and TIFF (default 300)."),
    option("--show", type=click.IntRange(1), metavar="N", help="Print N rows of each table."),
    option("--lang", type=click.Choice(LANGUAGES), default="en", help="The report's language."),
    option(
        "-j",
        "--jobs",
        type=int,
        metavar="N",
        help="Threads; by default, one for each core. -2 leaves one core free.",
    ),
]

present_from = click.option(
    "--present-from", type=float, metavar="G", help="The lowest grade that counts as present."
)
seed = click.option("--seed", default=0, show_default=True, help="For every random choice.")
