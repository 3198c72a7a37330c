"""What each section of a rulebook says, sentence by sentence.

A rule is given only if the game can come to it.
"""

from collections.abc import Iterable, Iterator

from ...common import listed, quote
from ..models.declarations import Touch
from ..models.effects import Action, Branch, Effect, count_naming, touches, walk_effects
from ..models.ruleset import all_effects, variables_read
from ..reach import action_names, most_left_after_a_deal, most_turned_up
from .conditions import condition, spelled
from .course import Course
from .effects import EffectWords

Sentences = Iterator[str]

# Among sentences, the start of a new paragraph.
BREAK = "\n"

_CROSSINGS = {
    "lands on": "To land on a number, the total must move there: staying on it does not count.",
    "jumps over": "To jump over a number, the total must pass it without stopping, up or down.",
}
_STARTERS = {
    "rotate": "the next player clockwise from the one who started the last round",
    "loser": "the player whose move ended the last round",
    "after_loser": "the next player clockwise from the one whose move ended the last round",
    "random": "chosen by lot",
}
_LAPSES = "Whatever an earlier card of your turn had in store for the next player is forgotten."


def introduction(game: Course) -> Sentences:
    rules, sizes = game.rules, [str(size) for size in game.rules.table_sizes]
    yield from (rules.description, BREAK)
    players = f"{sizes[0]} to {sizes[-1]} players"
    if rules.teams or len(sizes) == 1:
        players = f"{listed(sizes, 'or')} players"
    if rules.teams:
        players += f" in {spelled(rules.teams, 'team')}"
    yield f"For {players}, with a deck of {rules.deck_size} cards."
    on_a_bust = [each for each in walk_effects(rules.bust.effects) if isinstance(each, Action)]
    for_the_mover = action_names(each for each in on_a_bust if each.who == "mover") & game.used
    is_costly = for_the_mover & {"lose", "eliminate"} and not for_the_mover & {"gain", "win"}
    aim = ""
    if rules.points and game.has_points:
        aim = f", and try to end with the {rules.points.winner} points"
    elif game.reach.goes_above and is_costly:
        aim = f", and try not to take it above {rules.total.limit}"
    yield f"You take turns to play cards that change a running total{aim}."


def setting_up(game: Course) -> Sentences:
    rules = game.rules
    if rules.teams:
        yield "Make teams of the same size, and sit so that the teams take turns round the table."
    if game.has_tokens and rules.tokens.start:
        yield f"Give each player {spelled(rules.tokens.start, 'token')}."
    if game.has_points:
        yield "Keep a score for each player, starting from 0 points."
    if rules.hand_size == "all":
        deal, rest = "out the deck, so that everyone has the same number of cards", "Any left over"
    else:
        deal, rest = f"{spelled(rules.hand_size, 'card')} to each player", "The rest"
    yield f"Pick a dealer, who shuffles and deals {deal}. Keep your cards hidden."
    if most_left_after_a_deal(rules) and rules.turn_up != "rest":
        is_stock = game.draws or rules.turn_up or "stock_size" in variables_read(rules)
        yield f"{rest}, face down, are {'the stock' if is_stock else 'not used in this round'}."
    elif "stock_size" in variables_read(rules):
        yield "No cards are kept back, so the stock is empty when play begins."
    yield from (BREAK, f"The total starts at {rules.total.start}.")
    if most_turned_up(rules):
        if rules.turn_up == "rest":
            yield "Turn up any cards left over, one by one, to begin the discards."
        else:
            yield f"Turn up {spelled(rules.turn_up, 'card')} from the stock to begin the discards."
        yield "A card that is turned up changes the total as usual, but does nothing else."
        if any(card.choices for card in rules.cards):
            yield "If it offers a choice, take the first that is listed."
    yield "The player on the dealer's left goes first, and play runs clockwise."


