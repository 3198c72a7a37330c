"""Asks a person for a move. A slip asks again."""

from collections.abc import Iterator, Sequence
from itertools import count, product

from ...common import listed, loosely, printable, read_integer
from ...engine import IllegalMove, Move, View
from ...rules import FORFEIT, STUCK, explain_card, rulebook
from ..hand import is_stuck, label_hand
from .screens import MOST_LISTED, PlainScreen

# No digits, since cards are named by them; no "q", which quits.
_LETTERS = "abcdefghijklmnoprstuvwxyz"
_HELP = (
    "Type a card's key or its name, then Enter. Or type 'rules' for the rulebook, "
    "'forfeit' to give up, or 'quit' to save and leave."
)


class Quit(Exception):
    """The player wants to leave."""


class Prompt:
    """One move of one person. `said` is the total that they gave for it, if they practise."""

    def __init__(
        self, screen: PlainScreen, view: View, names: Sequence[str], says_total: bool
    ) -> None:
        self._screen, self._view, self._names, self._says_total = screen, view, names, says_total
        cards = label_hand(view, names, hides_totals=says_total)
        self._hand = dict(zip(_keys(view), cards, strict=False))
        self._options = {(card.name, each.choice): each for card in cards for each in card.options}
        self.said: int | None = None

    def ask(self) -> str:
        self._screen.show_table(self._view, self._hand)
        stuck, (first, *others) = is_stuck(self._view), self._hand
        keys = f"{first}-{others[-1]}" if others else first
        prompt = "You are stuck: press Enter." if stuck else f"Card ({keys} or name; ? for help):"
        while True:
            self.said = None
            answer = self._screen.ask(prompt) or (STUCK if stuck else "?")
            try:
                if move := self._interpret(answer):
                    return move
            except IllegalMove as error:
                self._screen.say(printable(str(error)), important=True)

    def _interpret(self, answer: str) -> str | None:
        screen, view, typed = self._screen, self._view, loosely(answer)
        head = typed.replace("@", ":").partition(":")[0]
        if head in self._hand:
            return self._complete(self._hand[head].name + typed[len(head) :])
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
                screen.show_table(view, self._hand)
            case word if word == FORFEIT:
                if loosely(screen.ask("Give up this game? (yes or no)")) in ("y", "yes"):
                    return Move(FORFEIT, target=view.seat)
            case _:
                return self._complete(answer)
        return None

    def _complete(self, move: str) -> str | None:
        """Asks for the choice, the total and the seat that are lacking. An empty answer goes back.

        The total comes before the seat, since a card that busts names nobody.
        """
        try:
            self._view.preview(move)
        except IllegalMove as error:
            facts = error.params
            if error.code == "choice_needed":
                return self._ask_part(move, ":", f"As what? ({_spanned(facts['choices'])})")
            if error.code != "target_needed":
                raise
            option = self._options[facts["card"], facts.get("choice")]
            if not self._has_total():
                return None
            if option.question is None:
                return option.move
            seats = [f"{seat} for {self._names[seat]}" for seat in facts["targets"]]
            return self._ask_part(move, "@", f"{option.question} ({listed(seats, 'or')})")
        return move if self._has_total() else None

    def _ask_part(self, move: str, sign: str, question: str) -> str | None:
        seats = {loosely(name): str(seat) for seat, name in enumerate(self._names)}
        head, at, target = move.partition("@")
        while answer := self._screen.ask(question):
            part = seats.get(loosely(answer), answer) if sign == "@" else answer
            try:
                return self._complete(f"{head}{sign}{part}{at}{target}")
            except IllegalMove as error:
                message = f"{printable(str(error))} Press Enter for another card."
                self._screen.say(message, important=True)
        return None

    def _has_total(self) -> bool:
        """Asks for it, if that is still to do. False if the player goes back."""
        while self._says_total and self.said is None and not is_stuck(self._view):
            if not (
                answer := self._screen.ask(f"The total was {self._view.total}. What is it now?")
            ):
                return False
            if loosely(answer) in ("q", "quit", "exit"):
                raise Quit
            self.said = read_integer(loosely(answer).removesuffix("."))
            if self.said is None:
                self._screen.say("Type a whole number, or press Enter for another card.")
        return True


def _keys(view: View) -> Iterator[str]:
    """Letters that name no card of the game, so that a key is never taken for a name."""
    names = {loosely(card.name) for card in view.rules.cards}
    for length in count(1):
        for letters in product(_LETTERS, repeat=length):
            if "".join(letters) not in names:
                yield "".join(letters)


def _spanned(values: Sequence[object]) -> str:
    """The values in words; a long run of integers as its ends."""
    first, shown = values[0], [str(value) for value in values]
    is_run = isinstance(first, int) and list(values) == list(range(first, first + len(values)))
    return (
        f"{first} to {shown[-1]}" if is_run and len(values) > MOST_LISTED else listed(shown, "or")
    )
