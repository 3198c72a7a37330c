// The editor's text. The browser's copy is the only one that counts: it is stored at every
// keystroke, whether or not the server is there, and the server asks for it when it needs it.

import { Annotation, EditorState, EditorView, StateEffect, Transaction, isolateHistory } from "nicegui-codemirror";
import * as store from "/static/draft-store.js";
import { typingHelp } from "/static/yaml-typing.js";

const LONGEST = 100_000;

// On a change that shows another draft, or another tab's edit: the id of that draft.
const showsDraft = Annotation.define();

let component, view, firstText;
let revision = 0;
// The open draft, and its text as this tab last read or wrote it.
let id = null;
let storedText = null;

export function complain(message) {
  Quasar.Notify.create({ message, type: "negative", position: "top", multiLine: true, closeBtn: "Close", timeout: 15_000, textColor: "white" });
}

export async function attach(elementId, starterText, vocabulary) {
  component = getElement(elementId);
  view = await component.editorPromise;
  firstText = starterText;
  const extensions = [
    EditorView.updateListener.of(onUpdate),
    EditorView.contentAttributes.of({ "aria-label": "Ruleset, in YAML" }),
    EditorState.changeFilter.of(({ newDoc }) => fits(newDoc.length)),
    typingHelp(vocabulary),
  ];
  view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
  const inherited = store.migrate();
  const asked = new URLSearchParams(location.search).get("draft");
  const draft = asked && store.find(asked);
  if (asked && !draft && inherited === null) complain("That draft is not in this browser: it was deleted, or written in another.");
  start(draft?.text ?? inherited ?? store.all()[0]?.text ?? firstText, draft?.id, false);
  document.body.classList.add("has-draft");
  addEventListener("storage", ({ key }) => store.idOf(key) === id && followOtherTab());
  addEventListener("pageshow", followOtherTab);
  addEventListener("pagehide", () => emitEvent("leave"));
}

export function fits(length) {
  if (length <= LONGEST) return true;
  complain(`The editor takes ${LONGEST.toLocaleString("en")} characters. Use "ono99 check" for a longer file.`);
  return false;
}

// Storing

function onUpdate({ docChanged, changes, startState, state, transactions }) {
  if (docChanged) revision += 1;
  const text = state.doc.toString();
  const shown = transactions.map((each) => each.annotation(showsDraft)).find(Boolean);
  if (shown) {
    switchTo(shown);
  } else if (!docChanged) {
    return;
  } else if (replacesAll(changes) && (startState.doc.lines > 1 || store.withText(text))) {
    // Typing or pasting over everything leaves the old draft in the list, and undo goes back to it.
    switchTo(store.withText(text)?.id ?? store.newId());
  } else if ((store.find(id)?.text ?? storedText) !== storedText) {
    switchTo(store.newId()); // Another tab changed the draft unnoticed, so both versions are kept.
  }
  if (text === store.find(id)?.text || store.keep({ id, text })) storedText = text;
  else complain("This browser will not store your text. Download it before you leave the page.");
}

function replacesAll(changes) {
  let isAll = false;
  changes.iterChangedRanges((from, to) => (isAll ||= from === 0 && to === changes.length && to > 0));
  return isAll;
}

// The address names the draft, so that a reload and Back return to it.
function switchTo(next) {
  if (next !== id && store.find(id)?.text.trim() === "") store.remove(id);
  id = next;
  history.replaceState(history.state, "", `?draft=${id}`);
}

function followOtherTab() {
  const text = store.find(id)?.text;
  if (text === undefined || text === storedText) return;
  const annotations = [showsDraft.of(id), Transaction.addToHistory.of(false)];
  view.dispatch({ changes: changeTo(text), annotations });
}

// The one change that turns the text into another, and leaves their common ends alone.
function changeTo(text) {
  const old = view.state.doc.toString();
  const most = Math.min(old.length, text.length);
  let from = 0;
  let tail = 0;
  while (from < most && old[from] === text[from]) from += 1;
  while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

// Changing drafts

// Opens a text as a draft: the one with that id, or one that has the same text, or a new one.
export function start(text, draftId, canBeUndone = true) {
  const insert = view.state.toText(text);
  const shown = draftId ?? store.withText(insert.toString())?.id ?? store.newId();
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: 0 },
    scrollIntoView: canBeUndone,
    annotations: [showsDraft.of(shown), Transaction.addToHistory.of(canBeUndone), isolateHistory.of("full")],
  });
}

export function remove(draftId) {
  store.remove(draftId);
  const [latest] = store.all();
  if (draftId === id) start(latest?.text ?? firstText, latest?.id);
}

export function current() {
  const text = view.state.doc.toString();
  return { id, text: text.toWellFormed?.() ?? text };
}

// What the server calls

export function read() {
  const { text } = current();
  return [revision, text, id, store.fileNameOf(text)];
}

// Setting the decorations from Python would send the server's older text along with them.
export function mark(checkedRevision, decorations) {
  if (checkedRevision === revision) component.setDecorations(decorations);
}

// Whether the text was still at that revision. `select` is a line, a column and a length.
export function edit(editedRevision, text, select = null) {
  if (editedRevision !== revision) return false;
  const changes = changeTo(text);
  const selection = { anchor: changes.from + changes.insert.length };
  view.dispatch({ changes, selection, scrollIntoView: true, annotations: [showsDraft.of(id), isolateHistory.of("full")] });
  if (select) goTo(...select);
  view.focus();
  return true;
}

export function goTo(number, column, length = 0) {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const anchor = line.from + [...line.text].slice(0, column - 1).join("").length;
  view.dispatch({ selection: { anchor, head: anchor + length }, effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
  view.focus();
}
