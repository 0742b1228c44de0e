"""Questions with their answers, printed as table rows or as paragraphs."""

import re

from ruledex_ingest.pages.blocks import Block, Shape
from ruledex_ingest.pages.wording import wording
from ruledex_kb.model import Kind, Record, Sort

_LABEL = re.compile(r"([QA])[:.](?: |$)")
_ANSWER = re.compile(r"(?<=\?) (?=A: )")


def split_questions(body: list[Block]) -> tuple[list[Block], list[Record]]:
    """The blocks before the first question, and a record for each question."""
    before: list[Block] = []
    questions: list[list[Block]] = []
    for block in (line for block in body for line in _lines(block)):
        label = _LABEL.match(block.text)
        if label and label[1] == "Q":
            questions.append([])
        lines = questions[-1] if questions else before
        if lines and _LABEL.fullmatch(lines[-1].text):  # the label stood in a block of its own
            block = Block(Shape.PARAGRAPH, f"{lines.pop().text} {block.text}", line=block.line)
        lines.append(block)
    records = [
        Record(Kind.FAQ, lines[0].text[3:], Sort.QUESTION, text=wording(lines))
        for lines in questions
        if lines[0].text[3:]
    ]
    return (before, records) if records else (body, [])


def _lines(block: Block) -> list[Block]:
    if block.rows and _LABEL.match(block.rows[0][0]):
        texts = [" ".join(filter(None, row)) for row in block.rows]
    elif _LABEL.match(block.text):
        texts = _ANSWER.split(block.text)
    else:
        return [block]
    return [Block(Shape.PARAGRAPH, text, line=block.line) for text in texts]
