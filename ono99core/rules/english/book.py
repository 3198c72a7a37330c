"""A rulebook that children could play from, written from the ruleset alone."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from ...common import OnoError, fold, printable, quote, suggest
from ...common.document import Cell, Heading, Paragraph, Table, as_markdown, as_text
from ..models.ruleset import Ruleset
from . import sections
from .course import Course
from .effects import EffectWords, card_text

_WIDTH = 80
# Each is explained where it first comes up. Busts have their section before the cards do.
_GLOSSES = {
    "the stock": "the spare cards, which players draw from",
    "the discards": "the heap of used cards",
}


class Section(NamedTuple):
    """Plain text. `cards` has a row of name, count and meaning for each card."""

    title: str
    paragraphs: tuple[str, ...]
    cards: tuple[tuple[str, int, str], ...] = ()


def rulebook(rules: Ruleset, markdown: bool = False) -> str:
    """The rules in plain English, as text for a terminal or as Markdown."""
    blocks = rulebook_document(rules, {})
    return as_markdown(blocks) if markdown else as_text(blocks, _WIDTH)


def rulebook_document(
    rules: Ruleset, pictures: Mapping[str, str]
) -> Iterator[Heading | Paragraph | Table]:
    """`pictures` has the HTML to show beside any card, by its name."""
    for number, (title, paragraphs, cards) in enumerate(rulebook_sections(rules)):
        yield Heading(title, 2 if number else 1)
        if cards:
            rows = [
                [Cell(name, picture=pictures.get(name, "")), Cell(str(count)), Cell(text)]
                for name, count, text in cards
            ]
            yield Table(("Card", "Copies", "What it does"), rows, keys=2)
        yield from map(Paragraph, paragraphs)


def explain_card(rules: Ruleset, name: str) -> str:
    """What one card does, in a sentence or two."""
    for card in rules.cards:
        if fold(card.name) == fold(name):
            return card_text(rules, card)
    names = [card.name for card in rules.cards]
    raise OnoError("unknown_card", f"there is no card {quote(name)}{suggest(name, names)}")


def explain_after_card(rules: Ruleset) -> str:
    """What follows every card that does not bust; nothing if there is no such rule."""
    words = rules.derived(EffectWords)
    return printable(" ".join(words.text([e], "your card ") for e in words.told(rules.after_card)))


def explain_bust(rules: Ruleset) -> str:
    """What the effects of a bust do."""
    return printable(rules.derived(EffectWords).text(rules.bust.effects, "a bust "))


def rulebook_sections(rules: Ruleset) -> list[Section]:
    game, unexplained = Course(rules), dict(_GLOSSES)

    def explained(sentence: str) -> str:
        for term in [term for term in unexplained if term in sentence]:
            sentence = sentence.replace(term, f"{term} ({unexplained.pop(term)})", 1)
        return sentence

    def section(title: str, sentences: sections.Sentences) -> Section:
        runs = groupby(filter(None, sentences), key=sections.BREAK.__eq__)
        paragraphs = (" ".join(run) for is_break, run in runs if not is_break)
        return Section(printable(title), tuple(map(printable, paragraphs)))

    rows = tuple((card.name, card.count, card_text(rules, card)) for card in rules.cards)
    book = [
        section(rules.name, sections.introduction(game)),
        section("Setting up", map(explained, sections.setting_up(game))),
        section("Your turn", map(explained, sections.your_turn(game))),
        section(
            "When you cannot play" if game.only_passes else "Going bust", sections.going_bust(game)
        ),
        section("The cards", sections.the_cards(game))._replace(cards=rows),
        section("After each card", sections.after_each_card(game)),
        section("Tokens", sections.tokens(game)),
        section("Leaving play", sections.leaving_play(game)),
        section("A new round", sections.a_new_round(game)),
        section("Winning", sections.winning(game)),
    ]
    return [each for each in book if each.paragraphs or each.cards]
