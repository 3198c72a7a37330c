"""A rulebook that a family could play from, written from the ruleset alone."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...common import OnoError, counted, fold, listed, printable, quote, suggest
from ..models.effects import Action, Effect, walk_effects
from ..models.ruleset import Card, Ruleset, all_effects
from .phrases import condition, effects_text, spelled

_WIDTH = 80
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~#$]")
_LIST_MARKER = re.compile(r"^([0-9]*)([-+.)])(?![0-9])")
_STARTERS = {
    "rotate": "the next player clockwise from the one who started the last round",
    "loser": "the player who ended the last round (or, if they are out, the next one clockwise)",
    "after_loser": "the next player clockwise from the one who ended the last round",
}


class Section(NamedTuple):
    """Plain text. `cards` has a row of name, count and meaning for each card."""

    title: str
    paragraphs: tuple[str, ...]
    cards: tuple[tuple[str, int, str], ...] = ()


def rulebook(rules: Ruleset, markdown: bool = False) -> str:
    """The rules in plain English, as text for a terminal or as Markdown."""
    render = _markdown if markdown else _plain
    sections = enumerate(rulebook_sections(rules))
    return "\n\n".join(block for n, each in sections for block in render(each, n == 0)) + "\n"


def explain_card(rules: Ruleset, name: str) -> str:
    """What one card does, in a sentence or two."""
    for card in rules.cards:
        if fold(card.name) == fold(name):
            return _card_text(card)
    names = [card.name for card in rules.cards]
    raise OnoError("unknown_card", f"there is no card {quote(name)}{suggest(name, names)}")


def rulebook_sections(rules: Ruleset) -> list[Section]:
    used = _names(all_effects(rules))
    rows = tuple((card.name, card.count, _card_text(card)) for card in rules.cards)
    sections = [
        _section(rules.name, _introduction(rules)),
        _section("Setting up", _set_up(rules)),
        _section("Your turn", _turn(rules, used)),
        _section("The cards", _after_card(rules))._replace(cards=rows),
        _section("Going bust", _bust(rules, used)),
        _section("Tokens", _tokens(rules, used)),
        _section("A new round", _new_round(rules, used)),
        _section("Winning", _winning(used)),
    ]
    return [section for section in sections if section.paragraphs or section.cards]


def _section(title: str, paragraphs: Iterable[str]) -> Section:
    return Section(printable(title), tuple(map(printable, paragraphs)))


def _names(effects: Iterable[Effect]) -> set[str]:
    return {effect.name for effect in effects if isinstance(effect, Action)}


def _card_text(card: Card) -> str:
    parts = [printable(card.description)]
    test = card.playable_if
    if test and not test.variables and not test.evaluate({}):
        return " ".join(filter(None, [*parts, "Can never be played: it stays in your hand."]))
    if card.choices:
        parts.append(f"You choose {_choices(card.choices)}.")
    if test and test.variables:
        parts.append(f"May be played only if {condition(test.tree)}.")
    return " ".join(filter(None, [*parts, effects_text(card.effects)]))


def _choices(choices: tuple[int | str, ...]) -> str:
    first, size = choices[0], len(choices)
    if isinstance(first, int) and size > 3 and choices == tuple(range(first, first + size)):
        return f"any number from {first} to {choices[-1]}"
    return listed([str(choice) for choice in choices], "or")


def _introduction(rules: Ruleset) -> Iterator[str]:
    if rules.description:
        yield rules.description
    fewest, most = rules.players.min, rules.players.max
    yield (
        f"For {fewest if fewest == most else f'{fewest} to {most}'} players, with a deck of "
        f"{len(rules.deck)} cards. You take turns to play cards that change a running total, "
        f"and try not to take it above {rules.total.limit}."
    )


def _set_up(rules: Ruleset) -> Iterator[str]:
    tokens = f"Give each player {spelled(rules.tokens.start, 'token')}. " * bool(rules.tokens.start)
    yield (
        f"{tokens}Pick a dealer, who shuffles and deals {spelled(rules.hand_size, 'card')} to each "
        "player. Keep your cards hidden. The rest, face down, are the stock."
    )
    yield (
        f"The total starts at {rules.total.start}. The player on the dealer's left goes first, "
        "and play runs clockwise."
    )


def _turn(rules: Ruleset, used: set[str]) -> Iterator[str]:
    yield (
        "Play a card face up on the discards, do what it says, and call out the new total. Then "
        f"draw from the stock until you hold {spelled(rules.hand_size, 'card')} again. If the "
        "stock runs out, shuffle all the discards but the top one to make a new one."
    )
    if "force" in used:
        drawing = (
            "drawing after each."
            if rules.draw == "after_card"
            else "and draw only when your turn ends. If your hand runs out, you owe no more."
        )
        yield (
            f"You usually owe one card. When you owe more, play them one at a time, {drawing} "
            "Debts do not add up: the next player owes what the last such card of your turn says."
        )
    if used & {"skip", "pick_next"}:
        order = " Skips count on from the player you picked." * (used >= {"skip", "pick_next"})
        yield f"Who goes next is settled only when your turn ends.{order}"
    floor = rules.total.floor
    if floor is not None:
        yield f"The total never goes below {floor}: whatever would take it lower stops there."
    elif any(_may_lower(effect) for effect in all_effects(rules)):
        yield "The total may go below 0."


def _may_lower(effect: Effect) -> bool:
    if not isinstance(effect, Action) or effect.amount is None or effect.name not in ("add", "set"):
        return False
    return effect.amount.constant is None or effect.amount.constant < 0


def _after_card(rules: Ruleset) -> Iterator[str]:
    if rules.after_card:
        yield f"Every card that does not bust does more. {effects_text(rules.after_card, 'it ')}"
    if _names(walk_effects(rules.after_card + rules.bust.effects)) & {"add", "set"}:
        limit = rules.total.limit
        yield f"If anything but a card itself takes the total above {limit}, it becomes {limit}."


def _bust(rules: Ruleset, used: set[str]) -> Iterator[str]:
    limit = rules.total.limit
    if not rules.bust.voluntary:
        yield (
            f"You may not play a card that takes the total above {limit}; exactly {limit} is safe. "
            "If you have no card that you may play, you are stuck, and go bust."
        )
    else:
        stuck = " You also go bust if you hold no card that you may play."
        yield (
            f"If your card takes the total above {limit}, you go bust; exactly {limit} is safe. "
            "You may play such a card even if you hold a safe one. It stays on the discards, but "
            f"does nothing.{stuck * any(card.playable_if for card in rules.cards)}"
        )
    yield f"A bust ends your turn. {effects_text(rules.bust.effects, 'it ')}"
    ends_play = {"end_round", "end_game", "win"}
    if not ends_play & _names(rules.bust.effects):
        lapses = " Whatever your turn had in store for the next player is forgotten."
        lapses *= bool(used & {"force", "skip"})
        unless = "Unless that ends the round or the game, play" if ends_play & used else "Play"
        yield f"{unless} goes on from the total as it stands.{lapses}"


def _tokens(rules: Ruleset, used: set[str]) -> Iterator[str]:
    rule = rules.tokens
    if used & {"lose", "others_lose"}:
        if rule.eliminated == "at_zero":
            yield "When you lose your last token, you are out of the game."
        else:
            yield (
                "With no tokens, you still play on. You are out of the game when you must lose "
                "a token that you do not have."
            )
    if "gain" in used and rule.max is not None:
        yield f"Nobody can hold more than {counted(rule.max, 'token')}."


def _new_round(rules: Ruleset, used: set[str]) -> Iterator[str]:
    if "end_round" in used:
        yield (
            "When a round ends, gather all the cards, shuffle, and deal again to those still in. "
            f"The total goes back to {rules.total.start} and play runs clockwise again. The first "
            f"to play is {_STARTERS[rules.next_starter]}; the player on their right deals."
        )


def _winning(used: set[str]) -> Iterator[str]:
    shared = " If the game ends sooner, all who are still in win together." * ("end_game" in used)
    yield (
        "A player who is out puts their cards face up under the discards, and takes no more "
        f"turns. The last player in wins.{shared}"
    )


def _plain(section: Section, is_title: bool) -> Iterator[str]:
    yield f"{section.title}\n{('=' if is_title else '-') * min(len(section.title), _WIDTH)}"
    if section.cards:
        width = max(len(name) for name, _, _ in section.cards)
        leads = [f"{name:<{width}}  x{count:<3} " for name, count, _ in section.cards]
        yield "\n".join(
            textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
            for lead, (_, _, text) in zip(leads, section.cards, strict=True)
        )
    yield from (textwrap.fill(paragraph, _WIDTH) for paragraph in section.paragraphs)


def _markdown(section: Section, is_title: bool) -> Iterator[str]:
    yield f"{'#' if is_title else '##'} {_escaped(section.title)}"
    if section.cards:
        rows = [f"| {_escaped(name)} | {n} | {_escaped(text)} |" for name, n, text in section.cards]
        yield "\n".join(["| Card | Copies | What it does |", "|---|--:|---|", *rows])
    yield from map(_escaped, section.paragraphs)


def _escaped(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text))