def your_turn(game: Course) -> Sentences:
    yield "Play a card face up on the discards, do what it says, and call out the new total."
    for paragraph in (_drawing, _owing, _other_players, _the_pile, _bounds_of_the_total):
        yield from (*paragraph(game), BREAK)


def _drawing(game: Course) -> Sentences:
    rules, hand = game.rules, spelled(game.rules.refill_size, "card")
    if rules.draw == "never":
        yield f"Do not draw a new card{' unless a rule says so' if game.draws else ''}."
    elif rules.refill_to:
        yield f"Then, if you hold fewer than {hand}, draw from the stock until you hold that many."
    else:
        yield f"Then draw from the stock until you hold {hand} again."
        if "draw" in game.used:
            yield "If you hold more than that, you keep them all."
    if rules.draw == "after_card" and game.used & {"draw", "swap_hands"}:
        yield "Fill your hand before any swap of hands or extra draw that a rule asks for."
    if game.draws and rules.reshuffle:
        kept = "" if rules.reshuffle == "all" else " but the top one"
        yield f"If the stock runs out, shuffle all the discards{kept} to make a new one."
    elif game.draws:
        yield "Once the stock has run out, nobody draws."
    if game.hands_run_out:
        yield BREAK
        yield "A player with no cards is passed over. When nobody has a card left, the round ends."


def _owing(game: Course) -> Sentences:
    if any(live.amount.most > 1 for live in game.of("force")):
        when = {"after_card": ", drawing after each", "after_turn": ", and draw only at the end"}
        yield "You usually owe one card, which means that you play one in your turn."
        yield f"When you owe more, play them one at a time{when.get(game.rules.draw, '')}."
        if game.rules.draw == "after_turn" or game.hands_run_out:
            yield "If your hand runs out, your turn ends."
        yield "If several of your cards make the next player owe, only the last of them counts."
        if Touch.NEXT_MOVER in game.touched:
            yield "Who goes next is settled when your turn ends."


def _other_players(game: Course) -> Sentences:
    rules, actions = game.rules, [live.action for live in game.reach.live]
    if any(count_naming(walk_effects(card.effects + rules.after_card)) > 1 for card in rules.cards):
        yield "You choose only one player for a card, however many things it does to them."
    if "skip" in game.used and touches(a for a in actions if a.name != "skip") & Touch.NEXT_MOVER:
        yield "Skips are counted on from the player who would have gone next."
    if rules.teams and any(action.who != "mover" for action in actions):
        yield "Where a rule speaks of other players, your own team is among them."


def _the_pile(game: Course) -> Sentences:
    if Touch.PILE_COUNT in game.touched or "cards_laid" in variables_read(game.rules):
        yield "The pile is the cards that have been played in this round."
    if Touch.PILE_COUNT in game.touched:
        yield "When a new pile starts, those cards no longer count."


def _bounds_of_the_total(game: Course) -> Sentences:
    total, reach = game.rules.total, game.reach
    if reach.held_to_floor and total.below_floor == "stop":
        yield f"The total never goes below {total.floor}: whatever would take it lower stops there."
    elif reach.held_to_floor:
        yield f"If anything but a played card takes the total below {total.floor}, it stops there."
    elif reach.totals.least < 0 <= total.start:
        yield "No rule stops the total from going below 0."
    if reach.held_to_limit:
        yield f"If anything but a played card takes the total above {total.limit}, it stops there."


