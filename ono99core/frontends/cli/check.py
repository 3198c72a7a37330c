"""`ono99 check`."""

import click

from ...common import counted, printable
from ...rules import RulesError, load_rules
from .output import exit_status, json_option, print_json


@click.command("check")
@click.argument("rules", nargs=-1)
@json_option
@click.pass_context
def command(context: click.Context, rules: tuple[str, ...], as_json: bool) -> None:
    """Find every problem in one or more rulesets.

    With --json, prints each resolved ruleset, or {"problems": [...]}; several come one to a line.
    """
    status, indent = 0, None if len(rules) > 1 else 2
    for source in rules or ("classic",):
        try:
            ruleset = load_rules(source)
        except RulesError as error:
            status = max(status, exit_status(error))
            if as_json:
                print_json({"problems": [each.to_dict() for each in error.problems]}, indent)
            click.echo(error, err=True)
            continue
        if as_json:
            print_json(ruleset.to_dict(), indent)
        else:
            cards, claims = (
                counted(len(ruleset.deck), "card"),
                counted(len(ruleset.claims), "claim"),
            )
            click.echo(printable(f"{source}: ok ({ruleset.name}: {cards}, {claims})"))
    context.exit(status)
