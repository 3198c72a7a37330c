"""The table: the one statement of the rules of play.

`Game` and bulk play run this source compiled, the prover runs it on symbols, and the witness search
on cards that are not named yet. So it knows a pile only by its size and by the few things that a
pile does, leaves every choice of card to the dealer, and loops over no number that a card gives.
It checks nothing: whoever calls it has made sure of the move.
"""

from typing import Any

from ..rules import MOST_CARDS_LAID, MOST_HELD, Situation
from . import events
from .cache import situation_of
from .containers import Dealer, Pile
from .deck import NO_CARD, NOBODY
from .inputs import Amounts, Play, Settings
from .records import SeatState, TableState


class Seat(SeatState):
    """One player. `left` is the next seat clockwise, and `right` the one before, in or out.

    Those who are out or sit out hold no cards, so a seat is active just if its hand is not empty.
    In a game without teams, each seat is a team of its own.
    """

    left: "Seat"
    right: "Seat"

    def __init__(self, number: int, team: int, hand: Pile) -> None:
        self.number, self.team, self.hand = number, team, hand
        self.tokens = self.points = 0
        self.is_in, self.sitting_out = True, False

    def is_present(self) -> bool:
        return self.is_in and not self.sitting_out

    def next_in(self, direction: int) -> "Seat":
        seat = self.left if direction > 0 else self.right
        while not seat.is_in:
            seat = seat.left if direction > 0 else seat.right
        return seat

    def next_active(self, direction: int) -> "Seat":
        """This seat itself if no other is active."""
        seat = self.left if direction > 0 else self.right
        while seat.hand.size == 0 and seat is not self:
            seat = seat.left if direction > 0 else seat.right
        return seat


