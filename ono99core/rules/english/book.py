"""A rulebook that a family could play from, written from the ruleset alone.

A rule is given only if the game can come to it, and each term is explained where it is used.
"""

from collections.abc import Iterable, Iterator

from ...common import OnoError, fold, listed, printable, quote, suggest
from ..models.cards import Card
from ..models.effects import Action, Branch, Effect, count_naming, walk_effects
from ..models.ruleset import Ruleset, variables_read
from ..reach import most_left_after_a_deal, most_turned_up
from . import stakes
from .conditions import spelled
from .course import Course, action_names
from .effects import EffectWords, card_text
from .layout import Section, as_markdown, as_text, paragraph

_ENDINGS = {"end_round", "end_game", "win"}
_CROSSINGS = {
    "lands on": "To land on a number, the total must move there: staying on it does not count.",
    "jumps over": "To jump over a number, the total must pass it without stopping, up or down.",
}


def rulebook(rules: Ruleset, markdown: bool = False) -> str:
    """The rules in plain English, as text for a terminal or as Markdown."""
    render = as_markdown if markdown else as_text
    sections = enumerate(rulebook_sections(rules))
    return "\n\n".join(block for n, each in sections for block in render(each, n == 0)) + "\n"


def explain_card(rules: Ruleset, name: str) -> str:
    """What one card does, in a sentence or two."""
    for card in rules.cards:
        if fold(card.name) == fold(name):
            return card_text(rules, card)
    names = [card.name for card in rules.cards]
    raise OnoError("unknown_card", f"there is no card {quote(name)}{suggest(name, names)}")


def explain_after_card(rules: Ruleset) -> str:
    """What follows every card that does not bust; nothing if there is no such rule."""
    return printable(" ".join(_rules_after_card(rules)))


def explain_bust(rules: Ruleset) -> str:
    """What the effects of a bust do."""
    return printable(rules.derived(EffectWords).text(rules.bust.effects, "a bust "))


def rulebook_sections(rules: Ruleset) -> list[Section]:
    course = Course(rules)
    rows = tuple((card.name, card.count, card_text(rules, card)) for card in rules.cards)
    on_cards = [effect for card in rules.cards if not card.say for effect in card.effects]
    sections = [
        _section(rules.name, _introduction(rules, course)),
        _section("Setting up", _set_up(rules, course)),
        _section("Your turn", _turn(rules, course)),
        _section("The cards", _terms(rules, on_cards))._replace(cards=rows),
        _section("After each card", _after_card(rules, course)),
        _section("When you cannot play", _pass(rules, course))
        if _only_passes(rules)
        else _section("Going bust", _bust(rules, course)),
        _section("Tokens", stakes.tokens(rules, course)),
        _section("Leaving play", stakes.leaving(course)),
        _section("A new round", stakes.new_round(rules, course)),
        _section("Winning", stakes.winning(rules, course)),
    ]
    return [section for section in sections if section.paragraphs or section.cards]


def _section(title: str, paragraphs: Iterable[str]) -> Section:
    return Section(printable(title), tuple(printable(each) for each in paragraphs if each))


def _introduction(rules: Ruleset, course: Course) -> Iterator[str]:
    yield rules.description
    fewest, most = rules.players.min, rules.players.max
    on_a_bust = [each for each in walk_effects(rules.bust.effects) if isinstance(each, Action)]
    for_the_mover = action_names(each for each in on_a_bust if each.who == "mover") & course.used
    is_costly = for_the_mover & {"lose", "eliminate"} and not for_the_mover & {"gain", "win"}
    aim = ""
    if rules.points and course.has_points:
        aim = f", and try to end with the {rules.points.winner} points"
    elif course.reach.goes_above and is_costly:
        aim = f", and try not to take it above {rules.total.limit}"
    yield (
        f"For {fewest if fewest == most else f'{fewest} to {most}'} players, with a deck of "
        f"{rules.deck_size} cards. You take turns to play cards that change a running total{aim}."
    )


