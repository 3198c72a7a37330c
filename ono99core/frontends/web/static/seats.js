// The seats at which this browser has sat, so that a closed tab loses no game.

const STORE = "ono99.seats";

export function remembered() {
  try {
    return JSON.parse(localStorage.getItem(STORE)) ?? [];
  } catch {
    return [];
  }
}

export function remember(key) {
  const keys = [key, ...remembered().filter((each) => each !== key)];
  try {
    localStorage.setItem(STORE, JSON.stringify(keys.slice(0, 20)));
  } catch {
    // Storage is off or full. The seat's own link still works.
  }
}
