"""Solves small games by brute force: every deal, move, draw and forfeit, on the real engine.

It shares nothing with the prover or the search. The order of the stock is left open, so that any
card in it may be drawn next.
"""

from collections import deque
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice
from math import inf
from typing import NamedTuple

from ono99core import REFEREE, Game
from ono99core.common import fold
from ono99core.engine import Drew, HandsSwapped, Reshuffled, Situation, legal_outcome
from ono99core.rules import variables_read

END = "end"
CARDS = ("hands", "stock", "discards")
MOST_DEALS = 2000


class State(NamedTuple):
    flow: tuple
    hands: tuple
    stock: tuple
    discards: tuple


class Deal(NamedTuple):
    """A round that is about to be dealt. As the result of a move, it is the end of a round."""

    flow: tuple


class Tally(NamedTuple):
    """What a claim can read, though not every position has it."""

    busts: tuple
    cards_laid: int = 0
    last_card: str | None = None

    def after(self, mover, move, outcome):
        busts = tuple(n + (outcome.bust and seat == mover) for seat, n in enumerate(self.busts))
        laid = 0 if outcome.resets_cards_laid else self.cards_laid + (move != "stuck")
        return Tally(busts, laid, self.last_card if move == "stuck" else move.card)


@cache
def draws(pile, number):
    """Each way to take that many cards from a sorted pile: those taken, and those left."""
    ways = set()
    for places in combinations(range(len(pile)), number):
        left = tuple(card for place, card in enumerate(pile) if place not in places)
        ways.add((tuple(pile[place] for place in places), left))
    return sorted(ways)


def shares(pile, numbers):
    """Each way to take so many cards for each of several players, and what is left."""
    if not numbers:
        yield (), pile
        return
    for taken, left in draws(pile, numbers[0]):
        for others, rest in shares(left, numbers[1:]):
            yield (taken, *others), rest


