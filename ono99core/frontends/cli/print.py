"""`ono99 print`."""

from pathlib import Path

import click

from ...common import OnoError, printable
from ...common.files import for_a_shell, write_file
from ..printing import is_printable_page, printable_page
from .output import read_rules

_USUAL_FILE = "cards.html"


@click.command("print")
@click.argument("rules", default="classic")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help=f"Write or replace this HTML file; - is standard output.  [default: a new {_USUAL_FILE}]",
)
def command(rules: str, output: Path | None) -> None:
    """Write a page with a game's cards, tokens and rulebook, to print on A4 or Letter."""
    if output and output.suffix.lower() not in (".html", ".htm") and str(output) != "-":
        advice = "; for a PDF, print that page from a browser" * (output.suffix.lower() == ".pdf")
        message = f"{output} does not end in .html; try --output {_USUAL_FILE}{advice}"
        raise OnoError("bad_path", printable(message))
    page = printable_page(read_rules(rules))
    if str(output) == "-":
        click.echo(page.encode("utf-8"), nl=False)
        return
    if output:
        write_file(output, page, replaces=is_printable_page)
    elif (output := Path(_USUAL_FILE)).exists():
        message = f"{output} already exists; to replace it, add --output {output}"
        raise OnoError("file_exists", message)
    else:
        write_file(output, page, replaces=None)
    click.echo(f"Wrote {for_a_shell(output)}. Open it in a browser, and print it at full size.")
