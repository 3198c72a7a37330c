"""From a file to a `Ruleset`. Names that `ono99core` does not re-export serve the other layers."""

from .book import explain_card, rulebook, rulebook_sections
from .effects import EFFECTS, Action, Branch, Effect, walk_effects
from .errors import OnoError, Problem, RulesError, suggest
from .expressions import Expression
from .fields import FORFEIT, STUCK
from .limits import MOST_PER_EFFECT, TOTAL_BOUND
from .loader import load_rules, parent_name, parse_rules, rules_from_dict
from .models import (
    USUAL_PLAYERS,
    Card,
    Choice,
    Claim,
    Ruleset,
    Tokens,
    all_effects,
    usual_players,
    variables_read,
)
from .schema import ruleset_schema
from .shipped import data_folder, install_advice, require_extra, shipped_rulesets
from .starter import starter_text
from .text import counted, fold, listed, printable, quote, read_integer

__all__ = [
    "EFFECTS",
    "FORFEIT",
    "MOST_PER_EFFECT",
    "STUCK",
    "TOTAL_BOUND",
    "USUAL_PLAYERS",
    "Action",
    "Branch",
    "Card",
    "Choice",
    "Claim",
    "Effect",
    "Expression",
    "OnoError",
    "Problem",
    "RulesError",
    "Ruleset",
    "Tokens",
    "all_effects",
    "counted",
    "data_folder",
    "explain_card",
    "fold",
    "install_advice",
    "listed",
    "load_rules",
    "parent_name",
    "parse_rules",
    "printable",
    "quote",
    "read_integer",
    "require_extra",
    "rulebook",
    "rulebook_sections",
    "rules_from_dict",
    "ruleset_schema",
    "shipped_rulesets",
    "starter_text",
    "suggest",
    "usual_players",
    "variables_read",
    "walk_effects",
]
