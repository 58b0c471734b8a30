"""Putting tables into the manual."""

from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def publish(file, texts):
    """Replace what stands between `<!-- name -->` and `<!-- end -->`, for each name."""
    page = (DOCS / file).read_text("utf-8")
    for name, text in texts.items():
        before, marker, rest = page.partition(f"<!-- {name} -->\n")
        page = f"{before}{marker}{text}\n{rest[rest.index('<!-- end -->') :]}"
    (DOCS / file).write_text(page, "utf-8")
