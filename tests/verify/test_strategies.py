"""What the strategies promise to cover, they cover."""

import json
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis.errors import InvalidArgument

from ono99core.rules import EFFECTS, VARIABLES, WHO, variables_read
from ono99core.verify.strategies import rulesets


def sample(strategy, size):
    found = []

    @settings(max_examples=size, derandomize=True, phases=[Phase.generate])
    @given(strategy)
    def collect(rules):
        found.append(rules)

    collect()
    return found


def test_format_2_brings_every_effect_setting_and_variable():
    found = sample(rulesets(format=2), 200)
    play = json.dumps([rules.to_dict() for rules in found])
    values = ("never", "all", "rest", "bust", "fewest", *EFFECTS, *(WHO.keys() - {"mover"}))
    assert not [value for value in values if not re.search(f'[:\\[,{{] ?"{value}"', play)]
    for text in ('"limit": null', '"reshuffle": false', "lands on", "jumps over"):
        assert text in play
    assert {rules.format for rules in found} == {1, 2}
    read = {name for rules in found for name in variables_read(rules)}
    assert read >= {name for name, spec in VARIABLES.items() if spec.format == 2}


def test_claims_use_every_variable():
    found = sample(rulesets(claims=20, format=2), 50)
    assert {n for rules in found for claim in rules.claims for n in claim.variables} == {*VARIABLES}


@pytest.mark.parametrize("table_claims", [None, True])
def test_format_1_brings_newer_claims_only_if_asked(table_claims):
    found = sample(rulesets(claims=2, format=1, table_claims=table_claims), 40)
    assert {rules.format for rules in found} == {1}
    assert any(claim.is_new for rules in found for claim in rules.claims) == bool(table_claims)


def test_an_unknown_format_is_refused():
    with pytest.raises(InvalidArgument, match="1 or 2"):
        sample(rulesets(format=3), 1)
