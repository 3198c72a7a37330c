// Lobo 77 with its rules in code, and an adapter for the three basic protocol methods.
// No case was written for it: they are all made from ruleset/lobo-77.yaml.
//
//   ono99 conform -- node lobo-77-engine.js

"use strict";

const readline = require("node:readline");

// ---- The game. It knows nothing of the protocol. ----

const LIMIT = 76;
const HAND_SIZE = 5;
const REPEATED_DIGITS = [11, 22, 33, 44, 55, 66];
const CLOCKWISE = 1;

class IllegalMove extends Error {}

function shuffled(cards) {
  const keyed = cards.map((card) => [Math.random(), card]);
  return keyed.sort(([first], [second]) => first - second).map(([, card]) => card);
}

class Game {
  constructor(position) {
    Object.assign(this, position);
    this.starter = this.turn;
    this.nextOwes = 1;
  }

  get over() {
    return this.playersIn.length === 1;
  }

  play(seat, card) {
    if (this.over) throw new IllegalMove("The game is over.");
    if (seat !== this.turn) throw new IllegalMove("It is not your turn.");
    const hand = this.hands[seat];
    if (!hand.includes(card)) throw new IllegalMove("You do not hold that card.");
    if (card === "x2" && this.owed === 2) throw new IllegalMove("An x2 cannot be the first of two.");

    hand.splice(hand.indexOf(card), 1);
    this.discards.push(card);
    const before = this.total;
    if (card === "x2") this.nextOwes = 2;
    else if (card === "reverse") this.direction *= -1;
    else this.total += Number(card);

    const bust = this.total > LIMIT;
    const landed = this.total !== before && REPEATED_DIGITS.includes(this.total);
    if (bust || landed) this.loseToken(seat);
    if (this.over) return;
    if (bust) return this.deal();

    this.owed -= 1;
    const isIn = this.playersIn.includes(seat);
    if (isIn && this.owed > 0) return;
    while (isIn && hand.length < HAND_SIZE) hand.push(this.draw());
    this.turn = this.nextPlayer(seat, this.direction);
    this.owed = this.nextOwes;
    this.nextOwes = 1;
  }

  loseToken(seat) {
    if (this.tokens[seat] > 0) return void (this.tokens[seat] -= 1);
    this.playersIn = this.playersIn.filter((other) => other !== seat);
    this.discards.unshift(...this.hands[seat].splice(0));
  }

  draw() {
    if (this.stock.length === 0) {
      this.stock = shuffled(this.discards.slice(0, -1));
      this.discards = this.discards.slice(-1);
    }
    return this.stock.shift();
  }

  nextPlayer(from, direction) {
    const seat = (from + direction + this.hands.length) % this.hands.length;
    return this.playersIn.includes(seat) ? seat : this.nextPlayer(seat, direction);
  }

  deal() {
    this.stock = shuffled([...this.hands.flat(), ...this.stock, ...this.discards]);
    this.hands = this.hands.map(() => []);
    for (const seat of this.playersIn) this.hands[seat] = this.stock.splice(0, HAND_SIZE);
    this.discards = [];
    this.total = 0;
    this.turn = this.starter = this.nextPlayer(this.starter, CLOCKWISE);
    this.direction = CLOCKWISE;
    this.owed = this.nextOwes = 1;
  }
}

// ---- The adapter. ----

let game;

const methods = {
  hello: () => ({ protocol: 1, rulesets: ["lobo-77"], features: [] }),
  setup({ position: { hands, stock, discards, total, tokens, players_in, turn, direction, owed } }) {
    const playersIn = players_in;
    game = new Game({ hands, stock, discards, total, tokens, playersIn, turn, direction, owed });
    return state();
  },
  play({ seat, card }) {
    game.play(seat, card);
    return state();
  },
};

function state() {
  const { hands, stock, discards, total, tokens, playersIn, turn, direction, owed, over } = game;
  const seats = { players_in: playersIn, turn: over ? null : turn, winners: over ? playersIn : [] };
  return { hands, stock, discards, total, tokens, direction, owed, over, ...seats };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  let answer;
  try {
    answer = { result: methods[method](params) };
  } catch (error) {
    answer = { error: { code: error instanceof IllegalMove ? 1 : -32603, message: error.message } };
  }
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});
