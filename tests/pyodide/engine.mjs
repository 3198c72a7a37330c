// `ono99 engine` inside Pyodide, from a folder made by docs/examples/pyodide/build.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const site = process.argv[2];
const { startPython } = await import(pathToFileURL(`${site}/core.mjs`));
const python = await startPython(readFileSync(`${site}/core.zip`));
const answer = python.runPython(`
import io
import sys

import ono99core as ono
from ono99core.protocol import Server, serve

assert sys.platform == "emscripten"
# The catalogues are found in the wheel, too.
assert ono.describe(ono.Forfeited(0, 1, 0), ["Ana"], language="eo") == "Ana rezignis."
server = Server()

def answer(line):
    responses = io.BytesIO()
    serve(server.call, io.BytesIO(line.encode()), responses)
    return responses.getvalue().decode()

answer`);

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(answer(line));
}
