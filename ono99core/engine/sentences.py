"""Events as sentences. A player's verb is in the past tense, so that "You" fits as a name."""

from ..common.languages import ENGLISH, Language
from ..rules import STUCK, Touch, fields_beyond
from . import events
from .errors import IllegalMove
from .kernel import Outcome
from .narrator import Names, Narrator, outcome_phrases
from .refusals import word_refusal

# A move may ask for more than comes of it. So its own sentence tells only of the turns to come,
# and the events that follow it tell the rest as it happened.
_LEFT_UNTOLD = fields_beyond(Touch.TURN_ORDER | Touch.CARDS_OWED)


def describe(
    event: events.Event | Outcome | IllegalMove,
    names: Names | None = None,
    *,
    language: Language = None,
) -> str:
    """An event, what a move would do, or the refusal of a move, as a sentence.

    `names` gives a name for each seat; the default is "Seat 0". `language` is the code of a shipped
    catalogue, or a gettext catalogue; the default is English.
    """
    words = _EventNarrator(language, names)
    if isinstance(event, IllegalMove):
        return word_refusal(event.code, event.params, words) or str(event)
    return words.outcome(event) if isinstance(event, Outcome) else words.event(event)


def is_free_pass(event: events.Played) -> bool:
    """Whether its player was stuck, in a game where nothing comes of that but the next turn."""
    is_stuck_in_place = event.card == STUCK and event.total == event.total_before
    return is_stuck_in_place and not outcome_phrases(event.outcome, ENGLISH, None)


