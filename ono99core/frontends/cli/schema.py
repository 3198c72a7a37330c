"""`ono99 schema`."""

import click

from ...rules import ruleset_schema
from .output import print_json


@click.command("schema")
@click.option("--resolved", is_flag=True, help="Of what 'check --json' prints, not of a file.")
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON, as it always does.")
def command(resolved: bool) -> None:
    """Print the JSON Schema of a ruleset file, for editors."""
    print_json(ruleset_schema(resolved))
