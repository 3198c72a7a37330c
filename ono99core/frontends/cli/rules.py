"""`ono99 rules`."""

import click

from ...rules import load_rules, shipped_rulesets
from .output import json_option, print_json


@click.command("rules")
@json_option
def command(as_json: bool) -> None:
    """List the shipped games."""
    games = {name: load_rules(name) for name in shipped_rulesets()}
    if as_json:
        rows = [
            {
                "name": name,
                "title": rules.name,
                "description": rules.description,
                "players": rules.players.model_dump(),
                "limit": rules.total.limit,
                "deck_size": len(rules.deck),
            }
            for name, rules in games.items()
        ]
        print_json({"rulesets": rows})
        return
    width = max(map(len, games))
    indent = " " * (width + 2)
    for name, rules in games.items():
        facts = f"{rules.players.min}-{rules.players.max} players, {len(rules.deck)} cards"
        click.echo(f"{name:<{width}}  {rules.name}: {facts}, limit {rules.total.limit}")
        click.echo(click.wrap_text(rules.description, 80, indent, indent))
