"""The names that may stand under one unit in a list."""

import re

from ruledex_kb.normalise import name_key
from ruledex_queries.entries import Brief, Entry
from ruledex_queries.sheet.lists.vocabulary import is_one_of
from ruledex_queries.sheet.names import Names
from ruledex_queries.sheet.phrases import mentions, stems

_SECTION = re.compile(r"^(?=[A-Z][^a-z\n]*$)", re.MULTILINE)
_MODELS = re.compile(r"^[ -]*\d.*", re.MULTILINE)
_TOPICS = ("composition", "wargear", "options")


class Datasheet:
    def __init__(self, unit: Entry, own: Names, keywords: list[Brief]) -> None:
        self.own = own  # its weapons, wargear and rules
        self.keywords = [keyword.name for keyword in keywords]
        self._sections = [(_topic(unit.game, text), text) for text in _SECTION.split(unit.text)]
        self._text = unit.text
        models = [unit.name, *unit.aliases, *(profile.name for profile in unit.profiles)]
        models += _MODELS.findall(self.section("composition"))
        self._model_words = set(stems(" ".join(models)))

    def section(self, *topics: str) -> str:
        """The text under the sub-headings of these topics. The empty topic is all the rest."""
        return "".join(text for topic, text in self._sections if topic in topics)

    def is_model(self, name: str) -> bool:
        words = stems(name)
        is_keyword = name_key(name) in map(name_key, self.keywords)
        return bool(words) and (self._model_words >= set(words) or is_keyword)

    def mentions(self, name: str) -> bool:
        return mentions(self._text, name)


def _topic(game: str, section: str) -> str:
    heading = section.partition("\n")[0]
    return next((topic for topic in _TOPICS if is_one_of(game, f"unit.{topic}", heading)), "")