def going_bust(game: Course) -> Sentences:
    rules, reach = game.rules, game.reach
    if not reach.can_bust:
        return
    ends = {"above": rules.total.limit} if reach.goes_above else {}
    ends |= {"below": rules.total.floor} if reach.goes_below else {}
    beyond = listed([f"{side} {end}" for side, end in ends.items()], "or")
    safe = (
        f"exactly {listed([str(end) for end in ends.values()])} {'are' if len(ends) > 1 else 'is'}"
    )
    if ends and rules.bust.voluntary:
        yield f"If your card takes the total {beyond}, you go bust; {safe} safe."
        yield "You may play such a card even if you hold a safe one."
        yield "It stays on the discards, but does nothing."
    elif ends:
        yield f"You may not play a card that takes the total {beyond}; {safe} safe."
    told = game.words.told(rules.bust.effects)
    round_goes_on = not touches(told) & (Touch.ROUND_END | Touch.GAME_END)
    if game.only_passes:
        yield "You must play a card if you can. If you cannot, you pass, which costs you nothing."
    else:
        if reach.gets_stuck or not (ends and rules.bust.voluntary):
            yield "If you have no card that you may play, you are stuck, and go bust."
        yield BREAK
        possible = touches(walk_effects(told))
        if Touch.NEXT_MOVER in possible or not round_goes_on:
            yield game.words.text(told, "a bust ")
        else:
            yield from ("A bust ends your turn.", game.words.text(told, "it ") if told else "")
        if round_goes_on and Touch.TOTAL not in possible:
            yield "The total stays as it was."
    if round_goes_on and "force" in game.used:
        yield _LAPSES
    yield from _terms(game.words, told)


def _terms(words: EffectWords, effects: Iterable[Effect]) -> Sentences:
    """Explains the words "land on" and "jump over", where these effects use them."""
    told = walk_effects(words.told(effects))
    branches = [effect for effect in told if isinstance(effect, Branch) and not effect.say]
    verbs = {crossing.verb for branch in branches for crossing in branch.condition.crossings}
    yield BREAK
    yield from (meaning for verb, meaning in _CROSSINGS.items() if verb in verbs)


def the_cards(game: Course) -> Sentences:
    return _terms(
        game.words, (e for card in game.rules.cards if not card.say for e in card.effects)
    )


def after_each_card(game: Course) -> Sentences:
    if told := game.words.told(game.rules.after_card):
        may_bust = game.reach.can_bust and game.rules.bust.voluntary
        these = "these rules in order" if len(told) > 1 else "this rule"
        unless = ", unless you went bust" if may_bust else ""
        yield f"Once your card has done what it says, follow {these}{unless}."
        for effect in told:
            yield from (BREAK, game.words.text([effect], "your card "))
        yield from _terms(game.words, told)


def tokens(game: Course) -> Sentences:
    if not game.has_tokens:
        return
    rule = game.rules.tokens
    if not game.tokens_run_out:
        loses = "lose" in game.used
        why = "Nobody can lose enough tokens to go out" if loses else "Nothing takes tokens away"
        yield f"{why}, and they do not decide who wins. They are only a tally."
    elif rule.eliminated == "at_zero":
        yield "Tokens are your lives. When you lose your last one, you are out of the game."
    else:
        yield "Tokens keep you in the game. With no tokens, you still play on."
        yield "You are out when you must lose a token that you do not have."
    moves = (
        game.rules.bust.effects,
        *(c.effects + game.rules.after_card for c in game.rules.cards),
    )
    if game.tokens_run_out and any(_losers(effects) > {"mover"} for effects in moves):
        yield "If a move costs several players tokens, you pay last, and only if another is in."
    if "gain" in game.used:
        yield "Tokens that you win come from a common supply."
        if rule.max is not None:
            yield f"Nobody can hold more than {spelled(rule.max, 'token')}."


def _losers(effects: Iterable[Effect]) -> set[str]:
    return {e.who for e in walk_effects(effects) if isinstance(e, Action) and e.name == "lose"}


def leaving_play(game: Course) -> Sentences:
    if game.goes_on_without_someone:
        yield (
            "A player who is out of the game puts their cards face up under the discards, and "
            "takes no more turns."
        )
    if Touch.PRESENCE in game.touched:
        yield BREAK
        yield (
            "A player who is out of the round puts their cards face up under the discards. They "
            "take no turns, and nothing that is done to other players touches them, until the "
            "round ends. It ends as soon as only one player is left in it."
        )


