"""A table made ready for piling: its bits, its patients, and how each variable is cut in two."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.table import Table
from ..core.work import Work
from ..counting.columns import BitColumns, Columns
from ..counting.encoding import encode, encode_labels
from ..counting.pairs import Scoring, describe
from ..counting.patients import Patients
from ..inputs.filtering import without_unanswered
from ..inputs.presence import with_cut_off
from .candidates import Candidates, Threshold
from .links import Linking
from .options import Options


@dataclass(frozen=True)
class Study:
    """Everything that the steps of a piling count on."""

    table: Table  # For its names and notes; the bits stand in for the user's own cells.
    answered: Table | None  # The rows for rules, if some are wholly missing
    options: Options
    candidates: Candidates
    patients: Patients
    columns: Columns  # Every row
    evidence: Columns  # The rows that links come from
    labels: BitColumns | None
    cuts: Array
    eligible: Array  # The variables that are common enough for `min_count`
    varying: Array  # Those of them that are not constant

    @classmethod
    def of(cls, table: Table, options: Options, candidates: Candidates, work: Work) -> "Study":
        """Encode a table."""
        is_literal = options.patent and options.fdr is None
        patients = Patients.of(table.shape[0], table.groups, first_rows_only=not is_literal)
        columns = encode(table, work, options.present_from)
        evidence = patients.evidence(columns, work)
        cuts = evidence.cuts()
        eligible = columns.present_counts >= options.min_count
        answered = without_unanswered(table)
        return cls(
            table=replace(with_cut_off(table, columns, options.present_from), values=None),
            answered=None if answered is table else answered,
            options=options,
            candidates=candidates,
            patients=patients,
            columns=columns,
            evidence=evidence,
            labels=encode_labels(table, columns, work),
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
        n_grades = self.columns.scheme.n_grades
        is_graded = n_grades is not None and (n_grades > 2).any()
        return self.cuts if is_graded and not self.options.patent else None

    def linking(self, thresholds: list[Threshold], zs: list[int]) -> Linking:
        """Say how to link this study's variables, at some thresholds and values of z."""
        n_varying = int(np.count_nonzero(self.varying))
        is_tested = self.options.fdr is not None
        return Linking(
            thresholds=thresholds,
            zs=zs,
            scoring=Scoring(
                score=self.options.score,
                penalty=float(self.options.penalty),
                positive_only=not self.options.patent,
            ),
            fdr=self.options.fdr,
            adjusts_length=is_tested and self.candidates.adjusts_length(n_varying),
            cuts=self.cuts,
            eligible=self.eligible,
        )
