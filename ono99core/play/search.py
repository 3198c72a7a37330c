"""The `search` bot: Monte Carlo over games that fit its view.

It deals the unseen cards at random, tries each of a few moves on that same deal, and lets `greedy`
play on for everyone. It leaves greedy's own move only for one that does clearly better, since the
best of a few noisy scores is often just the luckiest.

It counts its work rather than watch a clock, so the same view and generator
always give the same move, and a huge ruleset gets fewer deals rather than a longer wait.
"""

from dataclasses import dataclass
from math import sqrt
from random import Random

from ..engine import View, check_turn
from ..rules import Branch, Effect, Ruleset, walk_effects
from .bots import GREEDY, stake
from .forms import choosers, loop

# Weighing one plain card is two units of work.
_WORK = 32_000
_MOST_CANDIDATES = 6
_DEALS_BETWEEN_CUTS = 8
_HORIZON = 40
_CHARACTERS_A_UNIT = 40
_STANDARD_ERRORS = 1.75

_STAKE = choosers.SimpleBot(
    "stake", lambda rules, card, outcome: stake(rules, outcome), minds_partners=True
)


@dataclass
class _Candidate:
    """A move, by its place among the legal ones, and how much better than greedy's it has done."""

    move: int
    lead: float = 0.0
    squares: float = 0.0

    def lead_less(self, standard_errors: float) -> float:
        return self.lead - standard_errors * sqrt(self.squares)


def search(view: View, rng: Random) -> str:
    """The move that does best over many guesses at the hidden cards."""
    check_turn(view)
    usual, *others = _worth_trying(view, rng)
    if not others:
        return view.legal_moves[usual]
    rivals, deals = [_Candidate(move) for move in others], 0
    card_work, deal_work = view.rules.derived(_work)
    ahead = loop.Lookahead(view, GREEDY, rng.getrandbits(64), _WORK, card_work, deal_work, _HORIZON)
    while rivals and (shares := ahead.on_a_new_deal([usual, *(r.move for r in rivals)])):
        for rival, share in zip(rivals, shares[1:], strict=True):
            rival.lead += share - shares[0]
            rival.squares += (share - shares[0]) ** 2
        deals += 1
        if deals == _DEALS_BETWEEN_CUTS:
            rivals = [rival for rival in rivals if rival.lead_less(-0.5) >= 0]
        elif deals % _DEALS_BETWEEN_CUTS == 0:
            rivals = [rival for rival in rivals if rival.lead > 0]
    # The usual move stands first with no lead, so it takes any tie.
    best = max([_Candidate(usual), *rivals], key=lambda each: each.lead_less(_STANDARD_ERRORS))
    return view.legal_moves[best.move]


def _worth_trying(view: View, rng: Random) -> list[int]:
    """The moves worth a look, `greedy`'s own first: the best of each card, then any others."""
    scores = GREEDY.scores(view, view.legal_moves)
    stakes = _STAKE.scores(view, view.legal_moves)
    least = min(max(stakes), 0)
    places = [place for place, each in enumerate(stakes) if each >= least]
    rng.shuffle(places)
    best_of_card: dict[str, int] = {}
    for place in sorted(places, key=scores.__getitem__, reverse=True):
        best_of_card.setdefault(view.legal_moves[place].card, place)
    return list(dict.fromkeys([*best_of_card.values(), *places]))[:_MOST_CANDIDATES]


def _work(rules: Ruleset) -> tuple[list[int], int]:
    """The work of weighing each card in a hand, and of a deal."""
    shared = _size(rules.after_card) + _size(rules.bust.effects)
    cards = []
    for card in rules.cards:
        size = shared + _size(card.effects) + len(str(card.playable_if or ""))
        cards.append(len(card.choices or (None,)) * (2 + size // _CHARACTERS_A_UNIT))
    return cards, rules.deck_size // 4


def _size(effects: tuple[Effect, ...]) -> int:
    """Roughly, the characters that the effects take to write."""
    parts = (e.condition if isinstance(e, Branch) else e.amount for e in walk_effects(effects))
    return sum(4 + len(str(part or "")) for part in parts)
