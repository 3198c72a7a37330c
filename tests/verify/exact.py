"""Solves small games by brute force: every deal, move, draw and forfeit, on the real engine.

It shares nothing with the prover or the search. The order of the stock is left open, so that any
card in it may be drawn next.
"""

from collections import deque
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from math import inf

from ono99core import REFEREE, Drew, Game, Reshuffled
from ono99core.common import fold
from ono99core.engine import Situation, legal_outcome

FIELDS = ("total", "tokens", "players_in", "turn", "direction", "owed", "played", "skip", "force")
END = "end"


@cache
def draws(pile, number):
    """Each way to take that many cards from a sorted pile: those taken, and those left."""
    ways = set()
    for places in combinations(range(len(pile)), number):
        left = tuple(card for place, card in enumerate(pile) if place not in places)
        ways.add((tuple(pile[place] for place in places), left))
    return sorted(ways)


class Solved:
    """`facts` has every move that was met, and `moves` where each can lead within its round.

    If there are more than `most` positions, `is_whole` is false, and the rest are missing.
    """

    def __init__(self, rules, most=600):
        self.rules, self.moves, self.deals = rules, {}, set()
        self._facts, self._known, self._queue = {}, set(), deque()
        for players in range(rules.players.min, rules.players.max + 1):
            self._reach_deals(Game(rules, players, seed=0, dealer=0))
        while self._queue and len(self.moves) < most:
            # Now the oldest and now the newest, so that a part of a game is both wide and deep.
            self._expand(self._queue.pop() if len(self.moves) % 3 else self._queue.popleft())
        self.is_whole = not self._queue
        self.facts = list(self._facts.values())

    def longest_round(self, players_in):
        """The most moves in a round dealt to that many players; `inf` if one can go on for ever."""
        starts = [state for state in self.deals if size(state) == players_in]
        graph, pending = {}, list(starts)
        while pending:
            if (state := pending.pop()) not in graph:
                graph[state] = {after for ways in self.moves.get(state, ()) for after in ways}
                pending += graph[state]
        try:
            longest = {}
            for state in TopologicalSorter(graph).static_order():
                longest[state] = max((1 + longest[after] for after in graph[state]), default=0)
        except CycleError:
            return inf
        return max((longest[state] for state in starts), default=0)

    def doomed(self, players_in):
        """The positions from which the worst draws keep the players from ending the round."""
        pending = set(self.moves)  # Those that were not explored get the benefit of the doubt.
        while True:
            done = {s for s in pending if any(pending.isdisjoint(ways) for ways in self.moves[s])}
            if not done:
                return [state for state in pending if size(state) == players_in]
            pending -= done

    def _expand(self, state):
        flow, hands, stock, discards = state
        position = {"hands": hands, "stock": stock, "discards": discards}
        game = Game.at(self.rules, {**dict(flow), **position}, seed=0)
        self.moves[state] = [self._play(game, move) for move in game.legal_moves()]
        for seat in game.players_in if len(game.players_in) > 2 else ():
            after = game.copy()
            after.play(f"forfeit@{seat}")
            self._reach(after, after.hands, after.stock)

    def _play(self, game, move):
        after, mover = game.copy(), game.turn
        after.play(move)
        self._note(game, move, after)
        if after.over:
            return {END}
        if after.round > 1:
            self._reach_deals(after)
            return {END}
        drawn = []
        for event in after.events(seat=REFEREE):
            if isinstance(event, Reshuffled):
                drawn = []  # The last cards of the old stock leave no choice.
            elif isinstance(event, Drew):
                drawn.append(event.card)
        hands, kept = list(after.hands), list(after.hands[mover])
        for card in drawn:
            kept.remove(card)
        states = set()
        for taken, left in draws(tuple(sorted((*after.stock, *drawn))), len(drawn)):
            hands[mover] = (*kept, *taken)
            states.add(self._reach(after, hands, left))
        return states

    def _reach_deals(self, game):
        if (key := (game.tokens, game.players_in, game.turn)) in self._known:
            return
        self._known.add(key)
        deals = [((), tuple(sorted(self.rules.deck)))]
        for seat in range(game.players):
            number = self.rules.hand_size * (seat in game.players_in)
            deals = [
                ((*hs, hand), left) for hs, pile in deals for hand, left in draws(pile, number)
            ]
        self.deals.update(self._reach(game, hands, stock) for hands, stock in deals[:2000])

    def _reach(self, game, hands, stock):
        view = game.view(None)
        flow = tuple((field, getattr(view, field)) for field in (*FIELDS, "picked", "starter"))
        discards = (*sorted(game.discards[:-1]), *game.discards[-1:])
        state = (flow, tuple(tuple(sorted(hand)) for hand in hands), tuple(sorted(stock)), discards)
        if state not in self._known:
            self._known.add(state)
            self._queue.append(state)
        return state

    def _note(self, game, move, after):
        view = game.view(game.turn)
        facts = {
            **view.preview(move)._asdict(),
            "card": fold(move.card),
            "choice": move.choice,
            "total_before": view.total,
            "players_in": len(view.players_in),
            "owed": view.owed,
            "played": view.played,
            "copies": view.hand.count(move.card),
            "deck_size": len(self.rules.deck),
            "tokens_before": view.tokens[view.seat],
            "tokens": after.tokens[view.seat],
            "eliminated": view.seat not in after.players_in,
        }
        self._facts[tuple(facts.values())] = facts


def size(state):
    return len(dict(state[0])["players_in"])


def is_spoken_of(claim, move):
    names = [fold(name) for name in claim.same or [move["card"]]]
    return move["card"] in names and (claim.when is None or claim.when.evaluate(move))


def is_telling(rules, claim, move):
    """Whether the move bears out a `possible` claim, or breaks any other."""
    if not is_spoken_of(claim, move):
        return False
    if claim.always:
        return not claim.always.evaluate(move)
    if not claim.same:
        return (claim.never or claim.possible).evaluate(move)
    situation = Situation(move["total_before"], *(move[f] for f in Situation._fields[1:]))

    def can_match(card):
        outcomes = (legal_outcome(rules, card, c, situation) for c in card.choices or [None])
        alike = (
            each._replace(attempted_total=move["attempted_total"]) for each in outcomes if each
        )
        return any(each._asdict().items() <= move.items() for each in alike)

    return not all(can_match(card) for card in rules.cards if card.name in claim.same)
