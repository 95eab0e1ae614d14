"""Markdown in which a user's names stay text."""

import re
from collections.abc import Iterable, Sequence


def code(value: object) -> str:
    """A code span, in which nothing is markup, a link or a mention."""
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(value))
    if "`" not in text:
        return f"`{text}`"
    fence = max(re.findall("`+", text), key=len) + "`"
    return f"{fence} {text} {fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    cells = ((str(cell).replace("|", r"\|") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
