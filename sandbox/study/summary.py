"""A few lines on a finished run."""

from sandbox.store.run import Run


def summarise(run: Run) -> str:
    """Return the counts of what was stored and of what is missing, and where to look next."""

    lines = [f"{run.manifest.name}: {len(run.cells)} run(s) finished in {run.path}"]
    lacking = {
        "turns": "status NOT IN ('ok', 'passed')",
        "traits": "score IS NULL",
        "answers": "missing_reason != 'skipped'",
    }
    for table, test in lacking.items():
        if count := run.total(f"SELECT COUNT(*) FROM {table}"):
            noun = "trait scores" if table == "traits" else table
            lines.append(f"  {count:,} {noun}, {run.total(f'SELECT COUNT(*) FROM {table} WHERE {test}'):,} missing")
    unpriced = run.total("SELECT COUNT(*) - COUNT(cost) FROM calls")
    cost = "cost unknown (no price or no token counts)" if unpriced else f"${run.spent():,.4f}"
    lines.append(f"  {run.total('SELECT COUNT(*) FROM calls'):,} calls, {cost}")
    report = run.path / "report.html"
    return "\n".join([*lines, f"Open {report}" if report.exists() else f"Next: sandbox report {run.path}"])
