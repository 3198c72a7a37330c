// Classic O'NO 99 with its rules in code, and an adapter for the three basic protocol methods.
// C1, R1, ... are clauses of specs/classic.md; P1, ... are clauses of specs/protocol.md.
//
//   ono99 conform -- node classic-engine.js

"use strict";

const readline = require("node:readline");

// ---- The game. It knows nothing of the protocol. ----

const LIMIT = 99;
const HAND_SIZE = 4;
const CLOCKWISE = 1;

class IllegalMove extends Error {}

function shuffled(cards) {
  const result = [...cards];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

class Game {
  constructor({ hands, stock, discards, total, tokens, playersIn, turn, direction, owed }) {
    Object.assign(this, { hands, stock, discards, total, tokens, playersIn, turn, direction, owed });
    this.starter = turn; // who started this round
    this.nextOwes = 1;
  }

  get over() {
    return this.playersIn.length === 1; // C17
  }

  play(seat, card) {
    if (this.over) throw new IllegalMove("The game is over.");
    if (seat !== this.turn) throw new IllegalMove("It is not your turn."); // C18
    const hand = this.hands[seat];
    if (!hand.includes(card)) throw new IllegalMove("You do not hold that card.");

    hand.splice(hand.indexOf(card), 1); // C3
    this.discards.push(card);
    this.takeEffect(card);
    if (this.total > LIMIT) return this.bust(seat); // C12, R6
    hand.push(this.draw()); // R5
    this.owed -= 1;
    if (this.owed === 0) this.passTurn(); // R2
  }

  takeEffect(card) {
    switch (card) {
      case "hold": // C7
        break;
      case "reverse": // C8, C9
        if (this.playersIn.length > 2) this.direction *= -1;
        break;
      case "double": // C10, R3
        this.nextOwes = 2;
        break;
      case "99": // C11
        this.total = LIMIT;
        break;
      default: // C5, C6, R1
        this.total += Number(card);
    }
  }

  draw() {
    if (this.stock.length === 0) this.reshuffle();
    return this.stock.shift();
  }

  reshuffle() {
    const top = this.discards.pop(); // R4
    this.stock = shuffled(this.discards);
    this.discards = [top];
  }

  passTurn() {
    this.turn = this.nextPlayer(this.turn, this.direction); // C4
    this.owed = this.nextOwes;
    this.nextOwes = 1;
  }

  nextPlayer(from, direction) {
    const seats = this.hands.length;
    const seat = (from + direction + seats) % seats;
    return this.playersIn.includes(seat) ? seat : this.nextPlayer(seat, direction); // C16
  }

  bust(seat) {
    if (this.tokens[seat] > 0) this.tokens[seat] -= 1; // C13
    else this.playersIn = this.playersIn.filter((other) => other !== seat); // C15
    this.starter = this.nextPlayer(this.starter, CLOCKWISE); // R7
    if (!this.over) this.deal();
  }

  deal() {
    this.stock = shuffled([...this.hands.flat(), ...this.stock, ...this.discards]); // C14
    this.hands = this.hands.map(() => []);
    for (const seat of this.playersIn) this.hands[seat] = this.stock.splice(0, HAND_SIZE);
    this.discards = [];
    this.total = 0;
    this.turn = this.starter;
    this.direction = CLOCKWISE; // R8
    this.owed = this.nextOwes = 1;
  }
}

// ---- The adapter. This is the part to write for your own game. ----

let game;

function state() {
  const { hands, stock, discards, total, tokens, direction, owed, over } = game;
  return {
    hands, stock, discards, total, tokens, direction, owed, over,
    players_in: game.playersIn,
    turn: over ? null : game.turn,
    winners: over ? game.playersIn : [],
  };
}

const methods = {
  hello() {
    return { protocol: 1, rulesets: ["classic"], features: [] }; // P1
  },
  setup({ position }) {
    game = new Game({ ...position, playersIn: position.players_in }); // P2
    return state();
  },
  play({ seat, card }) {
    game.play(seat, card); // P3
    return state();
  },
};

function answer(line) {
  let request;
  try {
    request = JSON.parse(line);
  } catch {
    return { id: null, error: { code: -32700, message: "The line is not JSON." } };
  }
  const { id = null, method, params } = request ?? {};
  if (!Object.hasOwn(methods, method)) {
    return { id, error: { code: -32601, message: `There is no method ${method}.` } };
  }
  try {
    return { id, result: methods[method](params) };
  } catch (error) {
    const code = error instanceof IllegalMove ? 1 : -32603; // P4
    return { id, error: { code, message: error.message } };
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify({ jsonrpc: "2.0", ...answer(line) }));
});
