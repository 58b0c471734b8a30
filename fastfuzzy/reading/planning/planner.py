"""The guesses, in the order in which they are made."""

from contextlib import suppress
from dataclasses import replace

from ...core.report import Text
from ..formats.content import Rows
from ..grid import BASKET, Grid
from ..options import Layout, Options
from ..plan import Plan
from .baskets import basket_grid
from .codes import OnlyContinuousError, plan_variables
from .draft import Draft
from .head import MOST_TITLES, head_of
from .lists import find_lists, holds_lists
from .long import find_long
from .measurements import plan_measurements
from .outline import table_grid, transposed, with_whole_lists
from .privacy import PEOPLE, private_reason
from .roles import identify
from .separators import plan_splitting


def grid_of(rows: Rows, options: Options) -> Grid:
    """Find the baskets, or else the table, among a file's rows."""
    rows = transposed(rows, options) if options.transpose else rows
    baskets = basket_grid(rows, options) if options.may_be_baskets else None
    return table_grid(with_whole_lists(rows, options), options) if baskets is None else baskets


def has_heading(content: object, name: str) -> bool:
    """Tell whether a file's content may have a column of some name."""
    if isinstance(content, Rows):
        return any(name in line.cells for line in head_of(content)[:MOST_TITLES])
    return isinstance(content, Grid) and name in content.names()


def plan_for(grid: Grid, options: Options) -> Plan:
    """Decide what each column is."""
    if options.kind == "discrete":
        return _discrete(Draft(grid, options))
    if options.kind == "any":
        with suppress(OnlyContinuousError):
            return _discrete(Draft(grid, options))
    if options.id is None and _has_corner(grid, options):
        if private_reason(grid.columns[0]) is PEOPLE:
            return replace(_measured(Draft(grid, options)), hides_names=True)
        options = replace(options, id=grid.called(0))
    return _measured(Draft(grid, options))


def _discrete(draft: Draft) -> Plan:
    options = draft.options
    if draft.grid.columns[-1].name == BASKET:
        return _listed(draft, "baskets", (len(draft.grid.columns) - 1,))
    if options.layout in (None, "long") and not draft.chosen and (long := find_long(draft)):
        draft.take(long.samples)
        if long.amount is not None:
            draft.take([long.amount])
        plan = _listed(draft, "long", long.items, long.samples)
        return replace(plan, amount=long.amount, absent=long.absent)
    if options.layout != "wide" and (items := draft.items or find_lists(draft)):
        return _listed(draft, "items", items)
    return _wide(draft)


def _listed(
    draft: Draft, layout: Layout, items: tuple[int, ...], samples: tuple[int, ...] = ()
) -> Plan:
    draft.take(items)
    is_long = layout == "long"
    has_lists = not is_long or any(holds_lists(draft.cells(k)) for k in items)
    splitting = plan_splitting(draft, items, is_long=is_long, has_lists=has_lists)
    identity = identify(draft, samples)
    draft.take(identity.groups)
    draft.leave_out(list(draft.free), Text("not the items", "非条目列"))
    plan = Plan(
        layout,
        names=identity.names,
        samples=samples,
        groups=identity.groups,
        items=items,
        splitting=splitting,
    )
    return _finished(plan, draft)


def _wide(draft: Draft) -> Plan:
    identity = identify(draft)
    variables = plan_variables(draft)
    is_measured = len(variables.continuous) > len(variables.codings)
    if is_measured and draft.options.kind == "any" and not draft.labels:
        raise OnlyContinuousError("Most columns are continuous.")
    draft.decide(Text("Each column is a variable.", "每列为一个变量。"), layout="wide")
    plan = Plan("wide", identity.names, groups=identity.groups, variables=variables.codings)
    return _finished(plan, draft)


def _measured(draft: Draft) -> Plan:
    if draft.options.kind == "any":
        draft.options = replace(draft.options, kind="measurements")
    identity = identify(draft)
    plan = Plan("measurements", identity.names, variables=plan_measurements(draft))
    return _finished(plan, draft)


def _has_corner(grid: Grid, options: Options) -> bool:
    """Tell whether a relation's first column repeats its header, and so names its rows."""
    is_square = options.kind == "relation" and len(grid.columns) == len(grid) + 1
    return is_square and grid.columns[0].texts() == [str(name) for name in grid.names()[1:]]


def _finished(plan: Plan, draft: Draft) -> Plan:
    left_out = {k: why for k, why in sorted(draft.left_out.items()) if k not in plan.groups}
    return replace(
        plan,
        labels=draft.labels,
        missing=draft.options.na or frozenset(),
        left_out=left_out,
        choices=tuple(draft.choices),
    )
