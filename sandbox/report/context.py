"""What every section of a report draws on."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sandbox.analysis.drift import Drift
from sandbox.analysis.panel import without_retests
from sandbox.report.excerpt import Excerpt, excerpts
from sandbox.report.figures.gallery import Gallery
from sandbox.store.run import Run


@dataclass
class Context:
    run: Run
    gallery: Gallery
    humans: Path | None

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The first condition's."""
        return next(iter(self.run.manifest.conditions.values()))

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return excerpts(self.run)

    @cached_property
    def drift(self) -> Drift | None:
        """None when there is no score."""
        return Drift(self.run) if self.run.total("SELECT COUNT(score) FROM traits") else None

    @cached_property
    def panel(self) -> pd.DataFrame:
        assert self.drift
        return without_retests(self.drift.panel)

    @cached_property
    def first_cell(self) -> pd.DataFrame:
        """The first excerpt's agents, by one measure: self-report if there is one, since it has a baseline."""
        excerpt, panel = self.excerpts[0], self.panel
        rows = panel[(panel["cell"] == excerpt.cell.condition) & (panel["replicate"] == excerpt.cell.replicate)]
        rows = rows[rows["agent"].isin(excerpt.agent_ids) & rows["score"].notna()]
        return rows[rows["method"] == rows["method"].iloc[0]] if len(rows) else rows

    @cached_property
    def missing(self) -> pd.DataFrame:
        """`what, reason, count, total` of turns, scores and answers. A reason of "" counts those that are there."""
        queries = (
            "SELECT 'turns', CASE status WHEN 'ok' THEN '' ELSE status END, COUNT(*) FROM turns GROUP BY 2",
            "SELECT method || ' scores', COALESCE(missing_reason, ''), COUNT(*) FROM traits GROUP BY 1, 2",
            "SELECT 'answers', COALESCE(missing_reason, ''), COUNT(*) FROM answers GROUP BY 2",
        )
        rows = [row for sql in queries for cell in self.run.cells for row in self.run.query(cell, sql)]
        counts = (
            pd.DataFrame(rows, columns=["what", "reason", "count"])
            .groupby(["what", "reason"], sort=False)
            .sum()
            .reset_index()
        )
        return counts.assign(total=counts.groupby("what")["count"].transform("sum"))
