"""Watches one real game, and checks the invariants at every move.

What it expects of the table is in `expected`, worked out in other ways than the engine's own.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from ...common import counted, fold, quote
from ...engine import (
    NO_CARD,
    NOBODY,
    REFEREE,
    Dealt,
    Deck,
    Drew,
    Game,
    HandsSwapped,
    IllegalMove,
    Move,
    Situation,
    View,
    legal_plays,
    resolve,
    table_of,
    turned_up_total,
)
from ...rules import FORFEIT, STUCK, Ruleset
from ..facts import Facts, choices_of, observe
from ..standing import Standing, standing_in
from . import expected

CARDS = "cards-are-conserved"
TURN = "turn-has-a-move"
KERNEL = "moves-follow-the-cards"
ILLEGAL = "illegal-moves-change-nothing"
VIEWS = "views-leak-nothing"
SAVES = "saves-round-trip"

INVARIANTS = {
    expected.PASSING.name: "The turn goes to the right player, who owes the right number of cards.",
    expected.TOKENS.name: "Tokens change, and players go out, only as a move asked.",
    expected.TOKEN_RULE.name: "Every player's tokens keep within the 'tokens' settings.",
    expected.POINTS.name: "Points change only as a move asked.",
    expected.ELIMINATED.name: "Eliminated players stay out, and hold no cards or tokens.",
    expected.WINNER.name: "A game ends when it should, and the right players win.",
    expected.ROUNDS.name: "A round goes on or ends as it should, and the right player starts it.",
    expected.HANDS.name: "Hands are dealt, drawn to and swapped to their right sizes.",
    expected.TOTAL.name: "The total stays between its floor and its limit.",
    CARDS: "No card is ever lost or made.",
    TURN: "The turn is always with a player who is in and has a move.",
    KERNEL: "The legal moves, and what they do, are those that the cards' effects give.",
    ILLEGAL: "An illegal move is refused, and changes nothing.",
    VIEWS: "A player's view and events show nothing of the hidden cards.",
    SAVES: "A saved game loads as the same game.",
}
_NONSENSE = (STUCK, "", " ", "@", ":", "a:b:c", FORFEIT, f"{FORFEIT}@-1", f"{STUCK}@0", "\x00")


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


class Referee:
    """Each method raises `Broken` if the game does what it should not."""

    def __init__(self, game: Game, record: Record) -> None:
        self.rules, self.game, self._record = game.rules, game, record
        self._deck, self._counts = game.rules.derived(Deck), Counter(game.rules.deck)
        self._busts = [0] * game.players
        self._check_position()

    @classmethod
    def of_a_deal(cls, rules: Ruleset, players: int, seed: int, record: Record) -> "Referee":
        dealer = seed % players
        referee = cls(Game(rules, players, seed, dealer=dealer), record)
        now, nobody = standing_in(referee.game), (False,) * players
        seated = now._replace(
            round=0, over=False, direction=1, is_in=(True,) * players, has_won=nobody
        )
        seated = seated._replace(tokens=(rules.tokens.start,) * players, points=(0,) * players)
        starter = (dealer + 1) % players
        referee._compare(
            seated, expected.dealt(rules, seated, starter, referee._luck(seated).opening)
        )
        return referee

    def play(self, move: Move) -> Facts:
        view = self.game.view(self.game.turn)
        with self._blaming(KERNEL):
            self._check_moves(view)
        assert view.seat is not None
        with self._blaming(TURN):
            facts = observe(self.game, move, self._busts[view.seat])
        self._busts[view.seat] = facts["busts"]
        before, outcome = facts["before"], view.preview(move)
        self._check_position()
        laid = expected.Laid(
            card=NO_CARD if move.card == STUCK else self._deck.numbers[move.card],
            count=min(view.hand.count(move.card), len(view.hand) if outcome.discards_copies else 1),
            target=NOBODY if move.target is None else move.target,
            outcome=outcome,
        )
        self._compare(before, expected.after_move(self.rules, before, laid, self._luck(before)))
        return facts

    def forfeit(self, seat: int) -> None:
        before = standing_in(self.game)
        with self._blaming(expected.ELIMINATED.name):
            self.game.play(Move(FORFEIT, target=seat), seat=seat)
        self._check_position()
        self._compare(before, expected.after_forfeit(self.rules, before, seat, self._luck(before)))

    def meddle(self, random: Random) -> None:
        """Does something other than a legal move: a forfeit, a look round, or an illegal move."""
        game, kind = self.game, random.randrange(5)
        if kind == 0 and not game.over:
            self.forfeit(random.choice((game.turn or 0, random.choice(game.players_in))))
        elif kind == 1:
            self.check_view(random.choice((None, *range(game.players))))
        else:
            self.play_illegally(random)

    def play_illegally(self, random: Random) -> None:
        """Any card with any choice and target; if that is legal, it comes from the wrong seat."""
        game, mover, card = self.game, self.game.turn or 0, random.choice(self.rules.cards)
        choice = random.choice((None, random.choice((*choices_of(card), 1_000_001))))
        target = random.choice((None, random.randrange(9)))
        for move in (Move(card.name, choice, target), random.choice(_NONSENSE)):
            if move in game.legal_moves():
                self._refuse(move, (mover + 1) % game.players)
                self._refuse(move, None)
                self._refuse(move, mover, game.move_number + 1)
            else:
                self._refuse(move, mover)

    def _refuse(self, move: str, seat: int | None, move_number: int | None = None) -> None:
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
                elif isinstance(event, HandsSwapped) and seat not in (event.seat, event.target):
                    is_hidden = event.gave is None and event.took is None
                    self._require(VIEWS, is_hidden, f"seat {seat} was shown a swap")
            if not game.over:
                twin = self._with_hidden_cards_moved(seat).view(seat)
                same = vars(twin) | {"move_number": game.move_number} == vars(game.view(seat))
                self._require(VIEWS, same, f"the view of seat {seat} depends on hidden cards")

    def check_save(self) -> None:
        game = self.game
        with self._blaming(SAVES):
            loaded = Game.from_json(game.to_json())
            same = loaded.rules == game.rules and loaded.position() == game.position()
            same = same and loaded.events(seat=REFEREE) == game.events(seat=REFEREE)
            self._require(SAVES, same, "the loaded game differs from the saved one")

    def _check_position(self) -> None:
        game = self.game
        cards = Counter(sum(game.hands, game.stock + game.discards))
        self._require(CARDS, cards == self._counts, "the cards on the table are not the deck")
        if game.turn is None:
            self._require(TURN, not game.legal_moves(), "the game is over, but has moves")
        else:
            can_move = bool(game.hands[game.turn] and game.legal_moves()) and game.owed >= 1
            self._require(TURN, can_move, f"the turn is with seat {game.turn}, who cannot move")

    def _check_moves(self, view: View) -> None:
        present = [seat for seat in view.players_in if seat not in view.sitting_out]
        situation = Situation(
            total=view.total,
            players_in=len(view.players_in),
            owed=view.owed,
            played=view.played,
            copies=0,
            held=len(view.hand),
            players_present=len(present),
            players_active=sum(view.hand_sizes[seat] > 0 for seat in present),
            cards_laid=view.cards_laid,
            stock_size=view.stock_size,
            last_card=fold(view.last_card or ""),
        )
        others = [seat for seat in present if seat != view.seat]
        wanted = {
            Move(name, choice, target): outcome
            for name, copies in Counter(view.hand).items()
            for choice, outcome in legal_plays(
                self.rules, self._deck.cards[name], situation._replace(copies=copies)
            )
            for target in (others if outcome.names_player else [None])
        } or {Move(STUCK): resolve(self.rules, None, None, situation)}
        listed = dict(zip(view.legal_moves, view.outcomes, strict=True))
        self._require(KERNEL, listed == wanted, "the legal moves are not those of the hand")
        total = self.rules.total
        for move, outcome in listed.items():
            is_safe = move != STUCK and total.lowest <= outcome.attempted_total <= total.highest
            self._require(KERNEL, outcome.bust != is_safe, f"{quote(move.card)} busts wrongly")

    def _luck(self, before: Standing) -> expected.Luck:
        """If a round has just been dealt: what the cards turned up should make, and who starts."""
        game, total = self.game, self.rules.total.start
        players = len(game.players_in)
        stock = len(game.stock) + len(game.discards)
        for name in game.discards if game.round > before.round else ():
            stock -= 1
            situation = Situation.at_the_deal(total=total, players=players, stock_size=stock)
            total = turned_up_total(self.rules, self._deck.cards[name], situation)
        return expected.Luck(total, table_of(game).starter)

    def _compare(self, before: Standing, wanted: Standing) -> None:
        now = standing_in(self.game)
        for check in expected.CHECKS:
            is_sound = check.sound is None or check.sound(self.rules, before, now)
            self._require(check.name, is_sound, "the last move left a position that breaks this")
            for field in check.fields if now != wanted else ():
                is_, should_be = getattr(now, field), getattr(wanted, field)
                self._require(check.name, is_ == should_be, f"'{field}' is {is_}, not {should_be}")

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
