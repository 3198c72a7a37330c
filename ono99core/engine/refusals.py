"""Why a move is illegal, as a sentence made from nothing but the refusal's code and params."""

from collections.abc import Mapping
from typing import Any

from ..common import quote
from .errors import IllegalMove
from .moves import Move
from .narrator import Narrator

_MOST_CHOICES_LISTED = 8


def refusal(code: str, /, **params: Any) -> IllegalMove:
    """The error to raise, with its English sentence. `params` must be JSON data."""
    return IllegalMove(code, word_refusal(code, params, Narrator()) or code, **params)


def word_refusal(code: str, params: Mapping[str, Any], words: Narrator) -> str | None:
    """None for a refusal that is not the engine's, such as a frontend's own."""
    return _of_the_sender(code, params, words) or _of_the_card(code, params, words)


def _of_the_sender(code: str, params: Mapping[str, Any], words: Narrator) -> str | None:
    match code, params:
        case "stale_move", {"move_number": now}:
            return words.say("That move is stale: the game is now at move {now}.", now=now)
        case "game_over", _:
            return words.say("The game is over.")
        case "not_a_player", _:
            return words.say("Only a player at the table may move.")
        case "garbled_move", {"given": given}:
            forms = words.say("CARD, CARD:CHOICE, CARD@SEAT, stuck or forfeit@SEAT")
            return words.say(
                "{given} is not a move; a move is text: {forms}.", given=given, forms=forms
            )
        case "not_your_seat", _:
            return words.say("You may forfeit only for yourself.")
        case "not_in", {"seat": seat}:
            return words.say("{name} cannot forfeit, not being in the game.", name=words.name(seat))
        case "not_your_turn", {"turn": turn}:
            return words.say("It is not your turn: {name} is to move.", name=words.inner_name(turn))
        case "no_outcome", _:
            return words.say("A forfeit has no outcome to preview.")
        case "not_stuck", _:
            return words.say("You are not stuck: you have a card to play.")
    return None


def _of_the_card(code: str, params: Mapping[str, Any], words: Narrator) -> str | None:
    if "card" not in params:
        return None
    card, choice = params["card"], params.get("choice")
    facts = {"card": quote(card), "move": quote(Move(card, choice))}
    match code, params:
        case "unknown_card", _:
            return words.say("This game has no card {card}.", **facts)
        case "card_not_held", _:
            return words.say("You do not hold {card}.", **facts)
        case "bad_choice", {"choices": []}:
            return words.say("{card} has no choices.", **facts)
        case "bad_choice" | "choice_needed", {"choices": choices}:
            shown = [str(each) for each in choices]
            if len(shown) > _MOST_CHOICES_LISTED:
                shown = [*shown[:3], "...", shown[-1]]
            facts |= {"choices": words.one_of(shown), "example": quote(Move(card, choices[0]))}
            return words.say("{card} needs a choice of {choices}, as in {example}.", **facts)
        case "not_playable", _:
            return words.say("The rules do not let you play {move} now.", **facts)
        case "would_bust", {"attempted_total": total, "limit": floor} if total < floor:
            facts |= {"total": total, "floor": floor}
            return words.say(
                "{move} would make {total}, and you may not go below {floor}.", **facts
            )
        case "would_bust", {"attempted_total": total, "limit": limit}:
            facts |= {"total": total, "limit": limit}
            return words.say(
                "{move} would make {total}, and you may not go above {limit}.", **facts
            )
        case "bad_target", {"targets": []}:
            return words.say("{card} does not name a player now.", **facts)
        case "bad_target" | "target_needed", {"targets": seats}:
            facts["seats"] = words.one_of([str(seat) for seat in seats])
            facts["example"] = quote(Move(card, choice, seats[0]))
            return words.say("{card} names a player: seat {seats}, as in {example}.", **facts)
    return None
