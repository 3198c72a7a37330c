// The drafts that this browser keeps. Each has a key of its own in localStorage, so that one tab
// never writes over another's draft. Its value is the JSON of {format: 1, text, changed}.

import { read, write } from "/static/storage.js";

const PREFIX = "ono99.drafts.";
// Release 1.0 kept one bare text under this key: each tab its own, and the browser the latest.
const SINGLE_DRAFT = "ono99.draft";

export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");
}

// Null if there is no such draft, or if this browser's storage is off.
export function find(id) {
  const { text, changed } = read(PREFIX + id) ?? {};
  return typeof text === "string" ? { id, text, changed } : null;
}

// The latest first.
export function all() {
  try {
    const drafts = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) && find(key.slice(PREFIX.length))) || []);
    return drafts.sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

// Whether the browser took it.
export function keep({ id, text, changed = Date.now() }) {
  return write(PREFIX + id, { format: 1, text, changed });
}

export function remove(id) {
  if (find(id)) localStorage.removeItem(PREFIX + id);
}

// Makes drafts of what release 1.0 left, and returns the one that it would have shown, or null.
export function migrate() {
  let shown = null;
  for (const area of ["localStorage", "sessionStorage"]) {
    try {
      const text = window[area].getItem(SINGLE_DRAFT);
      if (!text?.trim()) continue;
      shown = all().find((draft) => draft.text === text) ?? { id: newId(), text };
      if (keep(shown)) window[area].removeItem(SINGLE_DRAFT);
    } catch {
      // Storage is off, so nothing was left in it.
    }
  }
  return shown;
}

// A draft is called what its first `name:` says. This must work on a text with problems, and
// with no server to read it.
export function nameOf(text) {
  const margin = text.match(/^[^\S\n]*(?=[^\s#`-])/m)?.[0] ?? "";
  const value = text.match(new RegExp(`^${margin}name[^\\S\\n]*[:：][^\\S\\n]*(.*)`, "im"))?.[1] ?? "";
  const quoted = value.match(/^"([^"]*)"|^'((?:[^']|'')*)'/);
  const name = quoted ? (quoted[1] ?? quoted[2].replaceAll("''", "'")) : value.replace(/(^|\s)#.*/, "");
  return name.trim() || "Untitled";
}

export function fileNameOf(text) {
  const words = nameOf(text).toLowerCase().replaceAll("'", "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  return `${[...words.join("-")].slice(0, 60).join("")}.yaml`;
}
