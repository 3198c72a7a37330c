"""Each part of an outcome in words: a label for a card in the hand, and a phrase for a sentence."""

from collections.abc import Collection
from typing import NamedTuple

from ..common.languages import ENGLISH, Translator
from .kernel import Outcome


class _Words(NamedTuple):
    """`label` is always English. A phrase has the move as its subject, and is translated."""

    label: str
    phrase: str
    plural: str | None = None


def _fact(phrase: str, *, label: str) -> _Words:
    return _Words(label, phrase)


def _amount(phrase: str, plural: str, *, label: str) -> _Words:
    return _Words(label, phrase, plural)


# By the name of the outcome's field, the gravest first. `penalty` is a `scored` below zero.
_OF_THE_MOVE = {
    "wins": _fact("wins the game outright", label="you win"),
    "eliminates": _fact("puts its player out of the game", label="you are out"),
    "lost": _amount("costs {count} token", "costs {count} tokens", label="lose {count} token{s}"),
    "gained": _amount("earns {count} token", "earns {count} tokens", label="gain {count} token{s}"),
    "scored": _amount("scores {count} point", "scores {count} points", label="score {count}"),
    "penalty": _amount("costs {count} point", "costs {count} points", label="score -{count}"),
    "drawn": _amount("draws {count} more card", "draws {count} more cards", label="draw {count}"),
    "sits_out": _fact("puts its player out of the round", label="you sit out"),
}
# For the fields such as `next_lost`.
_OF_ANOTHER_PLAYER = {
    "lost": _amount(
        "costs {player} {count} token",
        "costs {player} {count} tokens",
        label="{player} lose{verb_s} {count} token{s}",
    ),
    "gained": _amount(
        "gives {player} {count} token",
        "gives {player} {count} tokens",
        label="{player} gain{verb_s} {count} token{s}",
    ),
    "scored": _amount(
        "gives {player} {count} point",
        "gives {player} {count} points",
        label="{player} score{verb_s} {count}",
    ),
    "penalty": _amount(
        "costs {player} {count} point",
        "costs {player} {count} points",
        label="{player} score{verb_s} -{count}",
    ),
    "drawn": _amount(
        "deals {player} {count} card",
        "deals {player} {count} cards",
        label="{player} draw{verb_s} {count}",
    ),
}
_OF_THE_TABLE = {
    "game_ends": _fact("ends the game", label="ends the game"),
    "round_ends": _fact("ends the round", label="ends the round"),
    "reversed": _fact("reverses play", label="reverses"),
    "swaps_hands": _fact("swaps hands with {player}", label="swaps hands"),
    "picks_next": _fact("gives {player} the next turn", label="picks next"),
    "goes_again": _fact("earns another turn", label="go again"),
    "skipped": _amount("skips {count} player", "skips {count} players", label="skips {count}"),
    "forced": _amount(
        "makes the next player owe {count} card",
        "makes the next player owe {count} cards",
        label="next owes {count}",
    ),
    "turn_ends": _fact("ends the turn", label="ends your turn"),
    "discards_copies": _fact("discards the card's copies too", label="with its copies"),
    "refills": _fact("refills every hand", label="refills hands"),
    "resets_cards_laid": _fact("restarts the count of cards laid", label="restarts the pile"),
    "names_player": _fact("names {player}", label="names a player"),
}
_PLAYERS = ("others", "previous", "next", "chosen")
_WORDS = {
    **_OF_THE_MOVE,
    **{f"{who}_{kind}": words for who in _PLAYERS for kind, words in _OF_ANOTHER_PLAYER.items()},
    **_OF_THE_TABLE,
}

# What concerns only the rest of the round, and so comes to nothing when the move ends it.
_WITHIN_A_ROUND = {
    *("reversed", "swaps_hands", "picks_next", "goes_again", "skipped", "forced", "turn_ends"),
    *("discards_copies", "refills", "resets_cards_laid", "sits_out"),
    *(name for name in _WORDS if name.endswith("drawn")),
}


def outcome_labels(outcome: Outcome) -> list[str]:
    """A few words to its player for each thing that a move does besides changing the total."""
    labels = []
    for name, count in _notable_parts(outcome).items():
        player = name.partition("_")[0]
        endings = {"s": "s" * (count != 1), "verb_s": "s" * (player != "others")}
        labels.append(_WORDS[name].label.format(count=count, player=player, **endings))
    return labels


def outcome_phrases(
    outcome: Outcome, words: Translator, chosen: str | None, omit: Collection[str] = ()
) -> list[str]:
    """The same things as phrases, such as "skips 2 players". `chosen` is the player named."""
    parts = _notable_parts(outcome).items()
    return [_phrase(name, count, words, chosen) for name, count in parts if name not in omit]


def outcome_phrase(field: str, value: int) -> str | None:
    """What one field of an outcome says of "the move", even at zero or false; in English.

    There is none for the totals and `bust`.
    """
    name, count = _signed(field, value)
    if name not in _WORDS:
        return None
    phrase = _phrase(name, count, ENGLISH, None)
    if count or _WORDS[name].plural:
        return phrase
    verb, _, rest = phrase.partition(" ")
    return f"does not {verb.removesuffix('s')} {rest}"


def _notable_parts(outcome: Outcome) -> dict[str, int]:
    values = dict(_signed(*field) for field in outcome._asdict().items())
    untold = {"names_player"}
    if outcome.round_ends or outcome.game_ends or outcome.wins:
        untold |= _WITHIN_A_ROUND
    if outcome.game_ends or outcome.wins:
        untold.add("round_ends")
    if outcome.wins:
        untold.add("game_ends")
    if outcome.bust:  # Every bust ends the turn.
        untold.add("turn_ends")
    if outcome.forced == 1:
        untold.add("forced")
    if outcome.goes_again:
        untold.add("picks_next")
    return {name: values[name] for name in _WORDS if values.get(name) and name not in untold}


def _signed(field: str, value: int) -> tuple[str, int]:
    if field.endswith("scored") and value < 0:
        return field.replace("scored", "penalty"), -value
    return field, value


def _phrase(name: str, count: int, words: Translator, chosen: str | None) -> str:
    _, phrase, plural = _WORDS[name]
    match name.partition("_")[0]:
        case "others":
            # Translators: this and the next three stand for {player}.
            player = words.say("every other player")
        case "previous":
            player = words.say("the previous player")
        case "next":
            player = words.say("the next player")
        case _:
            player = words.say("a chosen player") if chosen is None else chosen
    if plural is None:
        return words.say(phrase, player=player)
    return words.count(phrase, plural, count, player=player)
