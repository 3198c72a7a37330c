"""Witnesses and candidates, told in plain words."""

from collections.abc import Iterable

from ..common import counted, listed, quote
from ..engine import (
    Eliminated,
    Game,
    GameOver,
    Played,
    PointsChanged,
    SatOut,
    TokensChanged,
    describe,
    outcome_phrase,
)
from ..rules import STUCK
from .facts import ASKED_FIELDS, Facts

_MOST_MOVES_TOLD = 8

# Words for what the engine has none for. A number has a phrase and its noun, and a truth value has
# the phrases for true and for false.
_NUMBERS = {
    "total_before": ("the total was {}", ""),
    "attempted_total": ("the card would make {}", ""),
    "total": ("the total becomes {}", ""),
    "round": ("it is round {}", ""),
    "players_in": ("the game has {} in", "player"),
    "players_present": ("the round has {} in it", "player"),
    "players_active": ("cards are held by {}", "player"),
    "owed": ("the mover owes {}", "card"),
    "played": ("the mover has played {} this turn", "card"),
    "held": ("the mover holds {}", "card"),
    "copies": ("the mover holds {} of that card", ""),
    "cards_laid": ("the move follows {} laid", "card"),
    "deck_size": ("the deck has {}", "card"),
    "busts": ("the mover has bust {}", "time"),
    "tokens_before": ("the mover had {}", "token"),
    "tokens": ("the mover is left with {}", "token"),
    "tokens_in_play": ("the players have {} in all", "token"),
    "points_before": ("the mover had {}", "point"),
    "points": ("the mover now has {}", "point"),
    "players_in_after": ("the move leaves {} in", "player"),
    "direction_before": ("the direction was {}", ""),
    "direction": ("the direction is now {}", ""),
    "next_player": ("'next_player' is {}", ""),
    "next_owes": ("whoever moves next owes {}", "card"),
    "winners": ("the game has {}", "winner"),
}
_TRUTHS = {
    "bust": ("it is a bust", "it is not a bust"),
    "eliminated": ("the mover is eliminated", "the mover stays in"),
    "new_round": ("a new round is dealt", "no new round is dealt"),
    "game_over": ("the game is over", "the game goes on"),
}


def state(facts: Facts, names: Iterable[str]) -> str:
    """Those facts as a clause, or nothing if none of them has words."""
    wanted = set(names)
    phrases = [
        phrase.format(counted(facts[name], noun) if noun else facts[name])
        for name, (phrase, noun) in _NUMBERS.items()
        if name in wanted
    ]
    if "last_card" in wanted:
        last = facts["last_card"]
        phrases.append(f"the last card was {quote(last)}" if last else "no card has been laid")
    phrases += [yes if facts[name] else no for name, (yes, no) in _TRUTHS.items() if name in wanted]
    asked = (outcome_phrase(name, facts[name]) for name in ASKED_FIELDS if name in wanted)
    return listed([*phrases, *(f"the move {phrase}" for phrase in asked if phrase)])


def tell(game: Game) -> str:
    """How a game came to its last move, and what that move did."""
    table = f"With {game.players} players"
    if not game.move_number:
        return f"{table}, at the deal."
    *earlier, _ = game.moves
    if not earlier:
        lead = "at the first move"
    elif len(earlier) <= _MOST_MOVES_TOLD:
        lead = f"after {listed([quote(move) for move in earlier])}"
    else:
        rounds = game.rewind(len(earlier)).round
        lead = f"after {len(earlier)} moves" + (f", in round {rounds}" if rounds > 1 else "")
    told = [
        describe(event)
        for event in game.events()
        if event.move_number == game.move_number
        and isinstance(
            event, Played | PointsChanged | TokensChanged | SatOut | Eliminated | GameOver
        )
    ]
    return " ".join([f"{table}, {lead}:", *told])


def suspect(candidate: Facts, names: Iterable[str]) -> str:
    """A move that the prover could not rule out."""
    move = "a player stuck" if candidate["card"] == STUCK else f"{quote(candidate['card'])} played"
    return f"{move} where {state(candidate, {'total_before', *names} & candidate.keys())}"
