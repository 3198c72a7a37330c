"""A region in words: which moves, when, and what they did before and do now."""

from collections.abc import Callable, Iterator

from ...common import fold, listed, printable
from ...engine import Game, outcome_phrase
from ...rules import STUCK, VARIABLES, Ruleset, explain_after_card, explain_bust, explain_card
from ..words import tell
from .behaviour import FIELDS, SIDES, Pair
from .region import Region, Span, Values
from .report import Difference, Kind

ANY_CARD, A_BUST = "any card", "a bust"


def difference_in(region: Region) -> Difference:
    before: str | None
    after: str | None
    subject, when, wording = _subject(region), None, _wording(region.pairs[0], region.is_own)
    card = subject if region.is_own else None
    if region.kind == "situation":
        when, (before, after) = _when(region), (listed(list(_does(region, s))) for s in SIDES)
        lead = "A bust" if subject == A_BUST else f"Playing {subject}"
        lead += f", {when}" if when else ""
        detail = f"{lead}. Before: {before}. Now: {after}. {_shown_by(region)}"
    elif region.kind == "rule":
        before, after = wording or (None, None)
        detail = f"{card or 'A rule for all cards'} is written differently. {_shown_by(region)}"
    else:
        when = f"when it is turned up after a deal, as at a total of {region.when['total'][0].low}"
        before, after = "leaves one total", "leaves another"
        detail = f"{card} now leaves another total {when}."
    kind: Kind = "rule" if region.kind == "rule" else "situation"
    detail = printable(detail)
    return Difference(kind, subject, before, after, detail, card, when, wording, region.witness)


def told(witness: Game, is_new: bool) -> str:
    story = tell(witness)
    return f"In the {'new' if is_new else 'old'} game, {story[0].lower()}{story[1:]}"


def _shown_by(region: Region) -> str:
    if region.witness is None:
        return "No game was found that shows it."
    return told(region.witness, is_new=region.witness.rules is region.pairs[0].after)


def _wording(pair: Pair, is_own: bool) -> tuple[str, str] | None:
    """The rulebook's text of the card, or else of those rules for all cards that changed."""
    if is_own:
        return explain_card(pair.before, pair.name), explain_card(pair.after, pair.name)
    changed: list[Callable[[Ruleset], str]] = []
    if pair.before.after_card != pair.after.after_card:
        changed.append(lambda rules: explain_after_card(rules) or "Nothing follows a card.")
    if pair.before.bust.effects != pair.after.bust.effects:
        changed.append(explain_bust)
    old, new = (" ".join(explain(rules) for explain in changed) for rules in pair[:2])
    return (old, new) if changed else None


def _busts_in_both(region: Region) -> bool:
    return all(region.fixed(f"{side}.bust") for side in SIDES)


def _subject(region: Region) -> str:
    if region.is_own:
        return region.pairs[0].name
    names = {fold(pair.name): pair.name for pair in region.pairs if pair.new}
    cards = region.when.get("card")
    if cards is None:
        return A_BUST if _busts_in_both(region) else ANY_CARD
    others = [name for folded, name in names.items() if folded not in cards]
    if len(others) < len(cards) and (STUCK in cards or not _busts_in_both(region)):
        return f"{ANY_CARD} but {listed(others, 'or')}"
    return listed([names.get(card, "no card") for card in cards], "or")


def _when(region: Region) -> str | None:
    conditions = listed(list(_conditions(region)))
    if region.is_exact:
        return f"when {conditions}" if conditions else None
    if conditions:
        return f"in some cases where {conditions}"
    nouns = [_noun(name) for name in region.variables if name != "card"]
    return f"depending on {listed(nouns)}" if nouns else "in some cases"


def _conditions(region: Region) -> Iterator[str]:
    for name, values in region.when.items():
        if name != "card":
            yield f"{_noun(name)} is {_values(values)}"
    if _busts_in_both(region) and _subject(region) != A_BUST:
        yield "it is a bust"


def _noun(variable: str) -> str:
    if variable == "made":
        return "the total that the card makes"
    return VARIABLES["total_before" if variable == "total" else variable].words


def _values(values: Values) -> str:
    match values:
        case Span(None, below), Span(above, None) if above - below == 2:
            return f"not {below + 1}"
    return listed([part for each in values for part in _parts(each)], "or")


def _parts(value: Span | str) -> list[str]:
    if isinstance(value, str):
        return [value or "none"]
    if value.low is None or value.high is None:
        return [f"at most {value.high}" if value.low is None else f"at least {value.low}"]
    if value.high - value.low < 2:
        return [str(number) for number in range(value.low, value.high + 1)]
    return [f"{value.low} to {value.high}"]


def _does(region: Region, side: str) -> Iterator[str]:
    """Only the parts of the move that differ."""
    for name, no, yes in (
        ("legal", "may not be played", "may be played"),
        ("bust", "does not bust", "busts"),
    ):
        if region.fixed(f"before.{name}") != region.fixed(f"after.{name}"):
            yield yes if region.fixed(f"{side}.{name}") else no
            return
    fields = [name for name in FIELDS if region.fixed(f"differs.{name}")]
    if {"picks_next", "swaps_hands"} & set(fields) and "names_player" in fields:
        fields.remove("names_player")
    for name in fields:
        yield _total(region, side) if name == "total" else _effect(region, side, name)


def _effect(region: Region, side: str, name: str) -> str:
    value = region.fixed(f"{side}.{name}")
    if value is not None:
        # To force no cards is to leave the usual one.
        return str(outcome_phrase(name, value or int(name == "forced"))).replace(" 0 ", " no ")
    phrase = str(outcome_phrase(name, 2))
    return phrase.replace("2", "a varying number of") if "2" in phrase else f"at times {phrase}"


def _total(region: Region, side: str) -> str:
    if (total := region.fixed(f"{side}.total")) is not None:
        return f"sets the total to {total}"
    if (added := region.fixed(f"{side}.added")) == 0:
        return "leaves the total as it is"
    if (later := region.fixed(f"{side}.added_later")) == 0:
        return "leaves the total that the card makes"
    if added is None and later is None:
        return "makes one total" if side == "before" else "makes another total"
    change = later if added is None else added
    lead = "then " * (added is None)
    return lead + (
        f"adds {change} to the total" if change > 0 else f"takes {-change} off the total"
    )
