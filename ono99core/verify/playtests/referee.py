"""Watches one real game, and checks the invariants at every move.

What it expects is worked out from the rules of play, in other ways than the engine's own.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ...common import counted, quote
from ...engine import (
    REFEREE,
    Dealt,
    Drew,
    Game,
    IllegalMove,
    Move,
    Outcome,
    Situation,
    View,
    lowest_total,
    resolve,
)
from ...rules import FORFEIT, STUCK, Ruleset, Tokens
from ..facts import Facts, legal_plays, observe

CARDS = "cards-are-conserved"
HANDS = "hands-have-their-size"
TOTAL = "total-stays-in-bounds"
TOKENS = "tokens-change-as-asked"
TURN = "turn-has-a-move"
PASSING = "turn-passes-as-asked"
KERNEL = "moves-follow-the-cards"
ELIMINATED = "eliminated-stay-out"
WINNER = "finished-game-has-a-winner"
ILLEGAL = "illegal-moves-change-nothing"
VIEWS = "views-leak-nothing"
SAVES = "saves-round-trip"

INVARIANTS = {
    CARDS: "No card is ever lost or made.",
    HANDS: "Every hand is refilled to its size.",
    TOTAL: "The total stays between its floor and its limit.",
    TOKENS: "Tokens change, and players go out, only as a move asked.",
    TURN: "The turn is always with a player who is in and has a move.",
    PASSING: "The turn goes to the right player, who owes the right number of cards.",
    KERNEL: "The legal moves, and what they do, are those that the cards' effects give.",
    ELIMINATED: "Eliminated players stay out, and hold no cards or tokens.",
    WINNER: "A game ends when it should, and has a winner.",
    ILLEGAL: "An illegal move is refused, and changes nothing.",
    VIEWS: "A player's view and events show nothing of the hidden cards.",
    SAVES: "A saved game loads as the same game.",
}


class Broken(AssertionError):
    """An invariant does not hold in this game."""

    def __init__(self, invariant: str, reason: str, game: Game) -> None:
        super().__init__(f"{invariant}: {reason}, after {counted(game.move_number, 'move')}")
        self.invariant, self.reason, self.game = invariant, reason, game.copy()


class Record:
    """The invariants that were put to the test, and the shortest game that broke each."""

    def __init__(self) -> None:
        self.tested: set[str] = set()
        self.broken: dict[str, Broken] = {}

    def note(self, broken: Broken) -> Broken:
        known = self.broken.setdefault(broken.invariant, broken)
        if broken.game.move_number < known.game.move_number:
            self.broken[broken.invariant] = broken
        return broken


def tokens_after(
    rule: Tokens, tokens: int, gained: int, lost: int, eliminate: bool, last: bool
) -> tuple[int, bool]:
    """The token rule as the language words it, to hold the engine's against."""
    held = tokens + gained
    if rule.max is not None and held > rule.max:
        held = rule.max
    too_few = held <= lost if rule.eliminated == "at_zero" else held < lost
    out = not last and (bool(eliminate) or (lost > 0 and too_few))
    return (0 if out else held if last else held - lost), out


