"""What every layer needs, and no rule of any game: users' text, errors, and the package's parts."""

from .errors import OnoError, closest, suggest
from .package import data_folder, install_advice, require_extra
from .text import DASHES, UNPRINTABLE, counted, fold, listed, plain, printable, quote, read_integer
from .typed import loosely

__all__ = [
    "DASHES",
    "UNPRINTABLE",
    "OnoError",
    "closest",
    "counted",
    "data_folder",
    "fold",
    "install_advice",
    "listed",
    "loosely",
    "plain",
    "printable",
    "quote",
    "read_integer",
    "require_extra",
    "suggest",
]
