"""What a search gives back."""

from dataclasses import dataclass

from ruledex_queries.briefs import Brief


@dataclass(frozen=True, slots=True)
class Hit(Brief):
    """An entry that a search found."""

    snippet: str  # plain text
    marks: list[tuple[int, int]]  # the spans of the snippet to highlight
    similar: int  # how many near-identical hits are folded into this one
    explanation: list[str]  # why it ranks here; empty unless asked for


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits."""

    hits: list[Hit]
    more: bool  # there are hits after these
    corrected: str | None  # what was searched for, if not what was typed
    messages: list[str]  # about parts of the query that could not be used
