"""Asks a person for a move. A slip asks again."""

from collections.abc import Sequence

from ...common import listed, loosely, printable
from ...engine import IllegalMove, Move, Outcome, View
from ...rules import FORFEIT, STUCK, explain_card, rulebook
from .hand import Offer, offers, spanned
from .screens import PlainScreen

_HELP = (
    "Type a card's key or its name, then Enter. Or type 'rules' for the rulebook, "
    "'forfeit' to give up, or 'quit' to save and leave."
)


class Quit(Exception):
    """The player wants to leave."""


def ask_move(screen: PlainScreen, view: View, names: Sequence[str]) -> str:
    hand = offers(view)
    screen.show_table(view, hand)
    is_stuck = view.legal_moves == (STUCK,)
    keys = hand[0].key if len(hand) == 1 else f"{hand[0].key}-{hand[-1].key}"
    prompt = "You are stuck: press Enter." if is_stuck else f"Card ({keys} or name; ? for help):"
    while True:
        answer = screen.ask(prompt) or (STUCK if is_stuck else "?")
        try:
            if move := _interpret(screen, view, names, hand, answer):
                return move
        except IllegalMove as error:
            screen.say(printable(str(error)), important=True)


def _interpret(
    screen: PlainScreen, view: View, names: Sequence[str], hand: list[Offer], answer: str
) -> str | None:
    typed = loosely(answer)
    head = typed.replace("@", ":").partition(":")[0]
    if offer := next((each for each in hand if each.key == head), None):
        return _complete(screen, view, names, offer.card + typed[len(head) :])
    # A card in the hand outranks a command of the same name.
    match None if typed in map(loosely, view.hand) else typed:
        case "q" | "quit" | "exit" if all(loosely(c.name) != typed for c in view.rules.cards):
            raise Quit
        case "?" | "help":
            for card in dict.fromkeys(view.hand):
                screen.say(f"{card}: {explain_card(view.rules, card)}")
            screen.say(_HELP)
        case "rules":
            screen.say(rulebook(view.rules))
            screen.show_table(view, hand)
        case word if word == FORFEIT:
            if loosely(screen.ask("Give up this game? (yes or no)")) in ("y", "yes"):
                return Move(FORFEIT, target=view.seat)
        case _:
            return _complete(screen, view, names, answer)
    return None


def _complete(screen: PlainScreen, view: View, names: Sequence[str], move: str) -> str | None:
    """Asks for the choice and the target that the move lacks. An empty answer goes back."""
    try:
        view.preview(move)
    except IllegalMove as error:
        if error.code == "choice_needed":
            lacking, question = ":", f"As what? ({spanned(error.params['choices'])})"
        elif error.code == "target_needed":
            seats = [f"{seat} for {names[seat]}" for seat in error.params["targets"]]
            outcome = view.preview(f"{move}@{error.params['targets'][0]}")
            lacking, question = "@", f"{_ask_who(outcome)} ({listed(seats, 'or')})"
        else:
            raise
    else:
        return move
    while answer := screen.ask(question):
        seats_by_name = {loosely(name): str(seat) for seat, name in enumerate(names)}
        part = seats_by_name.get(loosely(answer), answer) if lacking == "@" else answer
        head, at, target = move.partition("@")
        try:
            return _complete(screen, view, names, f"{head}{lacking}{part}{at}{target}")
        except IllegalMove as error:
            screen.say(f"{printable(str(error))} Press Enter for another card.", important=True)
    return None


def _ask_who(outcome: Outcome) -> str:
    if outcome.swaps_hands:
        return "Swap hands with whom?"
    return "Who goes next?" if outcome.picks_next and not outcome.goes_again else "Which player?"