class _EventNarrator(Narrator):
    def event(self, event: events.Event) -> str:
        match event:
            case events.RoundStarted(round=number, dealer=dealer, total=total):
                return self.say(
                    "Round {round}: {name} dealt, and the total is {total}.",
                    round=number,
                    name=self.name(dealer),
                    total=total,
                )
            case events.Dealt(seat=seat, cards=cards) if cards:
                return self.say(
                    "{name} got {cards}.", name=self.name(seat), cards=self.all_of(cards)
                )
            case events.Dealt(seat=seat, count=count):
                name = self.name(seat)
                return self.count(
                    "{name} got {count} card.", "{name} got {count} cards.", count, name=name
                )
            case events.TurnStarted(seat=seat, owed=1):
                return self.say("{name} to play.", name=self.name(seat))
            case events.TurnStarted(seat=seat, owed=owed):
                name = self.name(seat)
                return self.count(
                    "{name} to play {count} card.", "{name} to play {count} cards.", owed, name=name
                )
            case events.Played():
                return self._move(event)
            case events.CopiesDiscarded(seat=seat, card=card, count=count):
                return self.count(
                    "{name} discarded {count} more copy of {card}.",
                    "{name} discarded {count} more copies of {card}.",
                    count,
                    name=self.name(seat),
                    card=card,
                )
            case events.TokensChanged():
                return self._tokens(event)
            case events.Forfeited(seat=seat):
                return self.say("{name} forfeited.", name=self.name(seat))
            case events.Eliminated(seat=seat, cause=cause):
                return self._going_out(self.name(seat), cause)
            case events.SatOut(seat=seat):
                return self.say("{name} sat out the rest of the round.", name=self.name(seat))
            case events.PointsChanged():
                return self._points(event)
            case events.HandsSwapped():
                return self._swap(event)
            case events.TurnedUp(card=card, total=total):
                return self.say(
                    "{card} was turned up: the total is {total}.", card=card, total=total
                )
            case events.Reshuffled(count=count):
                return self.count(
                    "The discards were shuffled into a new stock of {count} card.",
                    "The discards were shuffled into a new stock of {count} cards.",
                    count,
                )
            case events.Drew(seat=seat, card=None):
                return self.say("{name} drew a card.", name=self.name(seat))
            case events.Drew(seat=seat, card=card):
                return self.say("{name} drew {card}.", name=self.name(seat), card=card)
            case events.GameOver(winners=winners):
                names = self.all_of([self.name(seat) for seat in winners])
                return self.count(
                    "{names} won the game.", "{names} won the game.", len(winners), names=names
                )
        raise TypeError(f"not an event: {event!r}")

    def outcome(self, outcome: Outcome) -> str:
        made = outcome.attempted_total
        if outcome.bust:
            clauses = [self.say("That move is a bust, at {total}", total=made)]
        else:
            clauses = [self.say("That move makes {total}", total=made)]
        if phrases := outcome_phrases(outcome, self, None):
            # Translators: {does} lists phrases such as "reverses play" and "costs 1 token".
            clauses.append(self.say("it {does}", does=self.all_of(phrases)))
        if outcome.total != made and not (outcome.round_ends or outcome.game_ends or outcome.wins):
            clauses.append(self.say("the total is then {total}", total=outcome.total))
        return self.say("{clauses}.", clauses=self.say("; ").join(clauses))

    def _going_out(self, name: str, cause: events.Cause | None) -> str:
        match cause:
            case "last_token":
                return self.say("{name} ran out of tokens, and went out of the game.", name=name)
            case "no_token":
                return self.say(
                    "{name} had no token left to pay with, and went out of the game.", name=name
                )
            case "bust":
                return self.say("{name} went out of the game for that bust.", name=name)
            case "move":
                return self.say("{name} went out of the game for that move.", name=name)
            case "win":
                return self.say("{name} went out of the game, as that move won it.", name=name)
        return self.say("{name} went out of the game.", name=name)

    def _swap(self, event: events.HandsSwapped) -> str:
        players = {"name": self.name(event.seat), "other": self.inner_name(event.target)}
        if event.gave is None or event.took is None:
            return self.say("{name} swapped hands with {other}.", **players)
        return self.say(
            "{name} swapped hands with {other}, giving {gave}, and taking {took}.",
            gave=self.all_of(event.gave),
            took=self.all_of(event.took),
            **players,
        )

    def _points(self, event: events.PointsChanged) -> str:
        facts = {"name": self.name(event.seat), "points": event.points}
        if event.change > 0:
            return self.count(
                "{name} went up {count} point, to {points}.",
                "{name} went up {count} points, to {points}.",
                event.change,
                **facts,
            )
        return self.count(
            "{name} went down {count} point, to {points}.",
            "{name} went down {count} points, to {points}.",
            -event.change,
            **facts,
        )

    def _tokens(self, event: events.TokensChanged) -> str:
        facts = {"name": self.name(event.seat), "tokens": event.tokens}
        if event.change > 0:
            return self.count(
                "{name} gained {count} token, leaving {tokens}.",
                "{name} gained {count} tokens, leaving {tokens}.",
                event.change,
                **facts,
            )
        if event.tokens:
            return self.count(
                "{name} lost {count} token, leaving {tokens}.",
                "{name} lost {count} tokens, leaving {tokens}.",
                -event.change,
                **facts,
            )
        return self.count(
            "{name} lost {count} token, leaving none.",
            "{name} lost {count} tokens, leaving none.",
            -event.change,
            **facts,
        )

    def _move(self, event: events.Played) -> str:
        """What was played and the total that it made; what came of that; then any new total."""
        outcome, clauses = event.outcome, [self._laying(event)]
        chosen = None if event.target is None else self.inner_name(event.target)
        if phrases := outcome_phrases(outcome, self, chosen, _LEFT_UNTOLD):
            # Translators: {does} lists phrases such as "reverses play" and "skips 1 player".
            clauses.append(self.say("that {does}", does=self.all_of(phrases)))
        is_moved = event.total != (event.total_before if event.bust else outcome.attempted_total)
        if is_moved and event.total == 0:
            clauses.append(self.say("the total starts again at 0"))
        elif is_moved:
            clauses.append(self.say("the total is then {total}", total=event.total))
        # Translators: the clauses of a move's sentence, and what stands between them.
        return self.say("{clauses}.", clauses=self.say("; ").join(clauses))

    def _laying(self, event: events.Played) -> str:
        name, card, made = self.name(event.seat), event.card, event.outcome.attempted_total
        if is_free_pass(event):
            return self.say("{name} had no card to play, and passed", name=name)
        if card == STUCK:
            return self.say(
                "{name} had no card to play at {total}: bust", name=name, total=event.total_before
            )
        if event.choice is not None:
            card = self.say("{card} as {choice}", card=card, choice=event.choice)
        facts = {"name": name, "card": card, "total": made}
        if event.bust:
            return self.say("{name} played {card}, making {total}: bust", **facts)
        if made != event.total:
            return self.say("{name} played {card}, making {total}", **facts)
        if made == event.total_before:
            return self.say("{name} played {card}: the total stays at {total}", **facts)
        return self.say("{name} played {card}: the total is {total}", **facts)
