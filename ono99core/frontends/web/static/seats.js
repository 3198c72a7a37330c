// What this browser keeps: the keys of its seats, so that a closed tab loses no game, and its
// player's name. A tab's own key is in its history's state, which is not copied with its address.

const SEATS = "ono99.seats";
const NAME = "ono99.name";

function read(name) {
  try {
    return JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

// False if storage is off or full.
function write(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function keysBut(key) {
  const keys = read(SEATS);
  return Array.isArray(keys) ? keys.filter((each) => each !== key) : [];
}

export function ownKeys() {
  const key = history.state?.seat;
  return key ? [key, ...keysBut(key)] : keysBut();
}

export function ownName() {
  return read(NAME);
}

export function remember(key) {
  return write(SEATS, [key, ...keysBut(key)]);
}

export function forget(key) {
  write(SEATS, keysBut(key));
}

// Ties this tab to the seat, although the browser may have another at the same table.
export function keep(key) {
  history.replaceState({ seat: key }, "");
  remember(key);
}

export function enter(key, address, name) {
  if (name) write(NAME, name);
  location.assign(remember(key) ? address : `/seat/${key}`);
}

export function leave(key) {
  forget(key);
  location.replace("/");
}
