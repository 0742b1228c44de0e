"""Gives a page that has lost its markup the levels and hints that its printed labels imply."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, groupby

from ruledex_ingest.pages.blocks import FLAVOUR, OPENS_BOX, TOOLTIP, Block, Shape
from ruledex_ingest.pages.html import hints
from ruledex_ingest.pages.wh40k.labels import Labels
from ruledex_ingest.pages.wh40k.stat_lines import unit_starts
from ruledex_ingest.pages.wording import without_repeats

_Passage = list[Block]  # a heading, and the blocks up to the next
_OF_A_DETACHMENT = ("detachment-rules", "enhancements", "stratagems")


def restore(blocks: list[Block], labels: Labels, of_faction: bool) -> list[Block]:
    starts = unit_starts(blocks, labels)
    if starts:
        end = _end_of_datasheets(blocks, max(starts), labels)
        tooltips = _passages(blocks[end:], labels)
        return _datasheets(blocks[:end]) + _tooltips(tooltips, labels, set())
    passages = _passages(blocks, labels)
    end = _end_of_faction(passages, labels) if of_faction else len(passages)
    body = list(_body(passages[:end], labels, of_faction))
    inner = {block.text for block in body if hints.OPTION in block.hints}
    return body + _tooltips(passages[end:], labels, inner)


def _datasheets(blocks: list[Block]) -> list[Block]:
    """Drops the second printing of a paragraph. Two options can rightly list the same wargear."""
    kept: list[Block] = []
    for is_prose, run in groupby(blocks, lambda block: block.shape is Shape.PARAGRAPH):
        lines = list(run)
        kept += without_repeats(lines) if is_prose else lines
    return kept


def _passages(blocks: list[Block], labels: Labels) -> list[_Passage]:
    passages: list[_Passage] = []
    line = labels.line
    for block in blocks:
        if block.shape is Shape.HEADING and passages and _is_fact(block.text, labels):
            block = replace(block, shape=Shape.PARAGRAPH)
        if line["furniture"].search(block.text) or line["role"].match(block.text):
            passages.append([replace(block, shape=Shape.PARAGRAPH)])
        elif block.shape is Shape.HEADING or not passages:
            passages.append([block])
        else:
            passages[-1].append(block)
    return [without_repeats(passage) for passage in _without_boxes_printed_twice(passages)]


def _is_fact(text: str, labels: Labels) -> bool:
    """A short line under a heading, which only looks like another heading."""
    names = (
        "command_points",
        "stratagem_type",
        "points",
        "requisition_points",
        "detachment_points",
    )
    return any(labels.line[name].match(text) for name in names) and text != "Stratagem"


def _without_boxes_printed_twice(passages: list[_Passage]) -> list[_Passage]:
    """A heading that stands twice running is in a box that is printed twice, in the rule above."""
    kept: list[_Passage] = []
    for passage in passages:
        if len(kept) > 1 and len(kept[-1]) > 1 and passage[0].text == kept[-1][0].text:
            inner, outer = kept[-1], kept[-2]
            blocks = without_repeats(outer + inner + passage)
            if len(blocks) < len(outer + inner + passage) and inner[0] in blocks:
                kept[-2:] = [blocks]
                blocks[blocks.index(inner[0])] = _with(inner[0], hints.SUB_HEADING)
                continue
        kept.append(passage)
    return kept


def _end_of_datasheets(blocks: list[Block], last: int, labels: Labels) -> int:
    """After its keywords a datasheet has only names, so the next sentence is a tooltip's."""
    after = range(last, len(blocks))
    keywords = next((at for at in after if labels.line["keywords"].match(blocks[at].text)), None)
    for index in range(keywords or len(blocks), len(blocks)):
        text = blocks[index].text
        if labels.line["furniture"].search(text):
            return index
        if labels.line["stratagem_type"].match(text):
            return index - 2
        if text.endswith((".", ":")) and not text.isupper():
            return index - 1 - bool(labels.line["points"].match(blocks[index - 1].text))
    return len(blocks)


def _end_of_faction(passages: list[_Passage], labels: Labels) -> int:
    """Tooltips start where the last part of the page ends."""
    names = [passage[0].text for passage in passages]
    opens = [at for at, name in enumerate(names) if labels.part(name) or labels.mode(name)]
    if not opens:
        return len(passages)
    last = opens[-1]
    for index in range(last + 1, len(passages)):
        passage = passages[index]
        if labels.line["furniture"].search(names[index]):
            return index
        if labels.part(names[last]) == "stratagems" and not _is_stratagem(passage, labels):
            return index
        if labels.part(names[last]) == "enhancements" and not _is_enhancement(passage, labels):
            return index
    return len(passages)


def _is_stratagem(passage: _Passage, labels: Labels) -> bool:
    return len(passage) > 1 and bool(labels.line["command_points"].match(passage[1].text))


def _is_enhancement(passage: _Passage, labels: Labels) -> bool:
    priced = any(labels.line["points"].search(block.text) for block in passage[:2])
    return priced or any(labels.line["bearer"].search(block.text) for block in passage[1:3])


