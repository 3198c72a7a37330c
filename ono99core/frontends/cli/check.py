"""`ono99 check`."""

import click

from ...common import counted, printable
from ...rules import RulesError, load_rules
from .output import BAD_CALL, NO, YES, json_option, print_json, read_rules, tell_fault


@click.command("check")
@click.argument("rules", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
@click.pass_context
def command(context: click.Context, rules: tuple[str, ...], strict: bool, as_json: bool) -> None:
    """Find every problem in one or more rulesets.

    A warning is of something that loads, but is hardly what was meant.

    With --json, prints each resolved ruleset, or {"problems": [...]}; several come one to a line.
    """
    status, indent = YES, None if len(rules) > 1 else 2
    for source in rules:
        try:
            ruleset = load_rules(source) if strict else read_rules(source)
            if strict and ruleset.warnings:
                raise RulesError(ruleset.warnings)
        except RulesError as error:
            # No line means that the file could not be opened at all.
            status = max(status, NO if error.problems[0].line else BAD_CALL)
            tell_fault(error, as_json, indent)
            continue
        if as_json:
            print_json(ruleset.to_dict(), indent)
        else:
            cards = counted(ruleset.deck_size, "card")
            claims = counted(len(ruleset.claims), "claim")
            warnings = counted(len(ruleset.warnings), "warning")
            warned = f", with {warnings}" if ruleset.warnings else ""
            click.echo(printable(f"{source}: ok ({ruleset.name}: {cards}, {claims}){warned}"))
    context.exit(status)
