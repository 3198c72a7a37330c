// Embeds the core from another language, over `ono99 engine`.
"use strict";
const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");

const engine = spawn("ono99", ["engine"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();
let id = 0;

async function call(method, params = {}) {
  engine.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params }) + "\n");
  const { result, error } = JSON.parse((await lines.next()).value);
  if (error) throw new Error(error.message);
  return result;
}

async function main() {
  // The state is the referee's knowledge: a player is shown only their view.
  let state = await call("new_game", { ruleset: "classic", players: 4, seed: 1 });
  let seen = 0;
  while (!state.over) {
    const view = await call("view", { seat: state.turn });
    const move = view.safe_moves[0] ?? view.legal_moves[0];
    state = await call("play", { seat: view.seat, move, move_number: view.move_number });
    const { events, sentences } = await call("events", { since: seen });
    seen += events.length;
    console.log(sentences.join("\n"));
  }
  const loaded = await call("load", { game: "another", save: await call("save") });
  console.log(`The save opens at round ${loaded.round}.`);
}

main().finally(() => engine.stdin.end());
