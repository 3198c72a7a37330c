// What this browser keeps: the keys of its seats, so that a closed tab loses no game, and its
// player's name, and a mark for each seat that it has left, which opens nothing. A tab's own key
// is in its history's state, which is not copied with its address.

import { read, write } from "/static/storage.js";

const SEATS = "ono99.seats";
const FORMER = "ono99.former-seats";
const MOST_FORMER = 200;
const NAME = "ono99.name";

function list(name) {
  const items = read(name);
  return Array.isArray(items) ? items : [];
}

function keysBut(key) {
  return list(SEATS).filter((each) => each !== key);
}

// First this tab's, and then the latest first. Back must not lead to a seat that has been forgotten.
export function ownKeys() {
  const { seat, wasStored } = history.state ?? {};
  return seat && (!wasStored || list(SEATS).includes(seat)) ? [seat, ...keysBut(seat)] : keysBut();
}

export function formerMarks() {
  return list(FORMER);
}

export function ownName() {
  return read(NAME);
}

export function remember(key) {
  return write(SEATS, [key, ...keysBut(key)]);
}

export function forget(key, mark) {
  write(SEATS, keysBut(key));
  write(FORMER, [mark, ...formerMarks()].slice(0, MOST_FORMER));
}

// Ties this tab to the seat, although the browser may have another at the same table.
export function keep(key) {
  history.replaceState({ seat: key, wasStored: remember(key) }, "");
}

export function enter(key, address, name) {
  if (name) write(NAME, name);
  location.assign(remember(key) ? address : `/seat/${key}`);
}

export function leave(key, mark) {
  forget(key, mark);
  location.replace("/");
}
