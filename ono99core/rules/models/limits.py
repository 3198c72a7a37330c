"""The sizes past which a ruleset is refused, each with the name that its refusal carries."""

from typing import NamedTuple

from ..errors import Fault

NEWEST_FORMAT = 3
TOTAL_BOUND = 1_000_000_000
MOST_PER_EFFECT = 100
MOST_POINTS_PER_EFFECT = 1_000
MOST_CARDS_LAID = 1_000_000


class Limit(NamedTuple):
    code: str
    most: int
    unit: str

    def fault(self) -> Fault:
        return Fault(self.code, f"past the limit of {self.most:,} {self.unit}", most=self.most)

    def check(self, size: int) -> None:
        if size > self.most:
            raise self.fault()


FILE_SIZE = Limit("limit_file_size", 2**20, "bytes (1 MB) in a file; make it shorter")
EXPANDED_SIZE = Limit(
    "limit_expanded_size", 2**24, "characters once aliases are expanded; use fewer aliases"
)
NESTING = Limit("limit_nesting", 32, "levels of nesting; nest it less deep")
NODES = Limit("limit_nodes", 100_000, "nodes (keys and values) once aliases are expanded")
EXTENDS = Limit("limit_extends", 16, "levels of 'extends'; make the chain less deep")
PLAYERS = Limit("limit_players", 50, "players")
HAND_SIZE = Limit("limit_hand_size", 100, "cards in a hand")
MOST_HELD = HAND_SIZE.most
CARD_KINDS = Limit("limit_card_kinds", 200, "kinds of card")
DECK_SIZE = Limit("limit_deck_size", 10_000, "cards in the deck")
CARD_CHOICES = Limit("limit_card_choices", 1_000, "choices for a card")
RULESET_CHOICES = Limit("limit_ruleset_choices", 2_000, "choices in a ruleset")
EFFECTS = Limit("limit_effects", 100, "effects in one place, counting each 'if' and all inside it")
CLAIMS = Limit("limit_claims", 200, "claims")
NAME_LENGTH = Limit("limit_name_length", 40, "characters in a name")
NUMBER = Limit("limit_number", 1_000_000, "either side of zero for a number")
EXPRESSION_LENGTH = Limit("limit_expression_length", 500, "characters in an expression")
EXPRESSION_NESTING = Limit("limit_expression_nesting", 32, "levels of nesting in an expression")
MAGNITUDE = Limit(
    "limit_magnitude", 2**53, "(2^53) that any part of an expression could reach; multiply by less"
)
