"""`fastfuzzy relation …`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

import fastfuzzy as ff

from ..relations.operators import (
    CLOSURE_METHODS,
    RELATION_OPERATORS,
    ClosureMethod,
    RelationOperator,
)
from . import options
from .job import Job, command

if TYPE_CHECKING:
    from ..relations.result import NamedRelation, Properties
    from ..relations.sparse import Relation

_operator = click.option(
    "--operator", type=click.Choice(RELATION_OPERATORS), default="max-min", show_default=True
)


@click.group()
def relation() -> None:
    """Compose, close, cut and check fuzzy relations.

    A relation is a matrix of degrees from 0 to 1, with or without names.
    """


def _read(job: Job, file: str, **changes: Any) -> "ff.Table":
    return job.read(file, "relation", missing="keep", **changes)


def _read_square(job: Job, file: str) -> "ff.Table":
    from ..relations.degrees import as_square

    table = _read(job, file)
    square = as_square(table)
    return replace(table, values=square.values, columns=square.names[1])


def _named(inputs: list["ff.Table"], matrix: "Relation", **fields: Any) -> "NamedRelation":
    """Name a result by the first input's rows, and by the last one's columns."""
    from ..relations.degrees import named_degrees
    from ..relations.result import NamedRelation
    from ..relations.sparse import to_dense

    return NamedRelation(
        matrix=to_dense(matrix),
        rows=inputs[0].rows,
        columns=named_degrees(inputs[-1], keeps_sparse=True).names[1],
        notes=[note for table in inputs for note in table.notes],
        **fields,
    )


@relation.add_command
@command(options.READING)
@click.argument("first")
@click.argument("second")
@_operator
def compose(job: Job, first: str, second: str, operator: RelationOperator) -> "NamedRelation":
    """Compose two relations.

    \b
    Example:
      fastfuzzy relation compose a.csv b.csv -o product.csv
      fastfuzzy relation compose both.mat both.mat --sheet R --sheet S
    """
    sheets = job.reading["sheet"]
    first_sheet, second_sheet = sheets if isinstance(sheets, tuple) else (sheets, sheets)
    left = _read(job, first, sheet=first_sheet)
    right = _read(job, second, sheet=second_sheet)
    product = ff.compose(left, right, operator, **job.running)
    return _named([left, right], matrix=product, operation="compose", operator=operator)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("-n", "--exponent", default=2, show_default=True, help="The power.")
@_operator
def power(job: Job, file: str, exponent: int, operator: RelationOperator) -> "NamedRelation":
    """Compose a relation with itself.

    \b
    Example:
      fastfuzzy relation power r.csv -n 4
    """
    table = _read_square(job, file)
    raised = ff.power(table, exponent, operator, **job.running)
    return _named([table], matrix=raised, operation="power", operator=operator, exponent=exponent)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("--method", type=click.Choice(CLOSURE_METHODS), default="fastest", show_default=True)
@click.option("--steps", is_flag=True, help="Show each squaring.")
def closure(job: Job, file: str, method: ClosureMethod, steps: bool) -> "NamedRelation":
    """Find the transitive closure.

    \b
    Example:
      fastfuzzy relation closure r.csv --steps
    """
    from ..relations.closure import Squarings

    table = _read_square(job, file)
    closed = ff.transitive_closure(table, method, **job.running)
    squarings = Squarings.of(table.values) if steps else None
    return _named([table], matrix=closed, operation="closure", squarings=squarings)


@relation.add_command
@command(options.READING)
@click.argument("file")
@click.option("--level", type=float, required=True, metavar="λ", help="The least degree to keep.")
def cut(job: Job, file: str, level: float) -> "NamedRelation":
    """Mark the degrees of at least λ.

    \b
    Example:
      fastfuzzy relation cut r.csv --level 0.6
    """
    table = _read(job, file)
    ones = ff.sets.cut(table, level).astype("u1")
    return _named([table], matrix=ones, operation="cut", level=level)


@relation.add_command
@command(options.READING)
@click.argument("file")
def check(job: Job, file: str) -> "Properties":
    """Test for reflexive, symmetric and transitive, with witnesses.

    \b
    Example:
      fastfuzzy relation check r.csv
    """
    from ..relations.result import Properties

    table = _read(job, file)
    return Properties(
        table=table,
        reflexive=ff.is_reflexive(table),
        symmetric=ff.is_symmetric(table),
        transitive=ff.is_transitive(table, n_jobs=job.running["n_jobs"]),
    )