class Solved:
    """`facts` has every move that was met. `moves` has, for each state and move, where it can lead.

    If there are more than `most` states, `is_whole` is false, and the rest are missing. A count
    that neither the rules nor the claims read, such as `round`, does not tell states apart: the
    facts have its value in the first game that got there.
    """

    def __init__(self, rules, most=600, forfeits=True):
        self.rules, self._forfeits = rules, forfeits
        self.moves, self.deals, self.first_deals = {}, {}, {}
        self._facts, self._counts, self._queue = {}, {}, deque()
        self._has_all_deals, self._last = True, (None,)
        read = variables_read(rules).union(*(claim.variables for claim in rules.claims))
        if rules.points and rules.points.rounds:
            read |= {"round"}
        self._unread = {"round", "busts", "cards_laid", "last_card"} - read
        for players in rules.table_sizes:

            def deal(order, players=players):
                return Game(rules, players, seed=0, dealer=players - 1, shuffles=[order])

            self.first_deals[players] = self._reach_deal(deal(None), deal, Tally((0,) * players))
        while self._queue and len(self.moves) < most:
            # Now the oldest and now the newest, so that a part of a game is both wide and deep.
            self._expand(self._queue.pop() if len(self.moves) % 3 else self._queue.popleft())
        self.is_whole = self._has_all_deals and not self._queue
        self.facts = list(self._facts.values())

    # Lengths. Of a part of a game they are no more than the truth. Forfeits are left aside.

    def longest_round(self, players):
        """The most moves in a round dealt to that many players; `inf` if one can go on for ever."""
        deals = [deal for deal in self.deals if size(deal) == players]
        return self._longest([state for deal in deals for state in self.deals[deal]], False)

    def longest_game(self, players):
        """The most moves in a game of that many players; `inf` if one can go on for ever."""
        return self._longest([self.first_deals[players]], True)

    def most_rounds(self, players):
        """The most rounds in a game of that many players; `inf` if it can go on for ever."""
        return self._longest([self.first_deals[players]], True, counted=Deal)

    def doomed(self, players_in):
        """The states from which the worst draws keep the players from ending the round."""
        return self._cannot_end(players_in, lambda pending, ways: pending.isdisjoint(ways))

    def dead(self, players_in):
        """The states from which no draws and no play end the round."""
        return self._cannot_end(players_in, lambda pending, ways: not pending >= ways)

    def state_of(self, game):
        """The state of a game whose claims, if it has any, read no `Tally`."""
        position = game.position()
        tally = Tally((), position.get("cards_laid", 0), position.get("last_card"))
        return self._state(game, tally, game.hands, game.stock)

    def _cannot_end(self, players_in, gets_out):
        pending = set(self.moves)  # Those that were not explored get the benefit of the doubt.
        while done := {s for s in pending if any(gets_out(pending, w) for w in self.moves[s])}:
            pending -= done
        return [state for state in pending if size(state) == players_in]

    def _graph(self, starts, through_deals):
        graph, pending = {}, list(starts)
        while pending:
            if (node := pending.pop()) not in graph:
                graph[node] = {after for ways in self.moves.get(node, ()) for after in ways}
                if through_deals:
                    graph[node].update(self.deals.get(node, ()))
                pending += graph[node]
        return graph

    def _longest(self, starts, through_deals, counted=State):
        graph, longest = self._graph(starts, through_deals), {}
        try:
            for node in TopologicalSorter(graph).static_order():
                step = isinstance(node, counted)
                longest[node] = max((step + longest[to] for to in graph[node]), default=0)
        except CycleError:
            return inf
        return max((longest[node] for node in starts), default=0)

    # Exploring

    def _expand(self, state):
        position = {**dict(state.flow), **self._counts[state]}
        tally = Tally(*(position.pop(name) for name in Tally._fields))
        position |= {name: getattr(state, name) for name in CARDS}
        if self.rules.format > 1:
            position |= {"cards_laid": tally.cards_laid, "last_card": tally.last_card}
        game = Game.at(self.rules, position, seed=0)
        game.events()  # Copies then share the log, and need no replay.
        self.moves[state] = [self._play(game, position, tally, m) for m in game.legal_moves()]
        for seat in game.players_in if self._forfeits and len(game.players_in) > 2 else ():
            self._play(game, position, tally, f"forfeit@{seat}")

    def _play(self, game, position, tally, move):
        after, mover = game.copy(), game.turn
        after.play(move, REFEREE)
        if not move.startswith("forfeit@"):
            facts = facts_between(game, move, after, tally)
            tally = tally.after(mover, move, game.preview(move))
            self._facts[tuple(facts.values())] = facts
        if after.over:
            return {END}
        if after.round == game.round:
            return {self._reach(after, tally, *cards) for cards in other_draws(game, after)}

        def deal(order, starter):
            dealt = Game.at(self.rules, position, seed=0, shuffles=[order], starters=[starter])
            dealt.play(move, REFEREE)
            return dealt

        starters = after.players_in if self.rules.next_starter == "random" else [None]
        ways = [partial(deal, starter=starter) for starter in starters]
        return {self._reach_deal(way(None), way, Tally(tally.busts)) for way in ways}

    def _reach_deal(self, game, deal, tally):
        """`deal(order)` gives the game again, dealt from a deck that is stacked in that order."""
        flow = self._split(game, tally)[0]
        key = Deal(tuple(item for item in flow if item[0] != "total"))
        if key not in self.deals:
            found = list(islice(other_deals(game, deal), MOST_DEALS + 1))
            self._has_all_deals &= len(found) <= MOST_DEALS
            self.deals[key] = {self._reach(dealt, tally, *cards) for dealt, *cards in found}
        return key

    def _reach(self, game, tally, hands, stock):
        state = self._state(game, tally, hands, stock)
        if state not in self._counts:
            self._counts[state] = self._split(game, tally)[1]
            self._queue.append(state)
        return state

    def _state(self, game, tally, hands, stock):
        discards = (*sorted(game.discards[:-1]), *game.discards[-1:])
        hands = tuple(tuple(sorted(hand)) for hand in hands)
        return State(self._split(game, tally)[0], hands, tuple(sorted(stock)), discards)

    def _split(self, game, tally):
        """The position but for its cards: what tells states apart, and the other counts."""
        if self._last[0] is not game:
            known = {**game.position(), **tally._asdict()}
            flow = tuple(
                (name, tuple(value) if isinstance(value, list) else value)
                for name, value in known.items()
                if name not in CARDS and name not in self._unread
            )
            counts = {name: known[name] for name in self._unread}
            self._last = game, flow, counts
        return self._last[1:]


