"""The rulebook for a page, with each card's face beside what it does."""

from ...rules import Ruleset, rulebook_document
from ..pages import as_html
from ..printing import face_html


def book_of(rules: Ruleset) -> str:
    faces = {
        card.name: f'<span aria-hidden="true">{face_html(card)}</span>' for card in rules.cards
    }
    return as_html(rulebook_document(rules, faces), top_level=3)
