"""The rulebook as data for a page, with each card's face beside what it does."""

from typing import Any

from ... import Ruleset
from ...rules import rulebook_sections
from ..faces import face_of


def book_of(rules: Ruleset) -> list[dict[str, Any]]:
    faces = {card.name: face_of(card)._asdict() for card in rules.cards}
    return [
        {
            "title": section.title,
            "paragraphs": list(section.paragraphs),
            "cards": [
                {"face": faces[name], "count": count, "text": text}
                for name, count, text in section.cards
            ],
        }
        for section in rulebook_sections(rules)
    ]
