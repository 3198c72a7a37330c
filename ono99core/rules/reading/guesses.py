"""What a wrong word was meant to be. A guess is a slip of the keys or another word for the same
thing, and never just a word that looks similar: that would often be another rule.
"""

import re
from collections.abc import Collection

from ...common import loosely, read_integer
from ..models.effects import EFFECTS
from ..models.variables import VARIABLES

# By section: each key, and other words for it.
_OTHER_KEYS = {
    "": {
        "extends": "base based_on parent from inherits",
        "name": "title game",
        "hand_size": "hand hands cards_per_player cards_in_hand deal",
        "tokens": "lives chips",
        "points": "score scoring",
        "cards": "deck",
    },
    "players": {"min": "minimum least fewest from", "max": "maximum most limit to"},
    "total": {
        "limit": "max maximum highest target goal ceiling",
        "floor": "min minimum lowest",
        "start": "initial begin",
    },
    "tokens": {"start": "count number initial each", "max": "maximum limit"},
    "points": {"goal": "target max limit to_win", "rounds": "deals hands"},
    "cards": {
        "count": "copies quantity amount number",
        "effects": "action actions does",
        "choices": "options",
        "description": "desc text note",
        "playable_if": "if when only_if",
    },
    "claims": {"when": "if"},
    "if": {"then": "do effects", "else": "otherwise"},
}
_OTHER_WORDS = {
    "fewest": "least lowest",
    "most": "highest",
    "never": "no none false off",
    "mover": "me self you player current",
    "others": "other opponents rest",
    "previous": "prev last",
    "chosen": "target picked",
    "total": "total_after new_total sum",
    "total_before": "previous_total old_total",
    "players_in": "players",
    "last_card": "previous_card",
    "held": "hand hand_size",
}
# Each effect, with N for its number, and other words for it.
_OTHER_EFFECTS = {
    "add: -N": "subtract sub minus take take_off deduct decrease reduce",
    "add: N": "plus increase value",
    "set: total * N": "multiply times",
    "set: total // N": "divide",
    "set: N": "set_total set_to total",
    "set: total * 2": "double",
    "set: total // 2": "halve half",
    "set: 0": "reset",
    "score: N": "points",
    "{gain: N, who: others}": "others_gain",
    "{draw: N, who: others}": "others_draw",
    "{draw: N, who: next}": "next_draws",
    "swap_hands": "swap trade trade_hands",
    "go_again": "play_again extra_turn",
    "[]": "none null nothing pass hold",
}
BEFORE_PLAYING = "to draw before playing, keep 'after_card' and add one to 'hand_size'"


def meant_key(section: str, key: str, keys: Collection[str]) -> str | None:
    return _among(key, keys, _OTHER_KEYS.get(section, {}))


def meant_word(word: str, words: Collection[str]) -> str | None:
    return _among(word, words, _OTHER_WORDS)


def meant_effect(name: str, amount: str | None) -> str | None:
    """The effect to write for one that does not exist, which may have had its number run on."""
    if amount is None and (parts := re.fullmatch(r"([a-z_]+)[ :]+(\S.*)|([-+])([0-9]+)", name)):
        name, amount = (parts[1], parts[2]) if parts[1] else ("add", name.lstrip("+"))
    forms = {f"{each}: N" if EFFECTS[each].takes_amount else each: each for each in EFFECTS}
    name = name.replace(" ", "_")
    form = next((f for f, words in _OTHER_EFFECTS.items() if name in words.split()), None)
    form = form or next((f for f in forms if forms[f] == _among(name, EFFECTS, {})), None)
    if form is None or (amount is not None and "N" not in form):
        return None
    number = read_integer(amount or "1")
    if number is not None:
        return form.replace("-N", str(-abs(number))).replace("N", str(number))
    if not re.fullmatch(rf"(?:[-+*/%() 0-9]|\b(?:{'|'.join(VARIABLES)})\b)+", str(amount)):
        return None
    is_bare = form.endswith(": N") or re.fullmatch(r"\w+", str(amount))
    return form.replace("N", str(amount) if is_bare else f"({amount})")


def _among(word: str, options: Collection[str], others: dict[str, str]) -> str | None:
    word = loosely(word[:100]).strip("_")
    for option, words in others.items():
        if option in options and word in words.split():
            return option
    slips = {option: _slips(word, option) for option in options if abs(len(option) - len(word)) < 3}
    best = min(slips, key=slips.__getitem__, default=None)
    return best if best and slips[best] <= (1 if len(best) < 6 else 2) and len(word) > 1 else None


def _slips(one: str, other: str) -> int:
    """The fewest letters to add, drop, change or swap with a neighbour, to make one the other."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, wanted in enumerate(other, 1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (letter != wanted))
            if i > 1 and j > 1 and letter == other[j - 2] and one[i - 2] == wanted:
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