def _set_up(rules: Ruleset, course: Course) -> Iterator[str]:
    tokens = rules.tokens.start if course.has_tokens else 0
    if rules.hand_size == "all":
        deal = "out the deck, so that everyone has the same number of cards"
    else:
        deal = f"{spelled(rules.hand_size, 'card')} to each player"
    rest = ""
    if most_left_after_a_deal(rules) and rules.turn_up != "rest":
        some = "Any cards left over" if rules.hand_size == "all" else "The rest"
        is_stock = course.draws or rules.turn_up
        rest = f"{some}, face down, are {'the stock' if is_stock else 'not used in this round'}."
    yield paragraph(
        f"Give each player {spelled(tokens, 'token')}." * bool(tokens),
        "Keep a score for each player, starting from 0 points." * course.has_points,
        f"Pick a dealer, who shuffles and deals {deal}. Keep your cards hidden.",
        rest,
    )
    yield paragraph(
        f"The total starts at {rules.total.start}.",
        _turning_up(rules) if most_turned_up(rules) else "",
        "The player on the dealer's left goes first, and play runs clockwise.",
    )


def _turning_up(rules: Ruleset) -> str:
    if rules.turn_up == "rest":
        cards = "any cards left over, one by one,"
    else:
        cards = f"{spelled(rules.turn_up, 'card')} from the stock"
    has_choices = any(card.choices for card in rules.cards)
    return paragraph(
        f"Turn up {cards} to begin the discards.",
        "A card that is turned up changes the total as usual, but does nothing else.",
        "If it offers a choice, take the first that is listed." * has_choices,
    )


def _turn(rules: Ruleset, course: Course) -> Iterator[str]:
    used = course.used
    if rules.draw == "never":
        drawing = f"Do not draw a new card{' unless a rule says so' * course.draws}."
    else:
        hand = spelled(rules.hand_size_for(rules.players.min), "card")
        drawing = f"Then draw from the stock until you hold {hand} again."
    if rules.reshuffle:
        run_out = (
            "If the stock runs out, shuffle all the discards but the top one to make a new one."
        )
    else:
        run_out = "Once the stock has run out, nobody draws."
    yield paragraph(
        "Play a card face up on the discards, do what it says, and call out the new total.",
        drawing,
        "Do that before any swap of hands or extra draw that a rule asks for."
        * (rules.draw == "after_card" and bool(used & {"draw", "swap_hands"})),
        "If you hold more than that, you keep them all."
        * (rules.draw != "never" and "draw" in used),
        run_out * course.draws,
    )
    if course.hands_run_out:
        yield "A player with no cards is passed over. When nobody has a card left, the round ends."
    if any(live.amount.most > 1 for live in course.of("force")):
        when = {"after_card": ", drawing after each", "after_turn": ", and draw only at the end"}
        yield paragraph(
            "You usually owe one card, which means that you play one in your turn.",
            f"When you owe more, play them one at a time{when.get(rules.draw, '')}.",
            "If your hand runs out, your turn ends."
            * (rules.draw == "after_turn" or course.hands_run_out),
            "If several of your cards make the next player owe, only the last of them counts.",
            "Who goes next is settled when your turn ends."
            * bool(used & {"skip", "pick_next", "go_again"}),
        )
    if any(count_naming(walk_effects(card.effects + rules.after_card)) > 1 for card in rules.cards):
        yield "You choose only one player for a card, however many things it does to them."
    if "skip" in used and used & {"pick_next", "go_again"}:
        yield "Skips are counted on from the player who would have gone next."
    if "reset_cards_laid" in used or "cards_laid" in variables_read(rules):
        yield paragraph(
            "The pile is the cards that have been played in this round.",
            "When a new pile starts, those cards no longer count." * ("reset_cards_laid" in used),
        )
    yield _bounds_of_the_total(rules, course)


def _bounds_of_the_total(rules: Ruleset, course: Course) -> str:
    total, reach = rules.total, course.reach
    low = ""
    if reach.held_to_floor and total.below_floor == "stop":
        low = f"The total never goes below {total.floor}: whatever would take it lower stops there."
    elif reach.held_to_floor:
        low = f"If anything but a played card takes the total below {total.floor}, it stops there."
    elif reach.totals.least < 0 <= total.start:
        is_sure = any(_goes_below_zero(rules, card) for card in rules.cards)
        low = "The total may go below 0." if is_sure else "No rule stops the total at 0."
    high = f"If anything but a played card takes the total above {total.limit}, it stops there."
    return paragraph(low, high * reach.held_to_limit)


