"""`ono99 check`."""

import click

from ...common import counted, printable
from ...rules import RulesError, load_rules
from .output import exit_status, json_option, print_json, read_rules


@click.command("check")
@click.argument("rules", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
@click.pass_context
def command(context: click.Context, rules: tuple[str, ...], strict: bool, as_json: bool) -> None:
    """Find every problem in one or more rulesets.

    A warning is of something that loads, but is hardly what was meant.

    With --json, prints each resolved ruleset, or {"problems": [...]}; several come one to a line.
    """
    status, indent = 0, None if len(rules) > 1 else 2
    for source in rules or ("classic",):
        try:
            ruleset = load_rules(source) if strict else read_rules(source)
            if strict and ruleset.warnings:
                raise RulesError(ruleset.warnings)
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
            warned = f", with {counted(len(ruleset.warnings), 'warning')}" * bool(ruleset.warnings)
            click.echo(printable(f"{source}: ok ({ruleset.name}: {cards}, {claims}){warned}"))
    context.exit(status)
