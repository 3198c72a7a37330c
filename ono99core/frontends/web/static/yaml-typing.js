// Help while typing a ruleset: Enter indents as the place needs, and words complete. All that it
// knows of the language is in the vocabulary, which vocabulary.py makes.

import { EditorState, EditorView, Prec, keymap, runScopeHandlers } from "nicegui-codemirror";
import { entryOf, placeAt } from "/static/yaml-place.js";

const STEP = "  ";

export function typingHelp(vocabulary) {
  const autocomplete = (context) => completions(context, vocabulary);
  return [
    Prec.high(keymap.of([{ key: "Enter", run: (view) => newLine(view, vocabulary.shapes) }])),
    EditorView.inputHandler.of(dropSecondDash),
    EditorState.languageData.of(() => [{ autocomplete }]),
  ];
}

// NiceGUI's bundle does not export the command itself.
function showCompletions(view) {
  runScopeHandlers(view, new KeyboardEvent("keydown", { key: " ", ctrlKey: true }), "editor");
}

// Enter

function newLine(view, shapes) {
  const { doc, selection } = view.state;
  const { from: start, to: head, empty } = selection.main;
  const line = doc.lineAt(head);
  const rest = doc.sliceString(head, line.to);
  const put = (from, to, insert, anchor = from + insert.length) => {
    view.dispatch({ changes: { from, to, insert }, selection: { anchor }, scrollIntoView: true, userEvent: "input" });
    return true;
  };
  // Enter after a key ends its line: the key keeps its colon, and a selected key stays.
  const endsKey = start >= line.from && /^['"]?\s*:(\s|$)/.test(rest);
  if (!empty && !endsKey) return false;
  if (line.text.trim() && !doc.sliceString(line.from, head).trim()) return put(line.from, line.from, "\n", head + 1);
  // The brackets that the editor closed by itself are stepped over.
  if (!endsKey && !/^[\]}'"\s]*$/.test(rest)) return false;

  const lacking = lackingMargin(doc.sliceString(0, line.from), line.text, shapes);
  if (lacking) return put(line.from, line.from, lacking, head + lacking.length) && newLine(view, shapes);

  const before = doc.sliceString(0, line.to);
  const place = placeAt(before);
  if (/^\s+$|^\s*-\s*$/.test(line.text)) {
    // Enter on an empty line leaves a level, except among the cards or the claims.
    const staysIn = !place.keys.length || entryOf(place.keys, shapes)?.is_named;
    return put(line.from, line.to, staysIn ? `\n${place.indent}` : place.indent.slice(0, place.keys.at(-1).column));
  }
  // After a key that has nothing yet, comments and empty lines do not count.
  const last = placeAt(before.replace(/(\n\s*(#.*)?)+$/, ""));
  const entry = entryOf(last.keys, shapes);
  const isOpen = last.hasKey && !last.bracket && /:(\s+#.*)?\s*$/.test(lastContent(before));
  const child = isOpen && firstChild(doc.sliceString(line.to), last.column);
  if (isOpen) put(line.to, line.to, `\n${child || marginOf(last) + STEP + (entry?.is_list ? "- " : "")}`);
  else put(line.to, line.to, `\n${marginAfter(place, shapes)}`);
  if (isOpen && entry?.shape && !entry.is_named) showCompletions(view);
  return true;
}

// A name typed at the margin below the cards or the claims, which is no setting, is one of them.
function lackingMargin(above, text, shapes) {
  if (!/^(?!x-)[^\s#-].*:\s*$/.test(text) || entryOf(placeAt(text).keys.slice(0, 1), shapes)) return "";
  const [section, sibling] = placeAt(above + " ".repeat(above.length)).keys;
  return section?.column === 0 && entryOf([section], shapes)?.is_named ? " ".repeat(sibling?.column ?? STEP.length) : "";
}

// Enter has begun the list item already, but whoever copies an example types its dash as well.
function dropSecondDash(view, from, to, text) {
  const line = view.state.doc.lineAt(from);
  if (text !== " " || from !== line.to || !/^\s*- -$/.test(line.text)) return false;
  view.dispatch({ changes: { from: from - 1, to }, userEvent: "delete" });
  return true;
}

function lastContent(text) {
  return text.split("\n").findLast((line) => !/^\s*(#|$)/.test(line)) ?? "";
}

// The margin and dash of the first line under a key, so that a new line agrees with it.
function firstChild(after, column) {
  const [start = "", indent = "", dash] = after.match(/^([^\S\n]*)(- +)?(?=[^\s#])/m) ?? [];
  return indent.length + (dash ? 1 : 0) > column ? start : null;
}

function marginOf({ indent, dashes }) {
  return indent + " ".repeat(dashes.length);
}

function marginAfter(place, shapes) {
  if (place.bracket) return marginOf(place) + (place.keys.at(-1)?.column === place.column ? STEP : "");
  const goesOn = place.hasKey && entryOf(place.keys, shapes)?.has_company;
  return goesOn ? marginOf(place) : place.indent + place.dashes;
}

// Completion

function completions({ state, pos, explicit }, { shapes, words }) {
  const place = placeAt(state.sliceDoc(0, pos));
  const entry = entryOf(place.keys, shapes);
  if (!entry || place.isComment || /^\w/.test(state.sliceDoc(pos, pos + 1))) return null;

  const typed = place.scalar.match(entry.is_expression ? /\w*$/ : /[\w-]*$/)[0];
  const rest = place.scalar.slice(0, place.scalar.length - typed.length).trim();
  const options = [];
  if (!rest) options.push(...(entry.words ?? []).map((label) => ({ label })));
  if (!rest && entry.shape && !entry.is_named) {
    const hasColon = state.sliceDoc(pos, pos + 1) === ":";
    options.push(...shapes[entry.shape].map((key) => keyOption(key, entry, place, hasColon)));
  }
  const isInWord = rest.split("'").length % 2 === 0;
  if (entry.is_expression && !isInWord) {
    const section = place.keys[0].name.toLowerCase();
    const usable = words.filter(([sections, name]) => sections.includes(section) && /^\w/.test(name));
    options.push(...usable.map(([, label, detail]) => ({ label, detail })));
  }

  const fitting = options.filter(({ label }) => label.startsWith(typed.toLowerCase()));
  // A list left open over a finished word would take the Enter that was meant to end the line.
  const isFinished = !typed || fitting.some(({ label, apply }) => label === typed && !apply);
  if (isFinished && !explicit) return null;
  if (isFinished && typed && !fitting.some(({ label }) => label !== typed)) return null;
  return { from: pos - typed.length, options: fitting, filter: false };
}

function keyOption(key, parent, place, hasColon) {
  // YAML has no `effects: add: 5`, and `[if: x, then: y]` would be two items.
  const needsBraces = key.has_company ? place.bracket === "[" || place.isValue : place.isValue && !parent.is_list;
  const [opener, closer] = needsBraces ? ["{", "}"] : place.isValue ? ["[", "]"] : ["", ""];
  const option = { label: key.name, detail: key.about };
  if (hasColon || (key.is_bare && !opener)) return option;
  const head = `${opener}${key.name}${key.is_bare ? "" : ": "}`;
  const apply = (view, _, from, to) => {
    view.dispatch({ changes: { from, to, insert: head + closer }, selection: { anchor: from + head.length }, userEvent: "input.complete" });
    if (key.words.length > 1) showCompletions(view);
  };
  return { ...option, apply };
}
