"""The type of an option that takes a time."""

import math
from typing import Any

import click


class Seconds(click.FloatRange):
    """A range that also refuses "nan", which slips past any bound."""

    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(seconds := super().convert(value, param, ctx)):
            self.fail("give a number of seconds.", param, ctx)
        return seconds
