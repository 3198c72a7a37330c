import json
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages import Catalog

from ono99core.conformance import Program, conform
from tests.conformance.suite import shipped
from tests.engine.catalogues import compiled

ENGINE = [sys.executable, "-m", "ono99core", "engine"]
HELLO = b'{"jsonrpc": "2.0", "id": 1, "method": "hello"}\n'


def test_it_answers_until_its_input_ends(ono99):
    result = ono99("engine", input=b"\xff\n" + HELLO)
    garbled, hello = map(json.loads, result.stdout.splitlines())
    assert garbled["error"]["code"] == -32700
    assert hello["result"]["protocol"] == 1
    assert (result.exit_code, result.stderr) == (0, "")


def test_it_passes_cases_of_every_kind_over_a_pipe():
    cases = shipped()[::10]
    with Program(ENGINE, timeout=60) as program:
        report = conform(program, cases)
    assert report.counts["passed"] == len(cases), str(report)
    assert report.passed(strict=True)


def test_a_client_that_goes_away_leaves_no_traceback():
    pipe = subprocess.PIPE
    with subprocess.Popen(ENGINE, stdin=pipe, stdout=pipe, stderr=pipe) as engine:
        engine.stdout.close()
        engine.stdin.write(HELLO)
        engine.stdin.close()
        assert engine.stderr.read() == b""


def catalogue_file(locale, text):
    catalogue = Catalog(locale, fuzzy=False)
    catalogue.add("No game has been started.", text)
    (path := Path(f"{locale}.mo")).write_bytes(compiled(catalogue))
    return path


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("es-MX", "No hay partida."),
        ("pt-BR", "Sem jogo."),
        ("pt", "Nenhum jogo."),
        ("de", "es, pt"),
    ],
)
def test_catalogues_add_languages(ono99, language, message):
    texts = {"es": "No hay partida.", "pt_BR": "Sem jogo.", "pt": "Nenhum jogo."}
    options = [f"--catalogue={catalogue_file(*each)}" for each in texts.items()]
    request = {"jsonrpc": "2.0", "id": 1, "method": "state", "params": {"language": language}}
    answer = json.loads(ono99("engine", *options, input=json.dumps(request)).stdout)
    assert message in answer["error"]["message"]


def test_a_file_that_is_no_catalogue_is_refused_at_the_start(ono99):
    Path("es.po").write_text('msgid ""')
    Path("empty.mo").touch()
    faults = {"es.po": "msgfmt", "empty.mo": "msgfmt", "absent.mo": "cannot read"}
    for file, advice in {**faults, catalogue_file(None, "?"): "Language: es"}.items():
        result = ono99("engine", "--catalogue", file, input=HELLO)
        assert (result.exit_code, result.stdout, advice in result.stderr) == (2, "", True)
