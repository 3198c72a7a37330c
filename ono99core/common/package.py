"""What comes with the package: its data, and its optional parts."""

from importlib.util import find_spec
from pathlib import Path

from .errors import OnoError

_PACKAGE = Path(__file__).resolve().parent.parent


def data_folder(name: str) -> Path:
    """`ruleset` or `specs`: inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def install_advice(extra: str) -> str:
    """How to get an optional part. The project is not on PyPI, so its name would not do."""
    return f"install the '{extra}' extra: in the checkout, run pip install \".[{extra}]\""


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        message = f"{purpose} needs {module}; {install_advice(extra)}"
        raise OnoError("missing_extra", message, extra=extra)