class Referee:
    """Each method raises `Broken` if the game does what it should not."""

    def __init__(self, rules: Ruleset, players: int, seed: int, record: Record) -> None:
        self.rules, self.game, self._record = rules, Game(rules, players, seed), record
        self._deck = Counter(rules.deck)
        self._cards = {card.name: card for card in rules.cards}
        self._check_position()

    def play(self, move: Move) -> Facts:
        before = self.game.view(self.game.turn)
        with self._blaming(KERNEL):
            self._check_moves(before)
        with self._blaming(TURN):
            facts = observe(self.game, move)
        outcome = before.preview(move)
        self._check_position()
        self._check_tokens(before, outcome)
        self._check_ending(before, outcome)
        if not self.game.over and not outcome.round_ends:
            self._check_passing(before, move, outcome)
        return facts

    def forfeit(self, seat: int) -> None:
        game, before = self.game, self.game.view(None)
        with self._blaming(ELIMINATED):
            game.play(Move(FORFEIT, target=seat), seat=seat)
        self._check_position()
        left = tuple(other for other in before.players_in if other != seat)
        self._require(ELIMINATED, game.players_in == left, "a forfeit put the wrong players out")
        kept = all(game.tokens[other] == before.tokens[other] for other in left)
        self._require(TOKENS, kept, "a forfeit changed another player's tokens")
        self._require(KERNEL, game.total == before.total, "a forfeit changed the total")
        self._require(WINNER, game.over == (len(left) == 1), "a forfeit ended the game wrongly")
        if not game.over:
            mover = before.turn
            turn = (mover, before.owed) if seat != mover else (self._walk(seat, 1), 1)
            self._require(PASSING, (game.turn, game.owed) == turn, "a forfeit misplaced the turn")

    def refuse(self, move: str, seat: int | None, move_number: int | None = None) -> None:
        """Tries a move that is known to be illegal."""
        game = self.game
        before = (game.position(), game.move_number, game.legal_moves())
        with self._blaming(ILLEGAL):
            try:
                game.play(move, seat=seat, move_number=move_number)
            except IllegalMove:
                same = before == (game.position(), game.move_number, game.legal_moves())
                self._require(ILLEGAL, same, f"refusing {quote(move)} changed the game")
            else:
                self._require(ILLEGAL, False, f"{quote(move)} was accepted from seat {seat}")

    def check_view(self, seat: int | None) -> None:
        """The seat must see no difference when the cards hidden from it change places."""
        game = self.game
        with self._blaming(VIEWS):
            for event in game.events(seat=seat):
                if isinstance(event, Dealt | Drew) and event.seat != seat:
                    shown = event.cards if isinstance(event, Dealt) else event.card
                    self._require(VIEWS, shown is None, f"seat {seat} was told another's cards")
            if not game.over:
                twin = self._with_hidden_cards_moved(seat).view(seat)
                same = twin._replace(move_number=game.move_number) == game.view(seat)
                self._require(VIEWS, same, f"the view of seat {seat} depends on hidden cards")

    def check_save(self) -> None:
        game = self.game
        with self._blaming(SAVES):
            loaded = Game.from_json(game.to_json())
            same = loaded.rules == game.rules and loaded.position() == game.position()
            same = same and loaded.events(seat=REFEREE) == game.events(seat=REFEREE)
            self._require(SAVES, same, "the loaded game differs from the saved one")

    def _check_position(self) -> None:
        game, rules = self.game, self.rules
        hands, players_in = game.hands, game.players_in
        cards = Counter(sum(hands, game.stock + game.discards))
        self._require(CARDS, cards == self._deck, "the cards on the table are not the deck")
        in_bounds = lowest_total(rules) <= game.total <= rules.total.limit
        self._require(TOTAL, in_bounds, f"the total is {game.total}")
        for seat in set(range(game.players)) - set(players_in):
            is_bare = not hands[seat] and not game.tokens[seat]
            self._require(ELIMINATED, is_bare, f"seat {seat} is out, but holds cards or tokens")
        if game.over:
            has_winner = bool(game.winners) and game.winners == players_in
            self._require(WINNER, has_winner and not game.legal_moves(), "nobody has won")
            return
        can_move = game.turn in players_in and bool(game.legal_moves()) and game.owed >= 1
        self._require(TURN, can_move, f"the turn is with seat {game.turn}, who cannot move")
        spent = game.view(None).played if rules.draw == "after_turn" else 0
        for seat in players_in:
            size, most = len(hands[seat]), rules.hand_size - (spent if seat == game.turn else 0)
            fits = size == most or 0 < size < most < rules.hand_size
            self._require(HANDS, fits, f"seat {seat} holds {counted(size, 'card')}")

    def _check_moves(self, view: View) -> None:
        turn = (view.total, len(view.players_in), view.owed, view.played)
        expected = {
            (name, choice): outcome
            for name, copies in Counter(view.hand).items()
            for choice, outcome in legal_plays(
                self.rules, self._cards[name], Situation(*turn, copies)
            )
        } or {(STUCK, None): resolve(self.rules, None, None, Situation(*turn, copies=0))}
        moves = zip(view.legal_moves, view.outcomes, strict=True)
        listed = {(move.card, move.choice): outcome for move, outcome in moves}
        self._require(KERNEL, listed == expected, "the legal moves are not those of the hand")
        for (name, _), outcome in listed.items():
            is_bust = name == STUCK or outcome.attempted_total > self.rules.total.limit
            self._require(KERNEL, outcome.bust == is_bust, f"{quote(name)} busts wrongly")

    def _check_tokens(self, before: View, outcome: Outcome) -> None:
        game, rule, mover = self.game, self.rules.tokens, before.seat
        assert mover is not None
        expected = {
            seat: tokens_after(rule, tokens, 0, outcome.others_lost, outcome.wins, False)
            for seat, tokens in enumerate(before.tokens)
            if seat != mover and seat in before.players_in
        }
        last = all(out for _, out in expected.values())
        asked = (outcome.gained, outcome.lost, outcome.eliminates)
        expected[mover] = tokens_after(rule, before.tokens[mover], *asked, last)
        stay_out = set(game.players_in) <= set(before.players_in)
        self._require(ELIMINATED, stay_out, "an eliminated player came back")
        for seat, (tokens, out) in expected.items():
            is_out = seat not in game.players_in
            self._require(TOKENS, is_out == out, f"seat {seat} should be {'out' if out else 'in'}")
            has = f"seat {seat} has {counted(game.tokens[seat], 'token')}, not {tokens}"
            self._require(TOKENS, game.tokens[seat] == tokens, has)

    def _check_ending(self, before: View, outcome: Outcome) -> None:
        game = self.game
        is_over = outcome.game_ends or len(game.players_in) == 1
        self._require(WINNER, game.over == is_over, "the game ended at the wrong move")
        is_dealt = outcome.round_ends and not is_over
        expected = (before.round + is_dealt, self.rules.total.start if is_dealt else outcome.total)
        self._require(KERNEL, (game.round, game.total) == expected, "the round or total is wrong")
        if is_dealt:
            now = game.view(None)
            is_fresh = (now.owed, now.played, now.direction) == (1, 0, 1)
            self._require(PASSING, is_fresh, "the new round carried something over")

    def _check_passing(self, before: View, move: Move, outcome: Outcome) -> None:
        now, mover = self.game.view(None), before.seat
        assert mover is not None
        direction = -before.direction if outcome.reversed else before.direction
        self._require(PASSING, now.direction == direction, "play goes the wrong way round")
        cards_left = len(before.hand) - (
            before.hand.count(move.card) * outcome.discards_copies or 1
        )
        can_go_on = mover in now.players_in and (cards_left or self.rules.draw == "after_card")
        if before.owed > 1 and can_go_on and not outcome.turn_ends and not outcome.bust:
            expected = (mover, before.owed - 1, before.played + 1)
        else:
            set_up = (before.skip, before.force, before.picked)
            skip, force, picked = (0, 0, None) if outcome.bust else set_up
            picked = move.target if outcome.picks_next else picked
            steps = skip + outcome.skipped + (picked not in now.players_in)
            seat = self._walk(mover if picked is None else picked, steps)
            expected = (seat, outcome.forced or force or 1, 0)
        wanted = f"seat {expected[0]} should owe {counted(expected[1], 'card')}"
        self._require(PASSING, (now.turn, now.owed, now.played) == expected, wanted)

    def _walk(self, seat: int, steps: int) -> int:
        """Goes round the table one seat at a time, counting only the players who are in."""
        game = self.game
        while steps:
            seat = (seat + game.direction) % game.players
            steps -= seat in game.players_in
        return seat

    def _with_hidden_cards_moved(self, seat: int | None) -> Game:
        position = self.game.position()
        others = [hand for other, hand in enumerate(position["hands"]) if other != seat]
        piles = [*others, position["stock"]]
        hidden = [card for pile in piles for card in pile]
        for pile in piles:
            pile[:] = [hidden.pop() for _ in pile]
        return Game.at(self.rules, position, seed="another")

    def _require(self, invariant: str, holds: bool, reason: str) -> None:
        self._record.tested.add(invariant)
        if not holds:
            raise self._record.note(Broken(invariant, reason, self.game))

    @contextmanager
    def _blaming(self, invariant: str) -> Iterator[None]:
        """A crash in the engine breaks the invariant that was being checked."""
        try:
            yield
        except Broken:
            raise
        except Exception as error:
            broken = Broken(invariant, f"the engine raised {error!r}", self.game)
            raise self._record.note(broken) from error