def a_new_round(game: Course) -> Sentences:
    rules, some_are_out = game.rules, game.goes_on_without_someone
    if not game.rounds_end or game.last_round == 1:
        return
    players = "those still in" if some_are_out else "everyone"
    yield f"When a round ends, gather all the cards, shuffle, and deal as before to {players}."
    stakes = {"tokens": game.has_tokens, "points": game.has_points}
    if any(stakes.values()):
        yield f"Players keep their {listed([stake for stake in stakes if stakes[stake]])}."
    direction = ""
    if Touch.DIRECTION in game.touched:
        is_kept = rules.next_direction == "kept"
        direction = (
            ", but play keeps its direction" if is_kept else ", and play runs clockwise again"
        )
    yield f"The total goes back to {rules.total.start}{direction}."
    if most_turned_up(rules):
        yield "Turn up cards as at the start."
    starter = _STARTERS[rules.next_starter]
    if some_are_out and rules.next_starter == "loser":
        starter += " (or, if they are out, the next one clockwise)"
    yield f"The first to play is {starter}; the player on their right deals."


def winning(game: Course) -> Sentences:
    rules, side = game.rules, "team" if game.rules.teams else "player"
    if game.goes_on_without_someone:
        yield "The last team with a player in wins." if rules.teams else "The last player in wins."
    if "win" in game.used:
        won = _occasion(game, "win", who="you") or "a rule above says that you win"
        winner = "your team wins" if rules.teams else "you alone win"
        yield f"If {won}, the game ends at once, and {winner}."
    has_another_end = game.goes_on_without_someone or "win" in game.used
    if endings := list(_endings(game, side)):
        yield f"The game {'also ends' if has_another_end else 'ends'} {', or '.join(endings)}."
        if rules.points and game.has_points:
            among = "Of those still in, the" if game.ways_out else "The"
            yield f"{among} {side} with the {rules.points.winner} points wins."
            yield "A tie is a shared win."
        elif game.ways_out:
            yield f"Every {side} that is still in then wins."
        else:
            yield "Nobody can be out by then, so everyone wins together."
    elif not has_another_end:
        yield "Nothing in these rules ends the game, so agree when to stop."
    if rules.teams and game.has_points:
        yield "A team's points are those of all its players, added together."
    if rules.teams and game.ways_out:
        yield "A team is in while any of its players is. Those who are out still win with it."


def _endings(game: Course, side: str) -> Iterator[str]:
    points, rounds = game.rules.points, game.last_round
    if points and points.goal and game.has_points:
        yield f"as soon as a {side} has {spelled(points.goal, 'point')} or more"
    if rounds and game.rounds_end:
        yield "when the round does" if rounds == 1 else f"after {spelled(rounds, 'round')}"
    if "end_game" in game.used:
        yield f"when {_occasion(game, 'end_game') or 'a rule above says so'}"


def _occasion(game: Course, name: str, who: str = "someone") -> str | None:
    """When the effect runs, if it stands in one place and that is quickly said."""
    rules, is_you = game.rules, who == "you"
    if sum(isinstance(each, Action) and each.name == name for each in all_effects(rules)) != 1:
        return None
    if name in action_names(rules.bust.effects):
        return f"{who} {'go' if is_you else 'goes'} bust"
    for card in rules.cards:
        if name in action_names(card.effects):
            may_bust = rules.bust.voluntary and game.reach.can_bust
            is_risky = may_bust and Touch.TOTAL in touches(walk_effects(card.effects))
            safely = " without going bust" if is_risky else ""
            return f"{who} {'play' if is_you else 'plays'} the card {quote(card.name)}{safely}"
    match rules.after_card:
        case [Branch(condition=test, then=then), *_] if name in action_names(then):
            if test.variables == {"total"}:
                return f"{condition(test.tree)} after {'your' if is_you else 'a'} card"
    return None
