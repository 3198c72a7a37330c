"""The `search` bot: Monte Carlo over games that fit its view.

It deals the unseen cards at random, tries each of a few moves on that same deal, and lets `greedy`
play on for everyone. It leaves greedy's own move only for one that does clearly better, since the
best of a few noisy scores is often just the luckiest.

It counts its work rather than watch a clock, so the same view and generator
always give the same move, and a huge ruleset gets fewer deals rather than a longer wait.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from random import Random

from ..engine import Game, Move, View
from ..rules import Branch, Effect, Ruleset, walk_effects
from .bots import greedy, greedy_ranks, stake

# A unit of work is about what it takes to weigh one plain card.
_WORK = 32_000
_MOST_CANDIDATES = 6
_DEALS_A_HEAT = 8
_HORIZON = 40
_CHARACTERS_A_UNIT = 40
_STANDARD_ERRORS = 1.75


@dataclass
class _Rival:
    """A move, and how much better than greedy's it has done over the deals so far."""

    move: Move
    lead: float = 0.0
    squares: float = 0.0

    def lead_less(self, standard_errors: float) -> float:
        return self.lead - standard_errors * sqrt(self.squares)


def search(view: View, rng: Random) -> Move:
    """The move that does best over many guesses at the hidden cards."""
    usual, *others = _candidates(view, rng)
    rivals, playouts, deals = [_Rival(move) for move in others], _Playouts(view, rng), 0
    while rivals and (shares := playouts.on_a_new_deal([usual, *(r.move for r in rivals)])):
        for rival, share in zip(rivals, shares[1:], strict=True):
            rival.lead += share - shares[0]
            rival.squares += (share - shares[0]) ** 2
        deals += 1
        if deals == _DEALS_A_HEAT:
            rivals = [rival for rival in rivals if rival.lead_less(-0.5) >= 0]
        elif deals % _DEALS_A_HEAT == 0:
            rivals = [rival for rival in rivals if rival.lead > 0]
    # The usual move stands first with no lead, so it takes any tie.
    return max([_Rival(usual), *rivals], key=lambda each: each.lead_less(_STANDARD_ERRORS)).move


def _candidates(view: View, rng: Random) -> list[Move]:
    """The moves worth a look, `greedy`'s own first: the best of each card, then any others."""
    ranks, stakes = greedy_ranks(view), [stake(outcome) for outcome in view.outcomes]
    least = min(max(stakes), 0)
    places = [place for place, each in enumerate(stakes) if each >= least]
    rng.shuffle(places)
    best_of_card: dict[str, int] = {}
    for place in sorted(places, key=ranks.__getitem__, reverse=True):
        best_of_card.setdefault(view.legal_moves[place].card, place)
    chosen = list(dict.fromkeys([*best_of_card.values(), *places]))[:_MOST_CANDIDATES]
    return [view.legal_moves[place] for place in chosen]


class _Playouts:
    def __init__(self, view: View, rng: Random) -> None:
        self.view, self.rng, self.work_left = view, rng, _WORK
        self.card_work, self.deal_work = _prices(view.rules)

    def on_a_new_deal(self, moves: list[Move]) -> list[float] | None:
        """How the seat stands after each move, or None once the work has run out."""
        if not self._afford(self.view, self.deal_work):
            return None
        seed = self.rng.getrandbits(64)
        game, shares = Game.sample(self.view, seed), []
        for move in moves:
            if not self._play_on(twin := game.copy(), move, Random(seed)):
                return None
            shares.append(self._share(twin))
        return shares

    def _play_on(self, game: Game, move: Move, rng: Random) -> bool:
        """Plays until the round ends, someone is out, or the horizon. False if work ran out."""
        start = self.view
        self.work_left -= self.deal_work  # The round's end will deal again.
        for _ in range(_HORIZON):
            game.play(move)
            view = game.view(game.turn)
            if view.over or view.round != start.round or view.players_in != start.players_in:
                return self._afford(view)
            if not self._afford(view):
                return False
            move = greedy(view, rng)
        return True

    def _afford(self, view: View, extra: int = 0) -> bool:
        listing = len(view.legal_moves) + sum(map(self.card_work.__getitem__, view.hand))
        self.work_left -= listing + extra
        return self.work_left > 0

    def _share(self, game: Game) -> float:
        """The seat's share of all the losses that the players can still take: its rough chance."""
        seat, players_in = self.view.seat, game.players_in
        if seat is None or seat not in players_in:
            return 0.0
        if game.over:
            return 1.0
        spare = game.rules.tokens.eliminated == "at_next_loss"
        return (game.tokens[seat] + spare) / sum(game.tokens[each] + spare for each in players_in)


@lru_cache(maxsize=16)
def _prices(rules: Ruleset) -> tuple[dict[str, int], int]:
    """The work of weighing each card in a hand, and of a deal."""
    shared = _size(rules.after_card) + _size(rules.bust.effects)
    cards = {}
    for card in rules.cards:
        size = shared + _size(card.effects) + len(str(card.playable_if or ""))
        cards[card.name] = len(card.choices or (None,)) * (1 + size // _CHARACTERS_A_UNIT)
    return cards, sum(card.count for card in rules.cards) // 4


def _size(effects: tuple[Effect, ...]) -> int:
    """Roughly, the characters that the effects take to write."""
    parts = (e.condition if isinstance(e, Branch) else e.amount for e in walk_effects(effects))
    return sum(4 + len(str(part or "")) for part in parts)
