"""What every layer needs, and no rule of any game: users' text, errors, and the package's parts."""

from .errors import OnoError, closest, suggest
from .package import data_folder, install_advice, require_extra
from .text import DASHES, UNPRINTABLE, counted, fold, listed, plain, printable, quote, read_integer
from .typed import (
    COLONS,
    COMMAS,
    DOUBLE_QUOTES,
    SINGLE_QUOTES,
    character_name,
    loosely,
    odd_character,
    ordinary,
)

__all__ = [
    "COLONS",
    "COMMAS",
    "DASHES",
    "DOUBLE_QUOTES",
    "SINGLE_QUOTES",
    "UNPRINTABLE",
    "OnoError",
    "character_name",
    "closest",
    "counted",
    "data_folder",
    "fold",
    "install_advice",
    "listed",
    "loosely",
    "odd_character",
    "ordinary",
    "plain",
    "printable",
    "quote",
    "read_integer",
    "require_extra",
    "suggest",
]
