"""A few lines on a finished run."""

from sandbox.store.run import Run


def summarise(run: Run) -> str:
    """Return the counts of what was stored and of what is missing, and where to look next."""

    def totals(sql: str) -> list[float]:
        return [sum(column) for column in zip(*(run.query(cell, sql)[0] for cell in run.cells), strict=True)]

    lines = [f"{run.manifest.name}: {len(run.cells)} run(s) finished in {run.path}"]
    for noun, sql in {
        "turns": "SELECT COUNT(*), TOTAL(status NOT IN ('ok', 'passed')) FROM turns",
        "trait scores": "SELECT COUNT(*), TOTAL(score IS NULL) FROM traits",
        "answers": "SELECT COUNT(*), TOTAL(missing_reason != 'skipped') FROM answers",
    }.items():
        count, missing = totals(sql)
        lines += [f"  {count:,} {noun}, {missing:,.0f} missing"] if count else []
    calls, priced, cost = totals("SELECT COUNT(*), COUNT(cost), TOTAL(cost) FROM calls")
    lines.append(f"  {calls:,} calls, " + (f"${cost:,.4f}" if priced == calls else "cost unknown (no price or no token counts)"))
    report = run.path / "report.html"
    return "\n".join([*lines, f"Open {report}" if report.exists() else f"Next: sandbox report {run.path}"])
