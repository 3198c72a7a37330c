"""`ono99 rules`."""

import click

from ...rules import Ruleset, load_rules, shipped_groups
from .output import json_option, print_json


@click.command("rules")
@json_option
def command(as_json: bool) -> None:
    """List the shipped games."""
    groups = {
        title: {name: load_rules(name) for name in names}
        for title, names in shipped_groups().items()
    }
    if as_json:
        rows = [
            {
                "name": name,
                "title": rules.name,
                "description": rules.description,
                "group": title,
                "format": rules.format,
                "players": rules.players.model_dump(),
                "limit": rules.total.limit,
                "deck_size": rules.deck_size,
            }
            for title, games in groups.items()
            for name, rules in games.items()
        ]
        print_json({"rulesets": rows})
        return
    width = max(len(name) for games in groups.values() for name in games)
    indent = " " * (width + 2)
    for title, games in groups.items():
        click.secho(f"{title}\n{'-' * len(title)}", bold=True)
        for name, rules in games.items():
            click.echo(f"{name:<{width}}  {rules.name}: {_facts(rules)}")
            click.echo(click.wrap_text(rules.description, 80, indent, indent))
        click.echo()
    click.echo("'ono99 explain NAME' gives a game's rules, and 'ono99 play NAME' deals it.")


def _facts(rules: Ruleset) -> str:
    limit = "no limit" if rules.total.limit is None else f"limit {rules.total.limit}"
    fewest, most = rules.table_sizes[0], rules.table_sizes[-1]
    players = f"{fewest}-{most}" if fewest < most else most
    return f"{players} players, {rules.deck_size} cards, {limit}"