def _body(passages: list[_Passage], labels: Labels, of_faction: bool) -> Iterator[Block]:
    part = detachment = ""
    for index, (heading, *blocks) in enumerate(passages):
        following = passages[index + 1][0].text if index + 1 < len(passages) else ""
        own = labels.part(heading.text) if of_faction or index < 3 else ""
        if heading.shape is not Shape.HEADING:
            is_furniture = labels.line["furniture"].search(heading.text)
            if not is_furniture and not labels.line["role"].match(heading.text):
                yield from (heading, *blocks)
        elif not index:
            yield from (replace(heading, level=1), *_with_lore(blocks, labels, alone=True))
        elif own in _OF_A_DETACHMENT:
            part = own
            yield replace(heading, level=2)
            yield from (
                _enhancements(blocks, detachment, labels) if own == "enhancements" else blocks
            )
        elif own or labels.mode(heading.text):
            part = own
            yield from (_with(heading, hints.CHAPTER, level=2), *blocks)
        elif of_faction and labels.part(following) == "detachment-rules":
            part, detachment = "", heading.text
            yield _with(heading, hints.CHAPTER, level=2)
            yield from _with_lore(blocks, labels, alone=True)
        elif _is_stratagem([heading, *blocks], labels):
            yield from (_with(heading, hints.CARD_TITLE), *blocks)
        elif part == "enhancements":
            yield _with(heading, hints.CARD_TITLE, hints.ENHANCEMENT)
            yield from (piece for block in blocks for piece in _lore_and_rule(block, labels))
        elif of_faction and part.endswith("-rules") and heading.text.isupper():
            inner = labels.line["inner_heading"].match(heading.text)
            yield from (heading if inner else _with(heading, hints.OPTION), *blocks)
        elif not of_faction and part == "books":
            part = ""
            yield from _rule([_with(heading, hints.CHAPTER, level=2), *blocks], labels)
        else:
            yield from _rule([replace(heading, level=3), *blocks], labels, summed_up=not of_faction)


def _enhancements(blocks: list[Block], detachment: str, labels: Labels) -> Iterator[Block]:
    """Flattening drops the line that names an enhancement, so each is labelled by its place."""
    numbers = count(1)
    for block in blocks:
        if labels.line["bearer"].search(block.text):
            name = f"Unnamed {detachment} enhancement {next(numbers)}".replace("  ", " ")
            heading = Block(Shape.HEADING, name, line=block.line)
            yield _with(heading, hints.CARD_TITLE, hints.ENHANCEMENT, hints.NAMELESS)
        yield from _lore_and_rule(block, labels)


def _lore_and_rule(block: Block, labels: Labels) -> list[Block]:
    bearer = labels.line["bearer"].search(block.text)
    if not bearer or not bearer.start():
        return [block]
    lore, rule = block.text[: bearer.start()].strip(), block.text[bearer.start() :]
    return [_with(replace(block, text=lore), FLAVOUR), replace(block, text=rule)]


def _tooltips(passages: list[_Passage], labels: Labels, inner: set[str]) -> list[Block]:
    found: list[Block] = []
    for heading, *blocks in passages:
        text = heading.text
        if heading.shape is not Shape.HEADING:
            if labels.line["furniture"].search(text) or labels.line["role"].match(text):
                continue
            found += (_with(heading, OPENS_BOX), *blocks)
        elif text in inner or labels.line["inner_heading"].match(text):
            found += (heading, *blocks)
        elif blocks:
            found += _rule([_with(heading, OPENS_BOX), *blocks], labels)
    return [_with(block, TOOLTIP) for block in found]


def _rule(passage: _Passage, labels: Labels, summed_up: bool = True) -> list[Block]:
    heading, *blocks = passage
    if _is_stratagem(passage, labels):
        return passage
    if summed_up and heading.text.isupper():
        text = " ".join(block.text for block in blocks)
        if labels.line["core_ability"].search(text):
            heading = _with(heading, hints.ABILITY)
    blocks = _with_lore(blocks, labels)
    start = len(blocks)
    while start and blocks[start - 1].shape is Shape.ITEM:
        start -= 1
    # A closing list that no colon leads up to is the box that sums the rule up.
    if summed_up and start and not blocks[start - 1].text.endswith(":"):
        blocks[start:] = [_with(block, hints.SUMMARY) for block in blocks[start:]]
    return [heading, *blocks]


def _with_lore(blocks: list[Block], labels: Labels, alone: bool = False) -> list[Block]:
    if not blocks or blocks[0].shape is not Shape.PARAGRAPH:
        return blocks
    if (len(blocks) == 1 and not alone) or labels.line["rule_words"].search(blocks[0].text):
        return blocks
    return [_with(blocks[0], FLAVOUR), *blocks[1:]]


def _with(block: Block, *given: str, level: int = 0) -> Block:
    return replace(block, hints=block.hints | set(given), level=level or block.level)
