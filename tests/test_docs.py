"""Runs the manual. A page's examples run in order, in a folder of their own.

- A block whose first line is `# NAME.yaml` or `# NAME.py` is written to that file.
- A `python` block is run, and a `pycon` block is a doctest.
- In a `console` block, each `$` line must exit with 0, or N if it ends with `# exits N`, and print
  the lines under it, where `...` matches anything. It must never end in a traceback.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import ono99core as ono
from ono99core.frontends.cli import main
from tests.support import ROOT, blocks, named_files

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNABLE = ("python", "pycon", "console")


def name(page):
    return page.relative_to(ROOT).as_posix()


def run_line(command):
    """Its status and output. A plain call of `ono99` runs in this process, which is far quicker."""
    if re.fullmatch(r"ono99 [^|&;<>$*]*", command):
        arguments = shlex.split(command, comments=True)[1:]
        result = CliRunner().invoke(main, arguments, prog_name="ono99", catch_exceptions=False)
        return result.exit_code, result.output
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(command, shell=True, text=True, **pipes)
    return result.returncode, result.stdout


def run_console(text):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
        if "node " in command and not (shutil.which("node") or os.environ.get("CI")):
            pytest.skip("Node is not installed")
        status, output = run_line(command)
        expected = re.search(r"# exits (\d+)$", command)
        assert status == (int(expected[1]) if expected else 0), f"{command}\n{output}"
        assert "Traceback" not in output, output
        for line in shown.splitlines():
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
            assert re.search(pattern, " ".join(output.split())), f"{line}\n{output}"


def test_an_example_that_exits_as_it_should_fails_on_a_traceback():
    with pytest.raises(AssertionError, match="Traceback"):
        run_console(f"$ {shlex.quote(sys.executable)} -c 1/0  # exits 1\n")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(kind in RUNNABLE for kind, _ in blocks(page))], ids=name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for kind, text in blocks(page):
        for file, content in named_files([(kind, text)]).items():
            Path(file).write_text(content, encoding="utf-8")
        if kind == "python":
            exec(compile(text, name(page), "exec"), names)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, name(page), None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(example, clear_globs=False).failed == 0
            names.update(example.globs)
        elif kind == "console":
            run_console(text)


@pytest.mark.parametrize("page", [*PAGES, *sorted(ROOT.glob("specs/*.md"))], ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_api_reference_has_every_public_name():
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    members = [
        each
        for kind in (ono.Game, ono.View)
        for each in dir(kind)
        if each not in dir(tuple) and each[0] != "_"
    ]
    for each in (*ono.__all__, *members, *ono.Outcome._fields):
        assert re.search(rf"`[^`\n]*\b{each}\b[^`\n]*`", reference), each
