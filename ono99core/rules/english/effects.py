"""What effects and cards do, in plain English. What can never take effect is left out."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...common import listed, printable
from ..models.cards import Card, Choice
from ..models.effects import Action, Branch, Effect
from ..models.expressions import Prefix
from ..models.ruleset import Ruleset
from ..reach import most_turned_up, reach
from ..spans import Span, hull
from .conditions import condition, operand, spelled, value

_PLAYERS = {
    "mover": "you",
    "others": "every other player",
    "previous": "whoever played the previous card",
    "next": "the next player",
    "chosen": "a player you choose",
}
_IDIOMS = {
    ("set", "total*2"): "doubles the total",
    ("set", "2*total"): "doubles the total",
    ("add", "total"): "doubles the total",
    ("set", "total//2"): "halves the total, rounding down",
}
_FOR_EACH = {
    "cards_laid": "one {} for each card already in the pile",
    "cards_laid+1": "one {} for each card in the pile, this one included",
}


def card_text(rules: Ruleset, card: Card) -> str:
    """What the card does, after its description."""
    sentences = [card.say] if card.say else _card_sentences(rules, card)
    return printable(" ".join(filter(None, [card.description, *sentences])))


def _card_sentences(rules: Ruleset, card: Card) -> Iterator[str]:
    test, words = card.playable_if, rules.derived(EffectWords)
    if test and not test.variables and not test.evaluate({}):
        yield "Can never be played: it stays in your hand."
        if most_turned_up(rules) and words.told(card.effects):
            yield f"It counts when turned up. {words.text(card.effects, 'it ')}"
        return
    if card.choices:
        yield f"You choose {_choices(card.choices)}."
    if test and test.variables:
        yield f"May be played only if {condition(test.tree)}."
    yield words.text(card.effects)
    if card.name in reach(rules).always_busts:
        barred = "That always takes the total too far, so it can never be played."
        yield "That always busts." if rules.bust.voluntary else barred


def _choices(choices: tuple[Choice, ...]) -> str:
    first, size = choices[0], len(choices)
    if isinstance(first, int) and size > 3 and choices == tuple(range(first, first + size)):
        return f"any number from {first} to {choices[-1]}"
    return listed([str(choice) for choice in choices], "or")


class EffectWords:
    """Words the effects of one ruleset, with a card or a move as the subject of each verb."""

    def __init__(self, rules: Ruleset) -> None:
        self._hand = spelled(rules.refill_size, "card")
        self._amounts: dict[Action, Span] = {}
        for action, amount, _ in reach(rules).live:
            self._amounts[action] = hull([self._amounts.get(action), amount]) or amount

    def told(self, effects: Iterable[Effect]) -> tuple[Effect, ...]:
        """The effects, less those that cannot happen and any `if` that decides nothing."""
        kept: list[Effect] = []
        for effect in effects:
            if isinstance(effect, Action):
                if effect in self._amounts or effect.field == "total":
                    kept.append(effect)
            elif effect.say:
                kept.append(effect)
            elif not effect.condition.variables:
                holds = effect.condition.evaluate({})
                kept += self.told(effect.then if holds else effect.otherwise)
            else:
                then, otherwise = self.told(effect.then), self.told(effect.otherwise)
                if then or otherwise:
                    kept.append(effect.model_copy(update={"then": then, "otherwise": otherwise}))
        return tuple(kept)

    def text(self, effects: Iterable[Effect], subject: str = "") -> str:
        """With no subject, as on a card: "Adds 5 to the total." Give one with its space: "it "."""
        told = self.told(effects)
        match told:
            case [Branch(say="") as only] if not subject and not (only.then and only.otherwise):
                return _sentence(f"{self._branch(only, subject)}; otherwise does nothing")
        return " ".join(
            step if is_users else _sentence(f"then, {step}" if number else step)
            for number, (step, is_users) in enumerate(self._steps(told, subject))
        )

    def _steps(self, effects: tuple[Effect, ...], subject: str) -> Iterator[tuple[str, bool]]:
        """Each run of actions, or `if`, and whether the words are the author's own."""
        if not effects:
            yield f"{subject}does nothing", False
        for kind, run in groupby(effects, key=type):
            group = list(run)
            if kind is Action:
                phrases = [self._action(each) for each in group if isinstance(each, Action)]
                yield subject + listed(phrases), False
            for each in group:
                if isinstance(each, Branch):
                    yield _ended(each.say) or self._branch(each, subject), bool(each.say)

    def _branch(self, branch: Branch, subject: str) -> str:
        truth = bool(branch.then)
        then, otherwise = (branch.then, branch.otherwise) if truth else (branch.otherwise, ())
        test = condition(branch.condition.tree, truth)
        opening = f"if {test}"
        if len(branch.condition.variables) == 1 and test.count("there are ") == 1:
            opening = opening.replace("if there are ", "with ")
        speaks_of_it = subject and test.startswith(("this is", "this card"))
        text = f"{opening}, {self._nested(then, 'it ' if speaks_of_it else subject)}"
        match otherwise:
            case [Branch(say="") as only]:
                return f"{text}; otherwise, {self._branch(only, subject)}"
        return f"{text}; otherwise {self._nested(otherwise, subject)}" if otherwise else text

    def _nested(self, effects: tuple[Effect, ...], subject: str) -> str:
        return ", then ".join(
            f"({step})" if is_users or step.startswith(("if ", "with ")) else step
            for step, is_users in self._steps(effects, subject)
        )

    def _action(self, action: Action) -> str:
        spec = action.spec
        if action.amount is None or spec.amount is None:
            return spec.words.says.format(hand=self._hand)
        text, noun = action.amount.text.replace(" ", ""), spec.amount.noun
        if idiom := _IDIOMS.get((action.name, text)):
            return idiom
        words, tree, number = spec.words, action.amount.tree, action.amount.constant
        if spec.words_below_zero and number is not None and number < 0:
            words, number = spec.words_below_zero, -number
        elif spec.words_below_zero and isinstance(tree, Prefix) and tree.operators == ("-",):
            words, tree = spec.words_below_zero, tree.operands[0]
        if number is not None:
            amount = spelled(number, noun) if noun else str(number)
        elif not noun:
            amount = value(tree) if words.says.endswith("{amount}") else operand(tree)
        elif text in _FOR_EACH:
            amount = _FOR_EACH[text].format(noun)
        else:
            amount = f"as many {noun}s as {operand(tree)}{self._bounds(action)}"
        return words.says.format(player=_PLAYERS[action.who], amount=amount)

    def _bounds(self, action: Action) -> str:
        """The ends at which a calculated amount may be stopped."""
        spec, span = action.spec, self._amounts[action]
        assert action.amount is not None
        # A count of cards or players does not come near the upper end in a game at a table.
        is_large = action.amount.variables & {"total", "total_before", "attempted_total", "choice"}
        is_raised, is_cut = span.least < (spec.least or 0), is_large and span.most > spec.most
        if spec.words_below_zero:
            return (
                f" (at most {spec.most} either way)" if is_cut or (is_large and is_raised) else ""
            )
        ends = [f"at least {spec.least}"] if is_raised else []
        ends += [f"at most {spec.most}"] if is_cut else []
        return f" ({listed(ends)})" if ends else ""


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _ended(text: str) -> str:
    """An author's sentence, with a full stop if it ends in a Latin letter or a digit."""
    return f"{text}." if text[-1:].isascii() and text[-1:].isalnum() else text
