"""From a file to a `Ruleset`. Names that `ono99core` does not re-export serve the other layers."""

# mypy: implicit-reexport
# ruff: noqa: F401
from .english.book import (
    explain_after_card,
    explain_bust,
    explain_card,
    rulebook,
    rulebook_document,
    rulebook_sections,
)
from .errors import Fix, Problem, RulesError
from .loading import (
    Ruleset,
    line_of_claim,
    load_rules,
    load_through,
    make_rules,
    parent_name,
    parent_of,
    parse_rules,
    rules_from_dict,
)
from .models.cards import COLORS, Card, Choice
from .models.claims import Claim
from .models.declarations import WHO, Told, Touch, fact
from .models.effects import Action, Branch, Effect, count_naming, walk_effects
from .models.expressions import (
    COMPARISONS,
    Arithmetic,
    Comparison,
    Constant,
    Crossing,
    Expression,
    Logic,
    Node,
    Operation,
    Options,
    Prefix,
    Variable,
)
from .models.fields import FORFEIT, STUCK
from .models.formats import settings_to_choose
from .models.limits import MOST_CARDS_LAID, MOST_HELD, MOST_PER_EFFECT, NEWEST_FORMAT, TOTAL_BOUND
from .models.outcome import ASKED, EFFECTS, Outcome, fields_beyond, fields_touching
from .models.parser import OPERATORS
from .models.ruleset import (
    all_effects,
    constants_compared,
    hands_stay_full,
    may_be_stuck,
    rules_of_play,
    touched_by,
    variables_read,
)
from .models.schema import ruleset_schema
from .models.settings import USUAL_PLAYERS
from .models.variables import ON_THE_TABLE, VARIABLES, Place, Situation, variables_in
from .reach import live_effects, most_turned_up
from .reading.shipped import shipped_groups, shipped_path, shipped_rulesets
from .starter import starter_text
