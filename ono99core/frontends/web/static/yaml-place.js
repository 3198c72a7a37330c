// Where a cursor stands in a ruleset. It reads only the text before the cursor, and forgives
// what a YAML parser would refuse, since that text is half written.

const MARGIN = /^(\s*)((?:-(?:\s+|$))*)/;
const TOKEN = /"(?:[^"\\]|\\.)*"|'[^']*'|(?<=^|\s)#.*|:(?=\s|$)|[^]/gy;

// `keys` leads from the top to the cursor; `scalar` is what has been typed of the present key or
// value; `bracket` is the innermost one still open; `column` is where the line's own key starts.
export function placeAt(before) {
  const open = []; // Keys, each with its column unless it is inside brackets; and brackets.
  const lines = before.split("\n");
  let place;
  for (const [number, line] of lines.entries()) {
    if (number < lines.length - 1 && /^\s*(#|$)/.test(line)) continue;
    const [margin, indent, dashes] = line.match(MARGIN);
    // A list may stand in line with its key. A bracket that was never closed ends with its key.
    const closed = open.findIndex(({ column }) => column >= indent.length + (dashes ? 1 : 0));
    if (closed >= 0) open.length = closed;
    place = { ...readLine(line.slice(margin.length), margin.length, open), indent, dashes, column: margin.length };
  }
  const bracket = open.findLast((each) => each.bracket)?.bracket;
  const keys = open.filter((each) => !each.bracket);
  return { ...place, bracket, keys, isValue: bracket ? !open.at(-1).bracket : place.hasKey };
}

function readLine(text, column, open) {
  let scalar = "";
  let hasKey = false;
  for (const [token] of text.matchAll(TOKEN)) {
    const bracket = open.findLastIndex((each) => each.bracket);
    if (token.length > 1 && token.startsWith("#")) return { scalar, hasKey, isComment: true };
    if (token === ":" && (bracket >= 0 || !hasKey)) {
      open.push({ name: scalar.trim(), column: bracket < 0 ? column : undefined });
      hasKey = true;
    } else if ("[{".includes(token) && !scalar.trim()) {
      open.push({ bracket: token });
    } else if ("]},".includes(token) && bracket >= 0) {
      open.length = token === "," ? bracket + 1 : bracket;
    } else {
      scalar += token;
      continue;
    }
    scalar = "";
  }
  return { scalar, hasKey, isComment: /(^|\s)#$/.test(text) };
}

// What the vocabulary says of the last of these keys, or undefined if it does not know them.
export function entryOf(keys, shapes) {
  const step = (entry, { name }) => {
    if (entry?.is_named) return { shape: entry.shape };
    return shapes[entry?.shape]?.find((each) => each.name === name.toLowerCase().replace(/[ -]/g, "_"));
  };
  return keys.reduce(step, { shape: "Ruleset" });
}
