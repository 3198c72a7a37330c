"""Expressions and effects in plain English, addressed to the player who moves."""

from itertools import groupby

from ...common import listed
from ..models.effects import Action, Branch, Effect
from ..models.expressions import (
    Arithmetic,
    Comparison,
    Constant,
    Logic,
    Node,
    Options,
    Prefix,
    Variable,
    integer_constant,
)

_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NOUNS = {
    "total": "the total",
    "total_before": "the total before this card",
    "players_in": "the number of players in",
    "owed": "the number of cards you owe (this one included)",
    "played": "the number of cards you played earlier in this turn",
    "copies": "the number of these you hold (this one included)",
    "card": "the card",
    "choice": "your choice",
}
# For a variable that counts things: the sentence round a quantity, and what is counted.
_COUNTS = {
    "players_in": ("there are {} in", "player"),
    "owed": ("you owe {} (this one included)", "card"),
    "played": ("you played {} earlier in this turn", "card"),
    "copies": ("you hold {} of this kind (this one included)", "card"),
}
_QUANTITIES = {
    "==": "exactly",
    "!=": "any number but",
    "<": "fewer than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
_RELATIONS = {
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is",
    "not in": "is not",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPERATIONS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "//": "{} divided by {} (rounded down)",
    "%": "the remainder when {} is divided by {}",
}
_PLAIN_EFFECTS = {
    "reverse": "reverses the direction of play",
    "pick_next": "lets you pick another player to go next",
    "end_turn": "ends your turn, even if you owe more cards",
    "discard_copies": "discards your other cards of this kind with it",
    "eliminate": "puts you out of the game",
    "win": "wins you the game",
    "end_round": "ends the round",
    "end_game": "ends the game",
}
# The phrase, and what its amount counts.
_COUNTED_EFFECTS = {
    "skip": ("skips {}", "player"),
    "force": ("makes the next player owe {}", "card"),
    "lose": ("costs you {}", "token"),
    "others_lose": ("costs every other player {}", "token"),
    "gain": ("wins you {}", "token"),
}


def spelled(number: int, noun: str) -> str:
    word = _SMALL[number] if 0 <= number < len(_SMALL) else str(number)
    return f"{word} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def effects_text(effects: tuple[Effect, ...], subject: str = "") -> str:
    """With no subject, as on a card: "Adds 5 to the total." Else give it with its space: "it "."""
    match effects:
        case [Branch(otherwise=()) as branch] if not subject:
            return sentence(f"{_branch(branch, subject)}; otherwise does nothing")
    first, *rest = _steps(effects, subject)
    return " ".join(map(sentence, [first, *(f"then, {step}" for step in rest)]))


def _steps(effects: tuple[Effect, ...], subject: str, nested: bool = False) -> list[str]:
    steps = []
    for kind, run in groupby(effects, key=type):
        phrases = [_action(e) if isinstance(e, Action) else _branch(e, subject) for e in run]
        if kind is Action:
            steps.append(subject + listed(phrases))
        else:
            steps += [f"({phrase})" if nested else phrase for phrase in phrases]
    return steps or [f"{subject}does nothing"]


def _branch(branch: Branch, subject: str) -> str:
    test = condition(branch.condition.tree)
    opening = f"if {test}"
    if branch.condition.variables == {"players_in"} and test.count("there are ") == 1:
        opening = opening.replace("if there are ", "with ")
    text = f"{opening}, {', then '.join(_steps(branch.then, subject, nested=True))}"
    if branch.otherwise:
        text += f"; otherwise {', then '.join(_steps(branch.otherwise, subject, nested=True))}"
    return text


def _action(action: Action) -> str:
    if action.amount is None:
        return _PLAIN_EFFECTS[action.name]
    tree, constant = action.amount.tree, action.amount.constant
    if action.name in _COUNTED_EFFECTS:
        phrase, noun = _COUNTED_EFFECTS[action.name]
        if constant is None:
            return phrase.format(f"as many {noun}s as {_operand(tree)}")
        return phrase.format(spelled(constant, noun))
    match action.name, action.amount.text.replace(" ", ""):
        case ("set", "total*2" | "2*total") | ("add", "total"):
            return "doubles the total"
        case "set", "total//2":
            return "halves the total, rounding down"
        case "set", _:
            return f"sets the total to {_value(tree)}"
    if constant is not None and constant < 0:
        return f"takes {-constant} off the total"
    return f"adds {_operand(tree)} to the total"


def condition(node: Node) -> str:
    match node:
        case Logic(operators=(word, *_)):
            parts = (
                f"({condition(each)})" if _is_compound(each) else condition(each)
                for each in node.operands
            )
            return f" {word} ".join(parts)
        case Prefix(operands=(operand,)):
            inner = f"({condition(operand)})" if _is_compound(operand) else condition(operand)
            return f"it is not so that {inner}"
        case Comparison(operators=symbols, operands=operands):
            return " and ".join(map(_comparison, operands, symbols, operands[1:]))
    return (
        "this rule applies (it always does)"
        if node.evaluate({})
        else "this rule applies (it never does)"
    )


def _is_compound(node: Node) -> bool:
    return isinstance(node, Logic) or (isinstance(node, Comparison) and len(node.operators) > 1)


def _comparison(left: Node, symbol: str, right: Node) -> str:
    if isinstance(left, Constant) and not isinstance(right, Constant | Options):
        left, symbol, right = right, _MIRRORED.get(symbol, symbol), left
    number, equality = integer_constant(right), symbol in ("==", "!=")
    match left, right:
        case Variable(name=name), _ if name in _COUNTS and number is not None:
            frame, noun = _COUNTS[name]
            return frame.format(f"{_QUANTITIES[symbol]} {spelled(number, noun)}")
        case Variable(name="total"), Variable(name="total_before") if equality:
            return "the total has not changed" if symbol == "==" else "the total has changed"
        case Arithmetic(operators=("%",), operands=(value, divisor)), _ if equality and number == 0:
            return f"{_operand(value)} {_RELATIONS[symbol]} a multiple of {_value(divisor)}"
    return f"{_value(left)} {_RELATIONS[symbol]} {_value(right)}"


def _value(node: Node) -> str:
    match node:
        case Constant(value=bool(truth)):
            return "true" if truth else "false"
        case Constant(value=str(), text=text):
            return text
        case Constant(value=number):
            return str(number)
        case Variable(name=name):
            return _NOUNS[name]
        case Options(items=items):
            return listed([_value(item) for item in items], "or") or "in an empty list"
        case Prefix(operators=("-" | "+" as sign,), operands=(operand,)):
            return f"minus {_operand(operand)}" if sign == "-" else _value(operand)
        case Arithmetic(operators=symbols, operands=(first, *rest)):
            text = _operand(first)
            for index, (symbol, operand) in enumerate(zip(symbols, rest, strict=True)):
                before = f"({text})" if index and symbol not in "+-" else text
                text = _OPERATIONS[symbol].format(before, _operand(operand))
            return text
    return f"whether ({condition(node)})"


def _operand(node: Node) -> str:
    return f"({_value(node)})" if isinstance(node, Arithmetic) else _value(node)
