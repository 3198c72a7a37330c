// Serves one example engine after another, so that the tests start Node only once.
// The method "plant" takes an engine's source. Every other request goes to that engine.

"use strict";

let engine;

function plant(source) {
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const lines = { on: (_event, answer) => (engine = answer) };
  new Function("require", source)(() => ({ createInterface: () => lines }));
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method !== "plant") return engine(line);
  plant(params.source);
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: {} }));
});
