"""Finds, with Z3, every situation in which a move does something else, and sorts them by what."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...common import fold
from ...engine import Situation, turned_up_total
from ...rules import TOTAL_BOUND, VARIABLES, Action, Card, Ruleset, all_effects
from ..clock import Clock
from ..proofs.symbols import Model, Solver, Symbol, Term
from .behaviour import FIELDS, SIDES, Pair, Traits
from .region import EVERYTHING, Pins, Region, Span, Values

# Totals further from 0 than this are set aside at first: the language's bound distorts them.
NEAR = TOTAL_BOUND // 2

_KINDS_OF_DIFFERENCE = (
    *(f"{side}.{name}" for side in SIDES for name in ("legal", "bust")),
    *(f"differs.{name}" for name in FIELDS),
)
_WORDS = ("card", "last_card", "choice")
# A region is told in parts if it has no more than this many, and else as a whole.
_MOST_PARTS = 4
_MOST_VALUES_LISTED = 12
_MOST_HOLES = 3


class Space:
    """Every situation that both rulesets allow, as symbols. Any method may raise `OutOfTime`.

    It admits more than real games can come to, so what is true throughout it is proved.
    """

    def __init__(self, before: Ruleset, after: Ruleset, clock: Clock) -> None:
        self._rulesets = before, after
        self._solver = solver = Solver(clock)
        cards = [fold(card.name) for card in (*before.cards, *after.cards)]
        choices = [
            c for rules in self._rulesets for card in rules.cards for c in card.choices or ()
        ]
        words = [fold(choice) for choice in choices if isinstance(choice, str)]
        self._words = list(dict.fromkeys(["", *cards, "stuck", *words]))
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._card, self._choice = self._word("card"), self._word("choice")
        self._situation = self._any_situation()
        solver.assume(solver.among(self._situation.last_card, range(len(set(cards)) + 1)))
        self._traits: dict[str, Traits] = {}

    def _word(self, name: str) -> Any:
        return Symbol(self._solver, self._solver.variable(name), self._numbers)

    def _any_situation(self) -> Situation:
        values = {"last_card": self._word("last_card")}
        for field in (name for name in Situation._fields if name != "last_card"):
            spec = VARIABLES["total_before" if field == "total" else field]
            lows, highs = zip(*map(spec.bounds, self._rulesets), strict=True)
            # Where the two ranges do not meet, the settings already show that the games differ.
            values[field] = self._solver.symbol(field, max(lows), max(max(lows), min(highs)))
        effects = (effect for rules in self._rulesets for effect in all_effects(rules))
        if not any(isinstance(each, Action) and each.name == "sit_out" for each in effects):
            values["players_present"] = values["players_in"]
        if any(rules.format == 1 for rules in self._rulesets):
            values["players_active"] = values["players_present"]
        now = Situation(**values)
        self._solver.assume(now.copies <= now.held, now.players_active <= now.players_present)
        self._solver.assume(now.players_present <= now.players_in)
        return now

    # Questions

    def own_regions(self, pair: Pair, is_near: bool) -> list[Region]:
        """Where the move differs because its card's own text does."""
        traits = self._traits_of(pair)
        with self._solver.assuming(self._is_played(pair), self._is_near(is_near)):
            return _Sorter(self._solver, traits, self._words, (pair,), is_own=True).regions()

    def shared_regions(self, pairs: Sequence[Pair], is_near: bool) -> list[Region]:
        """Where any of these moves differs because a rule for all cards does."""
        solver, (first, *others) = self._solver, pairs
        traits = dict(self._traits_of(first))
        for pair in others:
            is_it, its = solver.literal(self._card == fold(pair.name)), self._traits_of(pair)
            for name in traits.keys() - {*Situation._fields, *_WORDS}:
                traits[name] = solver.choose(is_it, its[name], traits[name])
        with solver.assuming(solver.any(*map(self._is_played, pairs)), self._is_near(is_near)):
            return _Sorter(solver, traits, self._words, tuple(pairs), is_own=False).regions()

    def turned_up_differently(self, pair: Pair, is_near: bool) -> int | None:
        """A total at which turning up the card leaves another total under each ruleset."""
        assert pair.old is not None
        assert pair.new is not None
        old, new = self._turned_up(pair.before, pair.old), self._turned_up(pair.after, pair.new)
        model = self._solver.example(old != new, self._is_near(is_near))
        return model and model(self._situation.total)

    def stays_near(self, pairs: Sequence[Pair], moves: int) -> bool:
        """Whether it is proved that no round gets far from 0 within that many of these moves."""
        solver, total, rules = self._solver, self._situation.total, self._rulesets[1]
        # A move may take the total anywhere within `free` of 0, or else one step further out.
        free = max(NEAR // 100, abs(rules.total.start))
        step = (NEAR - free) // (moves + rules.deck_size)
        for pair in pairs:
            ways = [(self._traits_of(pair)["after.total"], self._is_played(pair))]
            if pair.new and rules.turn_up:
                ways.append((self._turned_up(rules, pair.new), solver.all()))
            for result, is_possible in ways:
                falls = solver.all(result < total - step, result < -free)
                rises = solver.all(result > total + step, result > free)
                if solver.example(is_possible, self._is_near(True), solver.any(falls, rises)):
                    return False
        return True

    # Terms

    def _traits_of(self, pair: Pair) -> Traits:
        if pair.name not in self._traits:
            traits = pair.traits(self._choice, self._situation, self._solver.results)
            self._traits[pair.name] = {**traits, "card": self._card}
        return self._traits[pair.name]

    def _turned_up(self, rules: Ruleset, card: Card) -> Any:
        players = self._situation.players_in
        now = Situation(self._situation.total, players, 1, 0, 1, 1, players, players, 0, "")
        return self._solver.results(lambda: [turned_up_total(rules, card, now)])[0]

    def _is_played(self, pair: Pair) -> Term:
        solver, copies = self._solver, self._situation.copies
        choices = [self._numbers[c] if isinstance(c, str) else c or 0 for c in pair.choices]
        most = min(pair.old.count, pair.new.count) if pair.old and pair.new else 0
        held = solver.all(copies >= min(most, 1), copies <= most)
        return solver.all(self._card == fold(pair.name), solver.among(self._choice, choices), held)

    def _is_near(self, is_near: bool) -> Term:
        near = self._solver.all(self._situation.total >= -NEAR, self._situation.total <= NEAR)
        return near if is_near else self._solver.none(near)


class _Sorter:
    """Cuts the moves that differ, among those that the solver now assumes, into regions."""

    def __init__(
        self,
        solver: Solver,
        traits: Traits,
        words: list[str],
        pairs: tuple[Pair, ...],
        is_own: bool,
    ) -> None:
        self._solver, self._traits, self._words = solver, traits, words
        self._pairs, self._is_own = pairs, is_own

    def regions(self) -> list[Region]:
        """The broadest come first."""
        return sorted(self._regions(), key=lambda region: len(region.when))

    def _regions(self) -> Iterator[Region]:
        differing: Pins = {"differs": (Span(1, 1),), "own": (Span(self._is_own, self._is_own),)}
        found: list[Term] = []
        while model := self._solver.example(self._holds(differing), self._solver.none(*found)):
            kind = {**differing, **self._pinned(model, _KINDS_OF_DIFFERENCE)}
            found.append(self._holds(kind))
            for pins in self._by_amounts(kind):
                with self._solver.assuming(self._context(kind)):
                    regions = self._described(pins)
                yield from regions

    def _holds(self, pins: Mapping[str, Values]) -> Term:
        solver, tests = self._solver, []
        for name, values in pins.items():
            value = self._traits[name]
            ways = (
                value == each if isinstance(each, str) else solver.all(*each.tests(value))
                for each in values
            )
            tests.append(solver.any(*ways))
        return solver.all(*tests)

    def _pinned(self, model: Model, names: Sequence[str]) -> Pins:
        return {name: (Span(value := model(self._traits[name]), value),) for name in names}

    def _context(self, kind: Pins) -> Term:
        """What goes without saying: that the move can be made, and whether it busts in both."""
        for name in ("legal", "bust"):
            if kind[f"before.{name}"] != kind[f"after.{name}"]:
                return self._solver.any(*(self._traits[f"{side}.legal"] for side in SIDES))
        return self._holds({key: kind[key] for key in kind if key.endswith((".legal", ".bust"))})

    # What the move does

    def _by_amounts(self, kind: Pins) -> list[Pins]:
        """The parts in which each side does one definite thing; or the whole, if they are many."""
        fields = [name for name in FIELDS if kind[f"differs.{name}"] == (Span(1, 1),)]
        follows_the_card = not self._is_own and kind["after.bust"] == (Span(0, 0),)
        fixed, varying = dict(kind), []
        for name in (f"{side}.{field}" for field in fields for side in SIDES):
            # A total is best told by what the move added to it, if that does not vary.
            side, _, field = name.partition(".")
            added = f"{side}.added_later" if follows_the_card else f"{side}.added"
            ways = [added, name] if field == "total" else [name]
            if constant := next(filter(None, (self._constant(way, kind) for way in ways)), None):
                fixed |= constant
            else:
                varying.append(ways[0])
        parts = self._distinct(varying, fixed, _MOST_PARTS)
        return [fixed] if parts is None else [{**fixed, **part} for part in parts]

    def _constant(self, name: str, within: Pins) -> Pins | None:
        values = self._distinct([name], within, 1)
        return values[0] if values else None

    def _distinct(self, names: Sequence[str], within: Pins, most: int) -> list[Pins] | None:
        """Each combination of values that these traits take there; None if there are more."""
        solver, found = self._solver, list[Pins]()
        with solver.assuming(self._holds(within)):
            while model := solver.example():
                if len(found) == most:
                    return None
                found.append(self._pinned(model, names))
                solver.assume(solver.none(self._holds(found[-1])))
        return found

    # When it does so

    def _described(self, pins: Pins) -> list[Region]:
        """One region, or a few if the values of one variable cut it into parts that can be told."""
        whole = self._region(pins)
        for name in () if whole.is_exact else whole.variables:
            parts = self._distinct([name], pins, _MOST_PARTS) or []
            regions = [self._region({**pins, **self._as_words(part)}) for part in parts]
            if len(regions) > 1 and all(region.is_exact for region in regions):
                return regions
        return [whole]

    def _region(self, pins: Pins) -> Region:
        variables = tuple(self._variables(pins))
        ranges = {name: self._values(name, pins) for name in variables}
        is_exact = not self._solver.example(*self._beyond(ranges, pins))
        for name in () if is_exact else ranges:
            holes = self._few_values(name, *self._beyond(ranges, pins))
            if holes and not self._solver.example(self._holds(pins), self._holds({name: holes})):
                ranges[name], is_exact = Span.without(ranges[name], holes), True
                break
        for name in list(ranges):
            values = ranges.pop(name)
            if (plainest := self._plainest(name, values, ranges)) != EVERYTHING:
                ranges[name] = plainest
        return Region(self._pairs, self._is_own, pins, variables, ranges, is_exact)

    def _beyond(self, outer: Pins, inner: Pins) -> tuple[Term, Term]:
        return self._holds(outer), self._solver.none(self._holds(inner))

    def _few_values(self, name: str, *conditions: Term) -> Values:
        """The numbers that a variable can be under these conditions, or none if they are many."""
        with self._solver.assuming(*conditions):
            found = None if self._is_word(name) else self._distinct([name], {}, _MOST_HOLES)
        return Span.joining(each[name][0].low for each in found or ())

    def _plainest(self, name: str, values: Values, others: Pins) -> Values:
        """The shortest way to say these values, given what is said of the other variables."""
        excluded, ways = self._beyond(others, {name: values}), [EVERYTHING]
        if not self._is_word(name) and (low := values[0].low) != (high := values[-1].high):
            ways += [(Span(None, high),), (Span(low, None),), (Span(low, high),)]
            if holes := self._few_values(name, *excluded):
                ways.append(Span.without(EVERYTHING, holes))
        fitting = (
            way for way in ways if not self._solver.example(*excluded, self._holds({name: way}))
        )
        return next(fitting, values)

    def _variables(self, pins: Pins) -> list[str]:
        """Those on which the region depends, the least telling first."""
        solver, holds = self._solver, self._holds(pins)
        names, seen = [], list[Symbol]()
        for name in ("card", "choice", *Situation._fields):
            value = self._traits[name]
            if not isinstance(value, Symbol) or any(value is other for other in seen):
                continue
            seen.append(value)
            elsewhere = solver.substitute(holds, value, solver.variable(name))
            if solver.example(holds, solver.none(elsewhere)):
                names.append(name)
        if self._is_own:
            return names
        return [name for name in names if name != "choice"] + ["made"] * ("total" in names)

    def _values(self, name: str, pins: Pins) -> Values:
        """The values that a variable takes in the region, or else the range in which they lie."""
        most = len(self._words) if self._is_word(name) else _MOST_VALUES_LISTED
        listed = self._distinct([name], pins, most)
        if listed is not None and self._is_word(name):
            words = {self._as_words(each)[name][0] for each in listed}
            return tuple(word for word in self._words if word in words)
        if listed is not None:
            return Span.joining(each[name][0].low for each in listed)
        value, holds = self._traits[name], self._holds(pins)
        low, high = self._solver.least(value, holds), self._solver.least(-value, holds)
        assert low is not None
        assert high is not None
        # Where the near totals end is no part of either game.
        edge, high = NEAR // 2, -high
        return (Span(None if low < -edge < high else low, None if low < edge < high else high),)

    def _is_word(self, name: str) -> bool:
        if name == "choice":
            return any(isinstance(choice, str) for choice in self._pairs[0].choices)
        return name in _WORDS

    def _as_words(self, pins: Pins) -> Pins:
        return {
            name: tuple(self._words[each.low] for each in values) if self._is_word(name) else values
            for name, values in pins.items()
        }
