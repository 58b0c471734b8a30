"""`fastfuzzy relation …`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

import fastfuzzy as ff

from ..core.report import ALL_DIGITS, Text
from ..relations.operators import CLOSURE_METHODS, RELATION_OPERATORS
from . import options
from .job import Job, command

if TYPE_CHECKING:
    from ..core.table import Table

_operator = click.option(
    "--operator", type=click.Choice(RELATION_OPERATORS), default="max-min", show_default=True
)


@click.group()
def relation() -> None:
    """Compose, close, cut and check fuzzy relations.

    A relation is a matrix of degrees from 0 to 1, with or without names.
    """


def _read(job: Job, file: str) -> "Table":
    return job.read(file, "relation", missing="keep")


def _result(title: Text, formula: str, matrix: Any, *tables: "Table", steps: Any = ()) -> Any:
    """Name a result by the first table's rows, and by the last one's columns."""
    from ..relations.degrees import named_degrees
    from ..relations.results import NamedRelation

    notes = [note for table in tables for note in table.notes]
    columns = named_degrees(tables[-1]).names[1]
    return NamedRelation(title, formula, matrix, tables[0].rows, columns, notes, steps)


def _read_square(job: Job, file: str) -> "Table":
    from ..relations.degrees import as_square

    table = _read(job, file)
    square = as_square(table)
    return replace(table, values=square.values, columns=square.names[1])


@relation.add_command
@command(options.READING)
@click.argument("first")
@click.argument("second")
@_operator
def compose(job: Job, first: str, second: str, operator: str) -> Any:
    """Compose two relations.

    \b
    Example:
      fastfuzzy relation compose a.csv b.csv -o product.csv
    """
    left, right = _read(job, first), _read(job, second)
    product = ff.compose(left, right, operator, **job.running)
    return _result(Text("Composition", "合成"), f"A∘B ({operator})", product, left, right)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("-n", "--exponent", default=2, show_default=True, help="The power.")
@_operator
def power(job: Job, file: str, exponent: int, operator: str) -> Any:
    """Compose a relation with itself.

    \b
    Example:
      fastfuzzy relation power r.csv -n 4
    """
    table = _read_square(job, file)
    raised = ff.power(table, exponent, operator, **job.running)
    return _result(Text("Power", "幂"), f"R^{exponent} ({operator})", raised, table)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("--method", type=click.Choice(CLOSURE_METHODS), default="fastest", show_default=True)
@click.option("--steps", is_flag=True, help="Show each squaring.")
def closure(job: Job, file: str, method: str, steps: bool) -> Any:
    """Find the transitive closure.

    \b
    Example:
      fastfuzzy relation closure r.csv --steps
    """
    from ..relations.results import squaring_sheets

    table = _read_square(job, file)
    closed = ff.transitive_closure(table, method, **job.running)
    sheets = squaring_sheets(table.values, table.rows) if steps else ()
    title = Text("Transitive closure", "传递闭包")
    return _result(title, "t(R) = R ∪ R² ∪ … ∪ Rⁿ", closed, table, steps=sheets)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("--level", type=float, required=True, metavar="λ", help="The least degree to keep.")
def cut(job: Job, file: str, level: float) -> Any:
    """Mark the degrees of at least λ.

    \b
    Example:
      fastfuzzy relation cut r.csv --level 0.6
    """
    table = _read(job, file)
    typed = f"{level:{ALL_DIGITS}}"
    title = Text(f"Cut at λ = {typed}", f"λ = {typed} 的截矩阵")
    return _result(title, f"r ≥ {typed}", ff.sets.cut(table, level).view("u1"), table)


@relation.add_command
@command(options.READING)
@click.argument("file")
def check(job: Job, file: str) -> Any:
    """Test for reflexive, symmetric and transitive, with witnesses.

    \b
    Example:
      fastfuzzy relation check r.csv
    """
    from ..relations.results import Properties

    return Properties(_read(job, file), job.running["n_jobs"])
