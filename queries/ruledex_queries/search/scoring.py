"""How well the words of a query fit each entry of one game."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

from ruledex_kb.search_terms import WEIGHT_SCALE, Naming, joined
from ruledex_queries.search import weights
from ruledex_queries.search.index import Index, Postings
from ruledex_queries.search.reading import Idea, Reading, spans

Scores = dict[int, float]  # by entry number


class Scoring:
    """The sum of each word's best term, of word pairs and of whole names, times coverage."""

    def __init__(self, index: Index, reading: Reading, allowed: set[int] | None) -> None:
        pairs = reading.pairs()
        terms = pairs.union(*(idea.terms for idea in reading.ideas))
        self._postings = index.postings(terms, reading.game)
        self._reading = reading
        self._ideas = [idea for idea in reading.ideas if self._lists(idea)]
        depth = weights.ONE_WORD_DEPTH if len(self._ideas) == 1 else weights.DEPTH
        self._depth = depth if allowed is None else 0
        self._deep = self._with_every_word() if allowed is None else allowed
        self._words = {idea.root: self._best(idea) for idea in self._ideas}
        self._bonuses = {"words side by side": self._side_by_side(pairs)}
        if len(self._ideas) > 1:
            self._bonuses["its name is in the query"] = self._names_within(index)
        self._shares = self._coverage()
        self.scores = self._total()

    def holding_all_but(self, optional: set[str]) -> Scores:
        needed = [
            self._words.get(i.root, {}) for i in self._reading.ideas if i.root not in optional
        ]
        return {number: self.scores[number] for number in set(self.scores).intersection(*needed)}

    def has_full_match(self) -> bool:
        return bool(self.holding_all_but(set()))

    def roots(self) -> Iterator[tuple[str, float]]:
        """Each stem that was looked for and found, with its worth."""
        for idea in self._ideas:
            for term, _ in self._lists(idea):
                roots = term.split()
                for root in roots:
                    yield root, idea.terms[term] * self._rarity(idea) / len(roots)

    def explain(self, number: int) -> Iterator[str]:
        for idea in self._ideas:
            if score := self._words[idea.root].get(number):
                held = [term for term, found in self._lists(idea) if number in found.numbers]
                through = "" if idea.root in held else f" (as {held[0]!r})"
                yield f"{idea.root!r}{through}: {score:.1f}"
        for reason, scores in self._bonuses.items():
            if number in scores:
                yield f"{reason}: {scores[number]:.1f}"
        if self._shares.get(number, 1) < 0.999:
            yield f"holds part of the query: times {self._shares[number] ** self._power():.2f}"

    def _lists(self, idea: Idea) -> list[tuple[str, Postings]]:
        return [(term, self._postings[term]) for term in idea.terms if term in self._postings]

    def _with_every_word(self) -> set[int]:
        """The entries that hold all of some keywords, and so count however light they are."""
        if self._reading.question or len(self._ideas) < 2:
            return set()
        lists = [[found.numbers for _, found in self._lists(idea)] for idea in self._ideas]
        rarest, *others = sorted(lists, key=lambda numbers: sum(map(len, numbers)))
        common: set[int] = set().union(*(numbers[: weights.KEYWORDS_DEPTH] for numbers in rarest))
        for other in others:
            common = set().union(*map(common.intersection, other))
        return common

    def _weighted(self, found: Postings) -> Iterator[tuple[int, float]]:
        depth = self._depth
        yield from zip(found.numbers[:depth], found.weights[:depth], strict=True)
        if self._deep:
            rest = found.numbers[depth:]
            kept = map(self._deep.__contains__, rest)
            yield from compress(zip(rest, found.weights[depth:], strict=True), kept)

    def _rarity(self, idea: Idea) -> float:
        """A rare word for a common one says no more than the common one."""
        return min(found.rarity for _, found in self._lists(idea)[:1])

    def _best(self, idea: Idea) -> Scores:
        best: Scores = {}
        for term, found in self._lists(idea):
            factor = idea.terms[term] * min(found.rarity, self._rarity(idea)) / WEIGHT_SCALE
            if not best:
                best = {number: weight * factor for number, weight in self._weighted(found)}
                continue
            for number, weight in self._weighted(found):
                if weight * factor > best.get(number, 0):
                    best[number] = weight * factor
        return best

    def _side_by_side(self, pairs: set[str]) -> Scores:
        scores: Scores = defaultdict(float)
        for term in sorted(pairs & self._postings.keys()):
            found = self._postings[term]
            factor = weights.PAIR * found.rarity / WEIGHT_SCALE
            for number, weight in self._weighted(found):
                scores[number] += weight * factor
        return scores

    def _names_within(self, index: Index) -> Scores:
        roots = self._reading.roots
        rarities = {idea.root: self._rarity(idea) for idea in self._ideas}
        worth = {
            joined(roots[start:end]): sum(rarities.get(root, 0) for root in roots[start:end])
            for start, end in spans(len(roots))
        }
        scores: Scores = {}
        for row in Index(index.db, self._reading.game).names(filter(worth.get, worth)):
            if row.naming <= Naming.RARE_WORD:
                score = weights.NAME_IN_QUERY * worth[row.key] * row.standing
                scores[row.number] = max(score, scores.get(row.number, 0))
        return scores

    def _coverage(self) -> Scores:
        """For each entry, the share of the query that it holds, rare words counting for more."""
        whole = sum(map(self._rarity, self._ideas))
        shares: Scores = defaultdict(float)
        for idea in self._ideas:
            share = self._rarity(idea) / whole
            for number in self._words[idea.root]:
                shares[number] += share
        return shares

    def _power(self) -> float:
        question = self._reading.question
        return weights.COVERAGE_OF_QUESTION if question else weights.COVERAGE_OF_KEYWORDS

    def _total(self) -> Scores:
        sums: Scores = defaultdict(float)
        for scores in (*self._words.values(), *self._bonuses.values()):
            for number, score in scores.items():
                sums[number] += score
        power = self._power()
        return {number: sums[number] * share**power for number, share in self._shares.items()}
