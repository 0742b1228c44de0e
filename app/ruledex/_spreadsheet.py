"""Keeps the cells of a CSV export from running as formulas."""

import re

_NUMBER = re.compile(r"-?\d+(\.\d+)?|-")


def as_text(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet could take it for a formula."""
    risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(cell) else cell
