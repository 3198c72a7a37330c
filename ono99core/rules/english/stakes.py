"""The rulebook's last sections: tokens, leaving play, the next round, and who wins."""

from collections.abc import Iterator

from ...common import listed, quote
from ..models.effects import Action, Branch, walk_effects
from ..models.ruleset import Ruleset, all_effects
from ..reach import most_turned_up
from .conditions import condition, spelled
from .course import Course, action_names
from .layout import paragraph

_STARTERS = {
    "rotate": "the next player clockwise from the one who started the last round",
    "loser": "the player whose move ended the last round",
    "after_loser": "the next player clockwise from the one whose move ended the last round",
}


def tokens(rules: Ruleset, course: Course) -> Iterator[str]:
    if not course.has_tokens:
        return
    rule, loses = rules.tokens, "lose" in course.used
    if not course.tokens_run_out:
        why = "Nobody can lose enough tokens to go out" if loses else "Nothing takes tokens away"
        meaning = f"{why}, and they do not decide who wins. They are only a tally."
    elif rule.eliminated == "at_zero":
        meaning = "Tokens are your lives. When you lose your last one, you are out of the game."
    else:
        meaning = (
            "Tokens keep you in the game. With no tokens, you still play on. You are out when you "
            "must lose a token that you do not have."
        )
    gains = "gain" in course.used
    yield paragraph(
        meaning,
        "If one move costs several players tokens, you pay last, and only if someone else is in."
        * (course.tokens_run_out and _costs_the_mover_and_others(rules)),
        "Tokens that you win come from a common supply." * gains,
        f"Nobody can hold more than {spelled(rule.max, 'token')}."
        if gains and rule.max is not None
        else "",
    )


def _costs_the_mover_and_others(rules: Ruleset) -> bool:
    for effects in (rules.bust.effects, *(card.effects + rules.after_card for card in rules.cards)):
        losers = {
            e.who for e in walk_effects(effects) if isinstance(e, Action) and e.name == "lose"
        }
        if "mover" in losers and len(losers) > 1:
            return True
    return False


def leaving(course: Course) -> Iterator[str]:
    if course.goes_on_without_someone:
        yield (
            "A player who is out of the game puts their cards face up under the discards, and "
            "takes no more turns."
        )
    if "sit_out" in course.used:
        yield (
            "A player who is out of the round puts their cards face up under the discards. They "
            "take no turns, and nothing that is done to other players touches them, until the "
            "round ends. It ends as soon as only one player is left in it."
        )


def new_round(rules: Ruleset, course: Course) -> Iterator[str]:
    if not course.rounds_end or course.last_round == 1:
        return
    some_are_out = course.goes_on_without_someone
    starter = _STARTERS[rules.next_starter]
    if some_are_out and rules.next_starter == "loser":
        starter += " (or, if they are out, the next one clockwise)"
    kept = ["tokens"] * course.has_tokens + ["points"] * course.has_points
    yield paragraph(
        "When a round ends, gather all the cards, shuffle, and deal as before to "
        f"{'those still in' if some_are_out else 'everyone'}.",
        f"Players keep their {listed(kept)}." * bool(kept),
        f"The total goes back to {rules.total.start}"
        f"{', and play runs clockwise again' * ('reverse' in course.used)}.",
        "Turn up cards as at the start." * bool(most_turned_up(rules)),
        f"The first to play is {starter}; the player on their right deals.",
    )


def winning(rules: Ruleset, course: Course) -> Iterator[str]:
    goal = rules.points.goal if rules.points and course.has_points else None
    endings = []
    if goal:
        endings.append(f"as soon as a player has {spelled(goal, 'point')} or more")
    if course.last_round and course.rounds_end:
        rounds = course.last_round
        endings.append(
            "when the round does" if rounds == 1 else f"after {spelled(rounds, 'round')}"
        )
    if "end_game" in course.used:
        endings.append(f"when {_occasion(rules, 'end_game') or 'a rule above says so'}")
    won = _occasion(rules, "win", who="you") or "a rule above says that you win"
    to_the_last = course.goes_on_without_someone
    yield paragraph(
        "The last player in wins." * to_the_last,
        f"If {won}, the game ends at once, and you alone win." * ("win" in course.used),
        f"The game {'also ' * (to_the_last or 'win' in course.used)}ends {', or '.join(endings)}. "
        f"{_winners(rules, course)}" * bool(endings),
        "Nothing in these rules ends the game, so agree when to stop."
        * (not (endings or to_the_last or "win" in course.used)),
    )


def _occasion(rules: Ruleset, name: str, who: str = "someone") -> str | None:
    """When the effect runs, if it stands in one place and that is quickly said."""
    if sum(isinstance(each, Action) and each.name == name for each in all_effects(rules)) != 1:
        return None
    is_you = who == "you"
    if name in action_names(rules.bust.effects):
        return f"{who} {'go' if is_you else 'goes'} bust"
    for card in rules.cards:
        if name in action_names(card.effects):
            safely = " without going bust" * bool(
                action_names(walk_effects(card.effects)) & {"add", "set"}
            )
            return f"{who} {'play' if is_you else 'plays'} the card {quote(card.name)}{safely}"
    match rules.after_card:
        case [Branch(condition=test, then=then), *_] if name in action_names(then):
            if test.variables == {"total"}:
                return f"{condition(test.tree)} after {'your' if is_you else 'a'} card"
    return None


def _winners(rules: Ruleset, course: Course) -> str:
    if rules.points and course.has_points:
        among = "Of those still in, the" if course.ways_out else "The"
        return f"{among} player with the {rules.points.winner} points wins. A tie is a shared win."
    if course.ways_out:
        return "Everyone who is still in then wins."
    return "Nobody can be out by then, so everyone wins together."
