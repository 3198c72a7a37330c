// The chat bot of the embedding guide, over `ono99 engine`. Run this file to see it play.
"use strict";
const { spawn } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { createInterface } = require("node:readline");

class ChatBot {
  #engine = spawn("ono99", ["engine"], { stdio: ["pipe", "pipe", "inherit"] });
  #lines = createInterface({ input: this.#engine.stdout })[Symbol.asyncIterator]();
  #queue = Promise.resolve();

  constructor(language = "en") {
    this.language = language;
  }

  // Runs a user's command, and resolves to { channel } or { user }: what to say, and to whom.
  // Commands run one at a time, so that no game changes between a check and a move.
  handle(command, ...words) {
    const reply = this.#queue.then(() => this[command](...words)).catch((error) => {
      if (![1, 2].includes(error.code)) throw error;
      return { user: error.message }; // A refusal can tell which cards are held.
    });
    this.#queue = reply.catch(() => {});
    return reply;
  }

  async call(method, params) {
    const request = { jsonrpc: "2.0", id: 1, method, params: { ...params, language: this.language } };
    this.#engine.stdin.write(JSON.stringify(request) + "\n");
    const { result, error } = JSON.parse((await this.#lines.next()).value);
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }

  async start(game, users, bots = 0, seed = null) {
    const names = [...users, ...Array.from({ length: bots }, (_, n) => `Bot ${n + 1}`)];
    await this.call("new_game", { game, ruleset: "classic", players: names.length, seed });
    return this.goOn(game, { users, names, undo: null }, 0);
  }

  async rules() {
    return { user: (await this.call("rulebook", { ruleset: "classic" })).text };
  }

  async hand(game, user) {
    const { notes, seat } = await this.find(game, user);
    const { hand, legal_moves } = await this.call("view", { game, seat });
    return { user: hand.join(", "), buttons: legal_moves, ticket: notes.ticket };
  }

  async hint(game, user) {
    const { seat } = await this.find(game, user);
    const { move, sentence } = await this.call("suggest", { game, seat, bot: "greedy", seed: 0 });
    return { user: `${move}: ${sentence}` };
  }

  async click(game, user, move, ticket) {
    const { notes, seat } = await this.find(game, user);
    if (ticket !== notes.ticket) return { user: "That button is out of date." };
    const { move_number } = await this.call("view", { game, seat });
    const seen = (await this.call("events", { game })).events.length;
    const { players_in } = await this.call("play", { game, seat, move });
    const undo = players_in.includes(seat) ? { user, moves: move_number } : null;
    return this.goOn(game, { ...notes, undo }, seen);
  }

  async leave(game, user) {
    const { notes, seat } = await this.find(game, user);
    return this.click(game, user, `forfeit@${seat}`, notes.ticket);
  }

  async undo(game, user) {
    const { notes } = await this.find(game, user);
    if (notes.undo?.user !== user) return { user: "You have no move to take back." };
    await this.call("rewind", { game, moves: notes.undo.moves });
    await this.call("notes", { game, set: { ...notes, undo: null, ticket: randomUUID() } });
    return { channel: `${user} took back a move.` };
  }

  async find(game, user) {
    const { notes } = await this.call("notes", { game });
    const seat = notes.users.indexOf(user);
    if (seat < 0) throw Object.assign(new Error("You are not at this table."), { code: 1 });
    return { notes, seat };
  }

  // Plays for the bots, gives the game a new ticket, and tells what has happened.
  async goOn(game, notes, since) {
    let { turn } = await this.call("state", { game });
    while (turn >= notes.users.length) {
      const { move } = await this.call("suggest", { game, seat: turn, bot: "greedy", seed: 0 });
      ({ turn } = await this.call("play", { game, seat: turn, move }));
    }
    await this.call("notes", { game, set: { ...notes, ticket: randomUUID() } });
    const { sentences } = await this.call("events", { game, since, names: notes.names });
    return { channel: sentences.join(" ") };
  }

  close() {
    this.#engine.stdin.end();
  }
}

async function demonstrate(bot) {
  const show = async (...words) => console.log(JSON.stringify(await bot.handle(...words)));
  await show("start", "#cards", ["North", "East"], 2, 1);
  const { ticket } = await bot.handle("hand", "#cards", "North");
  await show("hint", "#cards", "North");
  await show("click", "#cards", "North", "9", ticket);
  await show("click", "#cards", "North", "10", ticket);
  await show("undo", "#cards", "North");
  await show("click", "#cards", "North", "10", ticket);
  await show("leave", "#cards", "North");
  await show("undo", "#cards", "North");
  await show("rules");
}

module.exports = ChatBot;
if (require.main === module) {
  const bot = new ChatBot(process.argv[2]);
  demonstrate(bot).finally(() => bot.close());
}
