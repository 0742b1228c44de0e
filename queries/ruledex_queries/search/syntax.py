"""Tells a query's words from its filters, phrases and operators, which Whoosh parses."""

import re
from typing import Any, NamedTuple

from ruledex_kb.limits import QUERY_DEPTH

# A quote opens a phrase only at the start of a word, so the inch mark in `6" of` opens none.
# Likewise it closes one only if no later quote could: `"within 6" of"` is one phrase.
_QUOTED = r'"(?:[^"]|(?<=\d)"(?=[^"]*[^"\s(:=-]"(?:[\s)]|$)))*"'
_WORD_START = r"(?<![^\s(-])"
_PHRASE = rf"{_WORD_START}(?P<text>{_QUOTED})"
_FILTER = (
    rf"{_WORD_START}(?P<field>[A-Za-z]+)(?P<relation>[<>!]=|[:<>=])"
    rf"(?P<text>{_QUOTED}|[^\s()]+)"
)
_MINUS = r'(?<![^\s(])-(?=[^\W\d]|["(])'
_OR = r"(?<=[\s)])OR(?=[\s(])"
_SIGNS = ('"', ":", "<", ">", "=", " -", "(-", "OR")


class Clause(NamedTuple):
    """A word, a phrase or a filter; or all, any or none of some other clauses."""

    type: str  # word, phrase, filter, all, any or none
    text: str = ""
    field: str = ""
    relation: str = ""
    parts: tuple["Clause", ...] = ()

    def size(self) -> int:
        return sum(part.size() for part in self.parts) or 1


def has_operators(query: str) -> bool:
    if not any(sign in f" {query}" for sign in _SIGNS):
        return False
    return any(re.search(pattern, query) for pattern in (_PHRASE, _FILTER, _MINUS, _OR))


def parse(query: str) -> tuple[Clause, ...]:
    """The clauses that must all hold. Stray brackets and operators are passed over."""
    from whoosh.qparser import GroupPlugin, OperatorsPlugin, QueryParser, plugins, syntax

    def tagger(pattern: str, type: str) -> Any:
        def node(text: str, field: str = "", relation: str = "") -> Any:
            made = syntax.WordNode(text)
            bare = text[1:-1] if re.fullmatch('".*"', text) else text
            made.clause = Clause(type, bare, field, relation)
            return made

        plugin = plugins.TaggingPlugin(pattern)
        plugin.nodetype = node
        return plugin

    def clause(node: Any) -> Clause:
        if not isinstance(node, syntax.GroupNode):
            return getattr(node, "clause", None) or Clause("word", node.text)
        type = {syntax.OrGroup: "any", syntax.NotGroup: "none"}.get(node.__class__, "all")
        parts = (clause(part) for part in node if not isinstance(part, syntax.Operator))
        return Clause(type, parts=tuple(part for part in parts if part.parts or part.text))

    unused = dict.fromkeys(("AndNot", "AndMaybe", "Require"))
    taggers = [tagger(_FILTER, "filter"), tagger(_PHRASE, "phrase")]
    taggers.append(OperatorsPlugin(Or=_OR, Not=_MINUS, **unused))
    if query.count("(") <= QUERY_DEPTH:
        taggers.append(GroupPlugin())
    return _flattened(clause(QueryParser("text", None, plugins=taggers).process(query)))


def _flattened(clause: Clause) -> tuple[Clause, ...]:
    if clause.type != "all":
        return (clause,)
    return tuple(inner for part in clause.parts for inner in _flattened(part))
