import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("command", "content"),
    [
        ("simulate --games 5 --report", "</html>"),
        ("conform --case *reverse-is-a-hold* --junit", "<testcase"),
    ],
)
def test_a_file_is_written_though_nobody_reads_the_output(command, content, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "ono99core", *command.split(), tmp_path / "file"]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert "Traceback" not in result.stderr
    assert content in (tmp_path / "file").read_text(encoding="utf-8")