def other_draws(before, after):
    """The hands and the stock after a move, for each order that the stock could have had."""
    kept = [list(hand) for hand in after.hands]
    # What each seat has now of the old stock, and of the new one.
    drawn = [[[] for _ in kept], [[] for _ in kept]]
    reshuffled = False
    for event in after.events(seat=REFEREE):
        if isinstance(event, Reshuffled):
            reshuffled = True
        elif isinstance(event, Drew):
            drawn[reshuffled][event.seat].append(event.card)
        elif isinstance(event, HandsSwapped):
            for cards in drawn:
                cards[event.seat], cards[event.target] = cards[event.target], cards[event.seat]
    for seat, hand in enumerate(kept):
        for card in drawn[0][seat] + drawn[1][seat]:
            hand.remove(card)
    new_stock = [*after.stock, *(card for cards in drawn[1] for card in cards)] * reshuffled
    old, new = ([len(cards) for cards in each] for each in drawn)
    for first, old_left in shares(tuple(sorted(before.stock)), old):
        for second, new_left in shares(tuple(sorted(new_stock)), new):
            hands = [(*a, *b, *c) for a, b, c in zip(kept, first, second, strict=True)]
            yield hands, old_left + new_left


def other_deals(game, deal):
    """Each deal like this game's: a game with its cards turned up, the hands and the stock."""
    sizes = [len(hand) for hand in game.hands]
    for turned, left in shares(tuple(sorted(game.rules.deck)), [1] * len(game.discards)):
        dealt = deal([*left[: sum(sizes)], *(card for (card,) in turned)]) if turned else game
        for hands, stock in shares(left, sizes):
            yield dealt, hands, stock


def facts_between(game, move, after, tally):
    """All that a claim can say of a move, read off the game before it and after it."""
    view, mover = game.view(game.turn), game.turn
    clockwise = sorted({mover, *after.players_in}, key=lambda seat: (seat - mover) % game.players)
    return {
        **view.preview(move)._asdict(),
        "card": fold(move.card),
        "choice": fold(move.choice) if isinstance(move.choice, str) else move.choice,
        "total_before": view.total,
        "players_in": len(view.players_in),
        "owed": view.owed,
        "played": view.played,
        "copies": view.hand.count(move.card),
        "held": len(view.hand),
        "players_present": len(view.players_in) - len(view.sitting_out),
        "players_active": sum(size > 0 for size in view.hand_sizes),
        "cards_laid": tally.cards_laid,
        "last_card": fold(tally.last_card or ""),
        "stock_size": len(game.stock),
        "deck_size": len(game.rules.deck),
        "tokens_before": game.tokens[mover],
        "tokens": after.tokens[mover],
        "eliminated": mover not in after.players_in,
        "game_over": after.over,
        "new_round": after.round > game.round,
        "winners": len(after.winners),
        "players_in_after": len(after.players_in),
        "direction_before": game.direction,
        "direction": after.direction,
        "next_player": -1 if after.over else clockwise.index(after.turn),
        "next_owes": after.owed,
        "tokens_in_play": sum(after.tokens),
        "round": game.round,
        "busts": tally.busts[mover] + view.preview(move).bust,
        "points_before": game.points[mover],
        "points": after.points[mover],
        "rivals": tuple(
            (game.tokens[seat], after.tokens[seat], seat not in after.players_in)
            for seat in game.players_in
            if seat != mover
        ),
    }


def size(state):
    """The number of players in."""
    return len(dict(state.flow)["players_in"])


def is_spoken_of(claim, move):
    names = [fold(name) for name in claim.same or [move["card"]]]
    is_of_card = move["card"] in names and claim.allows(move["card"])
    return is_of_card and (claim.when is None or claim.when.evaluate(move))


def is_telling(rules, claim, move):
    """Whether the move bears out a `possible` claim, or breaks any other."""
    if not is_spoken_of(claim, move):
        return False
    if claim.always:
        return not claim.always.evaluate(move)
    if not claim.same:
        return (claim.never or claim.possible).evaluate(move)
    situation = Situation.of(move)

    def can_match(card):
        outcomes = (legal_outcome(rules, card, c, situation) for c in card.choices or [None])
        alike = (
            each._replace(attempted_total=move["attempted_total"]) for each in outcomes if each
        )
        return any(each._asdict().items() <= move.items() for each in alike)

    return not all(can_match(card) for card in rules.cards if card.name in claim.same)
