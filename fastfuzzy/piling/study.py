"""A table made ready for piling: its bits, its patients, and how each variable is cut in two."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.table import Table
from ..core.work import Work
from ..counting.columns import BitColumns, Columns
from ..counting.encoding import encode, encode_bits
from ..counting.pairs import describe
from .links import Linking
from .patients import Patients
from .settings import Settings, Threshold


@dataclass(frozen=True)
class Study:
    """Everything that the steps of a piling count on."""

    table: Table  # For its names and notes; the bits stand in for the user's own cells.
    settings: Settings
    patients: Patients
    columns: Columns  # Every row
    evidence: Columns  # The rows that links come from
    labels: BitColumns | None
    cuts: Array
    eligible: Array  # The variables that are common enough for `min_count`
    varying: Array  # Those of them that are not constant

    @classmethod
    def of(cls, table: Table, settings: Settings, work: Work) -> "Study":
        """Encode a table."""
        is_literal = settings.patent and settings.fdr is None
        patients = Patients.of(table.shape[0], table.groups, first_rows_only=not is_literal)
        columns = encode(table, work, settings.present_from)
        evidence = patients.evidence(columns, work)
        cuts = evidence.cuts()
        eligible = columns.totals[0, columns.scheme.present] >= settings.min_count
        labels = None
        if table.labels is not None:
            labels = encode_bits(table.labels, work, columns.block_rows)
        return cls(
            table=replace(table, values=None),
            settings=settings,
            patients=patients,
            columns=columns,
            evidence=evidence,
            labels=labels,
            cuts=cuts,
            eligible=eligible,
            varying=describe(evidence, cuts, eligible)[0].active,
        )

    @property
    def n_counted(self) -> int:
        """The number of rows that links come from."""
        return int(self.evidence.totals[0, -1])

    @property
    def shown_cuts(self) -> Array | None:
        """The cuts, if association is measured on them: over many grades, it is mostly bias."""
        chains = self.columns.scheme.chains
        is_graded = chains is not None and (chains[:, -1] > 2).any()
        return self.cuts if is_graded and not self.settings.patent else None

    def linking(self, thresholds: list[Threshold], zs: list[int]) -> Linking:
        """Say how to link this study's variables, at some thresholds and values of z."""
        return Linking(
            thresholds=thresholds,
            zs=zs,
            scoring=self.settings.scoring,
            fdr=self.settings.fdr,
            adjusts_length=self.settings.adjusts_length(int(np.count_nonzero(self.varying))),
            cuts=self.cuts,
            eligible=self.eligible,
        )
