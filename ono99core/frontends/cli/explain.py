"""`ono99 explain`."""

import click

from ...rules import rulebook, rulebook_sections
from .output import json_option, print_json, read_rules


@click.command("explain")
@click.argument("rules", default="classic")
@click.option("--markdown", is_flag=True, help="Write Markdown, to print or publish.")
@json_option
def command(rules: str, markdown: bool, as_json: bool) -> None:
    """Write a game's rulebook, in plain English."""
    ruleset = read_rules(rules)
    if as_json:
        sections = [
            {
                "title": title,
                "paragraphs": paragraphs,
                "cards": [{"name": name, "count": n, "text": text} for name, n, text in cards],
            }
            for title, paragraphs, cards in rulebook_sections(ruleset)
        ]
        print_json({"sections": sections})
    else:
        click.echo(rulebook(ruleset, markdown), nl=False)
