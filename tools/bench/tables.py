"""Markdown tables of the results."""

from collections.abc import Sequence

from runner import Row

# Beyond what caches explain.
MOST_GROWTH = 1.5


def duration(seconds: float) -> str:
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    scale, unit = next((it for it in units if seconds >= it[0]), (1e-9, "ns"))
    value = seconds / scale
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}"


def table(title: str, headings: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """Empty without lines. Columns of numbers are aligned to the right."""
    if not lines:
        return ""
    rule = ["---:" if cell[:1].isdigit() else "---" for cell in lines[0]]
    cells = [[cell.replace("|", "\\|") for cell in line] for line in (headings, rule, *lines)]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells) + "\n"


def ranking(title: str, rows: Sequence[Row]) -> str:
    """Among the rows of each unit, the dearest comes first."""
    has_memory = any(row.large.peak_bytes for row in rows)
    lines = [
        [row.name, f"{row.size:,}", *map(duration, (row.small.seconds, row.large.seconds, row.large.cost))]
        + [row.unit, f"{row.growth:.1f}" + " ▲" * (row.growth > MOST_GROWTH)]
        + [f"{row.large.peak_bytes / 1e6:.0f} MB"] * has_memory
        for row in sorted(rows, key=lambda row: (row.unit, -row.large.cost))
    ]
    headings = ["Row", "Size", "At a tenth", "Time", "Cost", "Per", "Growth"] + ["Peak memory"] * has_memory
    return table(title, headings, lines)


def memory_growth(row: Row) -> float:
    if not row.small.peak_bytes:
        return 0
    return row.large.peak_bytes / row.small.peak_bytes * row.small.work / max(row.large.work, 1)


def outgrowing(rows: Sequence[Row]) -> str:
    lines = [
        (growth, [row.name, what, f"{growth:.1f}"])
        for row in rows
        for what, growth in (("time", row.growth), ("memory", memory_growth(row)))
        if growth > MOST_GROWTH
    ]
    ordered = [line for _, line in sorted(lines, reverse=True)]
    return table("What grows faster than its work", ["Row", "In", "Growth"], ordered)
