"""Compiles the modules that `ono99core/common/compiled.py` lists, into a package of their own.

ONO99_COMPILE is `try` (the default), `never` or `must`. To build for a checkout without installing,
run `python hatch_build.py FOLDER`, and put the folder on PYTHONPATH.
"""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import chdir
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = Path(__file__).resolve().parent / "ono99core"
LISTING = runpy.run_path(str(SOURCES / "common" / "compiled.py"))
MODULES, PACKAGE, SETTING = (LISTING[name] for name in ("MODULES", "PACKAGE", "SETTING"))

_DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The annotations are for mypy; the .pxd files have the C types.
    "infer_types": True,
    "wraparound": False,
    "auto_pickle": False,
    "binding": False,  # Python calls a built-in method more quickly than one of Cython's own.
}
_GCC_FLAGS = [
    # These come after CFLAGS, where only -O0 is a wish: an -O2 there is some toolchain's default.
    *([] if "-O0" in os.environ.get("CFLAGS", "").split() else ["-O3", "-g0"]),
    "-fno-tree-vectorize",  # Over a handful of cards, vector code costs more than it saves.
    # Cython's error paths make every step of a move look too large to inline.
    "-DCYTHON_INLINE=__attribute__((always_inline)) __inline__",
]
_FLAGS = [] if sys.platform == "win32" else _GCC_FLAGS


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        wanted = os.environ.get(SETTING) or "try"
        if wanted not in ("try", "never", "must"):
            self.app.abort(f"{SETTING} is {wanted!r}; it may be try, never or must")
        self._folder = Path(tempfile.mkdtemp())
        if wanted == "never":
            return
        # In a process of its own, since setuptools ends the one that it fails in.
        built = subprocess.run([sys.executable, __file__, self._folder], check=False)
        if built.returncode == 0:
            build_data["force_include"][str(self._folder / PACKAGE)] = PACKAGE
            build_data["pure_python"] = False
            build_data["tag"] = self.build_config.builder.get_best_matching_tag()
        elif wanted == "must":
            self.app.abort(f"the core could not be compiled, and {SETTING} is 'must'")
        else:
            self.app.display_warning("The core could not be compiled; it will run as plain Python.")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)


def _fields(record: str) -> dict[str, str]:
    """A record's fields and their types, read from its source: the build cannot import it."""
    tree = ast.parse((SOURCES / LISTING["RECORDS"][record]).read_bytes())
    (body,) = (c.body for c in tree.body if isinstance(c, ast.ClassDef) and c.name == record)
    lines = (line for line in body if isinstance(line, ast.AnnAssign))
    found = {ast.unparse(line.target): ast.unparse(line.annotation) for line in lines}
    return {name: kind for name, kind in found.items() if not name.startswith("_")}


def _filled_in(template: str) -> str:
    from Cython import Tempita

    variables = [name for name in _fields("Situation") if name != "copies"]
    states = [
        ("TableState", "Variables", variables, _fields("TableState")),
        ("SeatState", "object", [], _fields("SeatState")),
    ]
    outcome = _fields("Outcome")
    by_who = tuple(name for name in outcome if f"chosen_{name}" in outcome)
    left_out = (*by_who, "attempted_total", "format")
    requests = {name: kind for name, kind in outcome.items() if not name.endswith(left_out)}
    return str(Tempita.sub(template, variables=variables, states=states, requests=requests))


def _copy_sources(package: Path) -> None:
    """The copies import one another, and all else from the package itself."""

    def redirect(match: re.Match[str]) -> str:
        name = resolve_name(match[1], f"{SOURCES.name}.{path.parent.name}")
        return match[0] if name.partition(".")[2] in MODULES else f"from {name} import"

    for path in LISTING["source_files"]():
        copy = package / path.relative_to(SOURCES)
        copy.parent.mkdir(parents=True, exist_ok=True)
        (copy.parent / "__init__.py").touch()
        text = re.sub(r"(?m)^from (\.\S*) import", redirect, path.read_text(encoding="utf-8"))
        if path.name == "records.pxd":
            text = _filled_in(text)
        copy.write_text(text, encoding="utf-8")
    (package / "__init__.py").write_text(f'SOURCE_DIGEST = "{LISTING["source_digest"]()}"\n')


def _extensions() -> list[Any]:
    from setuptools import Extension

    extensions = []
    for name in MODULES:
        stem = Path(PACKAGE, *name.split("."))
        source = stem.with_suffix(".pyx" if stem.with_suffix(".pyx").exists() else ".py")
        extensions.append(Extension(f"{PACKAGE}.{name}", [str(source)], extra_compile_args=_FLAGS))
    return extensions


def compile_into(folder: Path) -> None:
    from Cython.Build import cythonize
    from setuptools import setup

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _copy_sources(Path(PACKAGE))
        jobs = min(os.cpu_count() or 1, len(MODULES))
        options = {"compiler_directives": _DIRECTIVES, "nthreads": jobs, "quiet": True}
        extensions = cythonize(_extensions(), **options)
        setup(ext_modules=extensions, script_args=["-q", "build_ext", "--inplace", f"-j{jobs}"])
        for path in Path(PACKAGE).rglob("*"):
            if path.name.endswith(("__init__.py", sysconfig.get_config_var("EXT_SUFFIX"))):
                (folder / path.parent).mkdir(parents=True, exist_ok=True)
                (folder / path).unlink(missing_ok=True)  # A running program may have it mapped.
                shutil.copy(path, folder / path)


if __name__ == "__main__":
    compile_into(Path(sys.argv[1]).resolve())
