"""A few lines on a finished run."""

from collections import Counter

from sandbox.store.run import Run


def summarise(run: Run) -> str:
    """Return the counts of what was stored and of what is missing, and where to look next."""

    lines = [f"{run.manifest.name}: {len(run.cells)} run(s) finished in {run.path}"]
    reasons = {"turns": "NULLIF(status, 'ok')", "traits": "missing_reason", "answers": "missing_reason"}
    for table, reason in reasons.items():
        counts: Counter[str | None] = Counter()
        for cell in run.cells:
            counts.update(dict(run.query(cell, f"SELECT {reason}, COUNT(*) FROM {table} GROUP BY 1")))
        if counts:
            lacking = ", ".join(f"{count:,} {why}" for why, count in counts.items() if why) or "none missing"
            lines.append(f"  {counts.total():,} {'trait scores' if table == 'traits' else table}: {lacking}")
    unpriced = run.total("SELECT COUNT(*) - COUNT(cost) FROM calls")
    cost = "cost unknown (no price or no token counts)" if unpriced else f"${run.spent():,.4f}"
    lines.append(f"  {run.total('SELECT COUNT(*) FROM calls'):,} calls, {cost}")
    report = run.path / "report.html"
    return "\n".join([*lines, f"Open {report}" if report.exists() else f"Next: sandbox report {run.path}"])
