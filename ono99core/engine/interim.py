"""For the prover and the witness search, until they run the table itself."""

from ..rules import Ruleset, Tokens


def settle_tokens(
    rule: Tokens, tokens: int, gained: int, lost: int, eliminate: bool, last: bool
) -> tuple[int, bool]:
    """Step 3 for one player, who may be the `last` one in: their tokens, and if they are out."""
    tokens = tokens + gained if rule.max is None else min(tokens + gained, rule.max)
    if last:
        return tokens, False
    fewest_to_stay = 1 if rule.eliminated == "at_zero" else 0
    if eliminate or (lost > 0 and tokens - lost < fewest_to_stay):
        return 0, True
    return tokens - lost, False


def next_seat(
    players_in: tuple[int, ...], seat: int, direction: int, skip: int = 0, picked: int | None = None
) -> int:
    """Who moves after `seat`. Both it and the picked seat may be out."""
    start = seat if picked is None else picked
    if start in players_in:
        index = players_in.index(start)
        steps = skip + 1 if picked is None else skip
    else:
        clockwise_neighbour = sum(other < start for other in players_in)
        index = clockwise_neighbour if direction > 0 else clockwise_neighbour - 1
        steps = skip
    return players_in[(index + steps * direction) % len(players_in)]


def lowest_total(rules: Ruleset) -> int:
    return rules.total.lowest