class Table(TableState):
    """The cards, the players and the turn.

    `log` holds the events as (earlier log, class, move number, *facts), which copies can share.
    It is None if nobody wants them, and () before the first. The caller counts `move_number`.
    """

    mover: Seat

    def __init__(self, settings: Settings, dealer: Dealer, players: int) -> None:
        self.settings, self.dealer = settings, dealer
        room = self.settings.deck.size
        self.stock, self.discards = self.dealer.new_pile(room), self.dealer.new_pile(room)
        teams = self.settings.teams or players
        self.seats = [Seat(n, n % teams, self.dealer.new_pile(room)) for n in range(players)]
        self._link_seats()
        self.log: tuple[Any, ...] | None = None
        self.move_number = self.round = self.events_logged = self.cards_laid = 0
        self.over = False
        # Whom `who` reaches in the move that is being made.
        self._previous = self._next = self._chosen = NOBODY

    def _link_seats(self) -> None:
        right = self.seats[len(self.seats) - 1]
        for seat in self.seats:
            seat.right, right.left = right, seat
            right = seat

    def start(self, starter: int) -> None:
        """Begins a new game, with its first deal."""
        for seat in self.seats:
            seat.tokens, seat.points, seat.is_in = self.settings.start_tokens, 0, True
        self.players_in, self.move_number, self.round, self.over = len(self.seats), 0, 0, False
        self.direction = 1
        self._deal(self.seats[starter])

    def play(self, play: Play, target: int) -> None:
        """Makes the mover's move. `target` is the seat that it names, or `NOBODY`."""
        mover = self.mover
        self._lay_card(mover, play, target)  # Steps 1 and 2
        if play.settles:
            self._settle(mover, play)  # Step 3
        if play.game_ends or self._is_won():
            self._end_game()  # Step 4
        elif play.round_ends or self.players_present < 2:
            self._end_round(mover)  # Step 5
        else:
            self._pay_and_draw(mover, play)  # Step 6
            self._pass_turn(mover, play.reaches_players)  # Step 7

    def forfeit(self, number: int) -> None:
        seat = self.seats[number]
        self.record(events.Forfeited, (number,))
        self._settle_tokens(seat, 0, 0, True)
        self.count_active()
        if self._is_won():
            self._end_game()
        elif self.players_present < 2 or self.players_active == 0:
            self._end_round(self.mover)
        elif seat is self.mover:
            self._start_turn(seat.next_active(self.direction), 1)

    def situation(self, copies: int) -> Situation:
        """What a card can know, if the mover holds that many of it."""
        return situation_of(self.settings.rules, self, copies)

    def may_name(self, seat: Seat) -> bool:
        """Whether a move that names a player may name this one."""
        return seat is not self.mover and seat.is_present()

    def is_winner(self, seat: Seat) -> bool:
        """Whether the seat's team is in, and no other team that is has better points."""
        sign = -1 if self.settings.fewest_points_win else 1
        merit, is_in = sign * self.team_points(seat), seat.is_in
        for other in self.seats:
            if other.is_in and sign * self.team_points(other) > merit:
                return False
            if self.settings.teams and other.is_in and other.team == seat.team:
                is_in = True
        return is_in

    def team_points(self, seat: Seat) -> int:
        """Those of members who are out count too."""
        points = seat.points
        if self.settings.teams:
            for other in self.seats:
                if other is not seat and other.team == seat.team:
                    points += other.points
        return points

    def count_active(self) -> None:
        self.players_active = 0
        for seat in self.seats:
            self.players_active += seat.hand.size > 0

    def record(self, event: type[events.Event], facts: tuple[Any, ...]) -> None:
        if self.log is not None:
            self.log = (self.log, event, self.move_number, *facts)
            self.events_logged += 1

    def names_of(self, pile: Pile) -> tuple[str, ...]:
        """The pile's cards, from the bottom up."""
        return pile.named(self.settings.names)

    def copy(self) -> "Table":
        twin = type(self)(self.settings, self.dealer.copy(), len(self.seats))
        twin.set_from(self)
        return twin

    def set_from(self, other: "Table") -> None:
        """Makes this table a copy of another of the same size, but for its dealer."""
        for seat in self.seats:
            source = other.seats[seat.number]
            seat.hand.fill_from(source.hand)
            seat.copy_state(source)
        self.stock.fill_from(other.stock)
        self.discards.fill_from(other.discards)
        self.copy_state(other)
        self.mover, self.move_number = self.seats[other.mover.number], other.move_number
        self.log, self.events_logged = other.log, other.events_logged

    # The steps of a move

    def _lay_card(self, mover: Seat, play: Play, target: int) -> None:
        """Steps 1 and 2: lays the card, and sets the total and the turn as the kernel asked."""
        before = self.total if play.is_relative else 0
        self.total = play.total
        self.total += before
        self.direction *= play.turns
        if play.reaches_players:
            self._find_whom_it_reaches(mover, target)
        if play.card != NO_CARD:
            mover.hand.lay(play.card, self.discards)
            self.previous, self.last_card = mover.number, play.card
            if self.cards_laid < MOST_CARDS_LAID:
                self.cards_laid += 1
        if play.resets_cards_laid:
            self.cards_laid = 0
        if play.discards_copies:
            self._discard_copies(mover, play.card)
        self._choose_who_is_next(mover, play, target)

    def _discard_copies(self, mover: Seat, card: int) -> None:
        copies = mover.hand.lay_copies(card, self.discards)
        if self.log is not None and copies:
            self.record(events.CopiesDiscarded, (mover.number, self.settings.names[card], copies))

    def _choose_who_is_next(self, mover: Seat, play: Play, target: int) -> None:
        """A bust cancels what the turn's earlier cards had in store for the next player."""
        if play.bust:
            self.skip, self.force, self.picked = 0, 0, NOBODY
        self.skip += play.skipped
        self.force = play.forced or self.force
        if play.goes_again:
            self.picked = mover.number
        elif play.picks_next:
            self.picked = target

    def _settle(self, mover: Seat, play: Play) -> None:
        """Step 3: changes points, takes and gives tokens, eliminates, and sits the mover out."""
        if play.scores:
            seat = mover
            for _ in range(len(self.seats)):
                self._score(seat, self._due(play.scored, seat))
                seat = seat.left
        seat = mover.left
        while seat is not mover:
            if seat.is_in:
                gained, lost = self._due(play.gained, seat), self._due(play.lost, seat)
                self._settle_tokens(seat, gained, lost, play.wins)
            seat = seat.left
        gained, lost = self._due(play.gained, mover), self._due(play.lost, mover)
        self._settle_tokens(mover, gained, lost, play.eliminates)
        if play.sits_out and mover.is_in:
            self._leave_round(mover, events.SatOut)
            mover.sitting_out = True

    def _is_won(self) -> bool:
        if self.settings.goal:
            for seat in self.seats:
                if seat.is_in and self.team_points(seat) >= self.settings.goal:
                    return True
        return self._is_one_team_in() if self.settings.teams else self.players_in == 1

    def _is_one_team_in(self) -> bool:
        team = self.mover.next_in(1).team
        for seat in self.seats:  # noqa: SIM110 (Cython cannot inline a generator.)
            if seat.is_in and seat.team != team:
                return False
        return True

    def _end_game(self) -> None:
        """Step 4: it is nobody's turn any more."""
        self.over = True
        self.owed = self.played = self.skip = self.force = 0
        self.picked = NOBODY
        if self.log is not None:
            winners = [seat.number for seat in self.seats if self.is_winner(seat)]
            self.record(events.GameOver, (tuple(winners),))

    def _end_round(self, mover: Seat) -> None:
        """Step 5: deals the next round, unless this was the last."""
        if self.settings.last_round and self.round >= self.settings.last_round:
            self._end_game()
        else:
            self._deal(self._next_starter(mover))

    def _next_starter(self, mover: Seat) -> Seat:
        if self.settings.starter_is_random:
            seats_in = [seat.number for seat in self.seats if seat.is_in]
            first = self.seats[self.dealer.pick_starter(seats_in)]
        elif self.settings.starter_rotates:
            first = self.seats[self.starter]
            first = first.left
        else:
            first = mover if self.settings.loser_starts else mover.left
        return first if first.is_in else first.next_in(1)

    def _pay_and_draw(self, mover: Seat, play: Play) -> None:
        """Step 6: the mover owes one card fewer, and hands are refilled, swapped and added to."""
        self.played += 1
        self.owed = 0 if play.turn_ends else self.owed - 1
        if self.settings.draws_after_card:
            self._draw(mover, self.settings.refill_size - mover.hand.size)
        if play.swaps_hands:
            self._swap_hands(mover, self.seats[self._chosen])
        if play.draws:
            seat = mover
            for _ in range(len(self.seats)):
                if play.refills:
                    self._draw(seat, self.settings.refill_size - seat.hand.size)
                self._draw(seat, min(self._due(play.drawn, seat), MOST_HELD - seat.hand.size))
                seat = seat.left

    def _pass_turn(self, mover: Seat, may_change_hands: bool) -> None:
        """Step 7: the turn goes on, or passes, or finds nobody with a card."""
        turn_ends = self.owed == 0 or mover.hand.size == 0
        if turn_ends and self.settings.draws_after_turn:
            self._draw(mover, self.settings.refill_size - mover.hand.size)
        if may_change_hands or mover.hand.size == 0:
            self.count_active()
        if not turn_ends:
            self.held, self.stock_size = mover.hand.size, self.stock.size
        elif self.players_active == 0:
            self._end_round(mover)
        else:
            seat = mover if self.picked == NOBODY else self.seats[self.picked]
            if self.picked == NOBODY or seat.hand.size == 0:
                seat = seat.next_active(self.direction)
            skip = self.skip % self.players_active if self.skip else 0
            while skip > 0:
                seat, skip = seat.next_active(self.direction), skip - 1
            self._start_turn(seat, self.force or 1)

    def _start_turn(self, seat: Seat, owed: int) -> None:
        self.mover, self.owed = seat, owed
        self.held, self.stock_size = seat.hand.size, self.stock.size
        self.played = self.skip = self.force = 0
        self.picked = NOBODY
        if self.log is not None:
            self.record(events.TurnStarted, (seat.number, owed))

    # Points and tokens

    def _find_whom_it_reaches(self, mover: Seat, target: int) -> None:
        following = mover.next_active(self.direction)
        self._next = NOBODY if following is mover else following.number
        self._previous, self._chosen = self.previous, target

    def _due(self, amounts: Amounts, seat: Seat) -> int:
        """What the move asks for this player, by every `who` that reaches them."""
        if not seat.is_present():
            return 0
        due = amounts.mover if seat is self.mover else amounts.others
        if amounts.previous and seat.number == self._previous:
            due += amounts.previous
        if amounts.next and seat.number == self._next:
            due += amounts.next
        if amounts.chosen and seat.number == self._chosen:
            due += amounts.chosen
        return due

    def _score(self, seat: Seat, points: int) -> None:
        seat.points += points
        if self.log is not None and points:
            self.record(events.PointsChanged, (seat.number, points, seat.points))

    def _settle_tokens(self, seat: Seat, gained: int, lost: int, eliminate: bool) -> None:
        """The player gains, then loses, and may be out. The last one in loses nothing."""
        tokens, is_out = seat.tokens + gained, False
        if self.settings.has_most_tokens:
            tokens = min(tokens, self.settings.most_tokens)
        if self.players_in > 1:
            is_out = eliminate or (lost > 0 and tokens - lost < self.settings.fewest_tokens_to_stay)
            tokens = 0 if is_out else tokens - lost
        if self.log is not None and tokens != seat.tokens:
            self.record(events.TokensChanged, (seat.number, tokens - seat.tokens, tokens))
        seat.tokens = tokens
        if is_out:
            self._leave_round(seat, events.Eliminated)
            seat.is_in = seat.sitting_out = False
            self.players_in -= 1

    # Cards

    def _leave_round(self, seat: Seat, event: type[events.Event]) -> None:
        if self.log is not None:
            self.record(event, (seat.number, self.names_of(seat.hand)))
        seat.hand.put_under(self.discards)
        if not seat.sitting_out:
            self.players_present -= 1

    def _swap_hands(self, mover: Seat, other: Seat) -> None:
        if mover.hand.size > 0 and other.hand.size > 0:
            if self.log is not None:
                hands = self.names_of(mover.hand), self.names_of(other.hand)
                self.record(events.HandsSwapped, (mover.number, other.number, *hands))
            mover.hand, other.hand = other.hand, mover.hand

    def _draw(self, seat: Seat, count: int) -> None:
        """Draws as many of `count` cards as there are. After one reshuffle, none is left."""
        if count > 0 and seat.is_in and not seat.sitting_out:
            if count > self.stock.size:
                count -= self.stock.size
                self._take(seat, self.stock.size)
                left_out = 0 if self.settings.reshuffles_all else 1
                if self.settings.reshuffles and self.discards.size > left_out:
                    self._reshuffle()
                count = min(count, self.stock.size)
            self._take(seat, count)

    def _take(self, seat: Seat, count: int) -> None:
        if self.log is not None:
            for place in range(self.stock.size - 1, self.stock.size - 1 - count, -1):
                card = self.settings.names[self.stock.cards[place]]
                self.record(events.Drew, (seat.number, card))
        self.dealer.give(self.stock, seat.hand, count, 1)

    def _reshuffle(self) -> None:
        if self.settings.reshuffles_all:
            self.stock.take_all(self.discards)
        else:
            self.stock.take_all_but_top(self.discards)
        self.dealer.shuffle(self.stock)
        if self.log is not None:
            self.record(events.Reshuffled, (self.stock.size,))

    def _deal(self, starter: Seat) -> None:
        """Starts a round."""
        settings = self.settings
        self.round += 1
        self.starter, self.dealt_by = starter.number, starter.next_in(-1).number
        self.total = settings.start_total
        if not settings.keeps_direction:
            self.direction = 1
        self.players_present = self.players_active = self.players_in
        self.previous, self.last_card, self.cards_laid = NOBODY, NO_CARD, 0
        if self.log is not None:
            self.record(events.RoundStarted, (self.round, self.dealt_by, self.starter, self.total))
        self.discards.clear()
        self.stock.fill_from(settings.deck)
        self.dealer.shuffle(self.stock)
        seat, size, waiting = starter, settings.hand_sizes.at[self.players_in], self.players_in
        for _ in range(len(self.seats)):
            seat.sitting_out = False
            seat.hand.clear()
            if seat.is_in:
                # Cards go round one at a time, so a hand is every nth card of those still there.
                self.dealer.give(self.stock, seat.hand, size, waiting)
                waiting -= 1
                if self.log is not None:
                    self.record(events.Dealt, (seat.number, self.names_of(seat.hand)))
            seat = seat.left
        if settings.turn_up:
            self._turn_up()
        self._start_turn(starter, 1)

    def _turn_up(self) -> None:
        self.owed, self.played, self.held = 1, 0, 1
        for _ in range(min(self.settings.turn_up, self.stock.size)):
            card = self.dealer.turn_up(self.stock, self.discards)
            self.stock_size = self.stock.size
            self.total = self.settings.turned_up_total(self, card)
            if self.log is not None:
                self.record(events.TurnedUp, (self.settings.names[card], self.total))
