"""Prints results as the Markdown tables that docs/benchmarks.md holds."""

from collections.abc import Iterable, Sequence

Target = tuple[str, float, str, float]


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def targets(rows: Sequence[Target]) -> bool:
    """Each row is what was measured, its value, "at most" or "at least", and the bound. Returns whether all hold."""
    met = [value <= bound if side == "at most" else value >= bound for _, value, side, bound in rows]
    table(
        ("what", "measured", "target", "met"),
        (
            (what, f"{value:.2f}", f"{side} {bound:g}", "yes" if ok else "no")
            for (what, value, side, bound), ok in zip(rows, met, strict=True)
        ),
    )
    return all(met)