def _goes_below_zero(rules: Ruleset, card: Card) -> bool:
    """Whether the card surely can, as the first of a game."""
    if card.playable_if or action_names(walk_effects(rules.after_card)) & {"add", "set"}:
        return False
    match card.effects:
        case [Action(name="add", amount=amount)] if amount and amount.variables <= {"choice"}:
            steps = [amount.evaluate({"choice": each}) for each in card.choices or [None]]
            return any(rules.total.lowest <= rules.total.start + step < 0 for step in steps)
    return False


def _terms(rules: Ruleset, effects: Iterable[Effect]) -> Iterator[str]:
    """Explains the words "land on" and "jump over", where these effects use them."""
    told = walk_effects(rules.derived(EffectWords).told(effects))
    branches = [effect for effect in told if isinstance(effect, Branch) and not effect.say]
    verbs = {crossing.verb for branch in branches for crossing in branch.condition.crossings}
    yield paragraph(*(meaning for verb, meaning in _CROSSINGS.items() if verb in verbs))


def _after_card(rules: Ruleset, course: Course) -> Iterator[str]:
    if not (told := rules.derived(EffectWords).told(rules.after_card)):
        return
    unless = ", unless you went bust" * (course.reach.can_bust and rules.bust.voluntary)
    these = "these rules in order" if len(told) > 1 else "this rule"
    yield f"Once your card has done what it says, follow {these}{unless}."
    yield from _rules_after_card(rules)
    yield from _terms(rules, told)


def _rules_after_card(rules: Ruleset) -> list[str]:
    words = rules.derived(EffectWords)
    return [words.text([effect], "your card ") for effect in words.told(rules.after_card)]


def _out_of_bounds(rules: Ruleset, course: Course) -> tuple[str, str]:
    """Which totals bust, as in "above 99", and the ends that do not, as in "99 is"."""
    total, reach = rules.total, course.reach
    ends = [("above", total.limit)] * reach.goes_above + [("below", total.floor)] * reach.goes_below
    safe = f"{listed([str(end) for _, end in ends])} {'are' if len(ends) > 1 else 'is'}"
    return listed([f"{side} {end}" for side, end in ends], "or"), safe


def _only_passes(rules: Ruleset) -> bool:
    return not rules.bust.voluntary and not rules.derived(EffectWords).told(rules.bust.effects)


def _barred_cards(rules: Ruleset, course: Course) -> str:
    beyond, safe = _out_of_bounds(rules, course)
    return beyond and f"You may not play a card that takes the total {beyond}; exactly {safe} safe."


def _pass(rules: Ruleset, course: Course) -> Iterator[str]:
    if course.reach.can_bust:
        yield paragraph(
            _barred_cards(rules, course),
            "You must play a card if you can. If you cannot, you pass, which costs you nothing.",
            _lapses(course),
        )


def _bust(rules: Ruleset, course: Course) -> Iterator[str]:
    if not course.reach.can_bust:
        return
    beyond, safe = _out_of_bounds(rules, course)
    stuck = "If you have no card that you may play, you are stuck, and go bust."
    if not (rules.bust.voluntary and beyond):
        yield paragraph(_barred_cards(rules, course), stuck)
    else:
        yield paragraph(
            f"If your card takes the total {beyond}, you go bust; exactly {safe} safe.",
            "You may play such a card even if you hold a safe one.",
            "It stays on the discards, but does nothing.",
            stuck * course.reach.gets_stuck,
        )
    words = rules.derived(EffectWords)
    told = words.told(rules.bust.effects)
    sure, possible = action_names(told), action_names(walk_effects(told))
    yield paragraph(
        "A bust ends your turn." * ("go_again" not in possible),
        words.text(told, "a bust " if "go_again" in possible else "it ") if told else "",
        "The total stays as it was." * (not sure & _ENDINGS and not possible & {"add", "set"}),
        _lapses(course) * (not sure & _ENDINGS),
    )
    yield from _terms(rules, told)


def _lapses(course: Course) -> str:
    forgotten = (
        "Whatever an earlier card of your turn had in store for the next player is forgotten."
    )
    return forgotten * ("force" in course.used)
