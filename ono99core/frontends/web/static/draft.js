// The editor's text. The browser's copy is the only one that counts: it is stored at every
// keystroke, whether or not the server is there, and the server gets it when typing pauses.

import * as CM from "nicegui-codemirror";
import * as store from "/static/draft-store.js";
import { marking, problems, verdicts } from "/static/marks.js";
import { typingHelp } from "/static/yaml-typing.js";

const LONGEST = 100_000;
const PAUSE_MS = 250;

let view, extensions, firstText, pause;
let revision = 0;
// The open draft, and its text as this tab last read or wrote it.
let id = null;
let storedText = null;
// The draft whose whole text was last typed or pasted over.
let replaced = null;

export function complain(message) {
  Quasar.Notify.create({ message, type: "negative", position: "top", multiLine: true, closeBtn: "Close", timeout: 15_000, textColor: "white" });
}

export async function attach(starterText, vocabulary) {
  firstText = starterText;
  extensions = [
    CM.basicSetup,
    CM.themes.githubDark,
    await CM.languages.find(({ name }) => name === "YAML").load(),
    CM.keymap.of([CM.indentWithTab]),
    CM.EditorView.lineWrapping,
    CM.EditorView.contentAttributes.of({ "aria-label": "Ruleset, in YAML" }),
    CM.EditorState.changeFilter.of(({ newDoc }) => fits(newDoc.length)),
    typingHelp(vocabulary),
    marking,
  ];
  view = new CM.EditorView({ parent: document.querySelector(".text-box"), dispatch });
  const inherited = store.migrate();
  const asked = new URLSearchParams(location.search).get("draft");
  const draft = store.find(asked) ?? inherited;
  if (asked && !draft) complain("That draft is not in this browser: it was deleted, or written in another.");
  open(draft ?? store.all()[0]);
  addEventListener("storage", followOtherTab);
  addEventListener("pageshow", followOtherTab);
  addEventListener("pagehide", () => emitEvent("leave"));
  window.socket.on("connect", announce);
}

export function fits(length) {
  if (length <= LONGEST) return true;
  complain(`The editor takes ${LONGEST.toLocaleString("en")} characters. Use "ono99 check" for a longer file.`);
  return false;
}

// The browser asks by itself, so that no keystroke goes astray while the server answers.
export function askName(kind) {
  const prompt = { model: "", label: `Name of the new ${kind}`, outlined: true, isValid: (name) => !!name.trim() };
  const options = { title: `Add a ${kind}`, prompt, ok: "Add", cancel: true, transitionDuration: 0, noRefocus: true };
  Quasar.Dialog.create(options).onOk((name) => emitEvent("add", kind, name)).onDismiss(() => view.focus());
}

// Changing drafts. A draft is known by its id alone: two with the same text are still two.

// Opens a stored draft, or a new one if it has no id. Its undo history starts here.
export function open(draft = { text: firstText }) {
  view.setState(CM.EditorState.create({ doc: draft.text, extensions }));
  replaced = null;
  switchTo(draft.id ?? store.newId());
  keep();
}

export function remove(draftId) {
  store.remove(draftId);
  if (draftId === id) open(store.all()[0]);
}

// The address names the draft, so that a reload and Back return to it.
function switchTo(next) {
  if (next !== id && store.find(id)?.text.trim() === "") store.remove(id);
  id = next;
  history.replaceState(history.state, "", `?draft=${id}`);
}

// Storing

// Typing or pasting over everything starts a new draft. Undo goes back to the old one, and no further.
function dispatch(transaction) {
  const { changes, docChanged, newDoc, startState } = transaction;
  const before = startState.doc.toString();
  const isUndo = transaction.isUserEvent("undo");
  if (isUndo && id === replaced?.id && before === replaced.text) return;
  view.update([transaction]);
  if (!docChanged) return;
  const isTyped = transaction.annotation(CM.Transaction.userEvent) !== undefined;
  if (isUndo && coversAll(changes) && newDoc.toString() === replaced?.text && isUntouched(replaced)) {
    if (id !== replaced.id && isUntouched({ id, text: storedText })) store.remove(id);
    switchTo(replaced.id);
  } else if (isTyped && !isUndo && coversAll(changes) && before.trim().includes("\n")) {
    replaced = { id, text: before };
    switchTo(store.newId());
  } else if (!isUntouched({ id, text: storedText })) {
    switchTo(store.newId()); // Another tab changed the draft unnoticed, so both versions are kept.
  }
  keep();
}

function coversAll(changes) {
  let isAll = false;
  changes.iterChangedRanges((from, to) => (isAll ||= from === 0 && to === changes.length));
  return isAll;
}

function isUntouched(draft) {
  return (store.find(draft.id)?.text ?? draft.text) === draft.text;
}

function keep() {
  const text = view.state.doc.toString();
  if (text === store.find(id)?.text || store.keep({ id, text })) storedText = text;
  else complain("This browser will not store your text. Download it before you leave the page.");
  revision += 1;
  announce();
}

// Tells the server when typing starts, and sends the text when it pauses.
function announce() {
  document.body.classList.remove("has-verdicts");
  if (!pause) emitEvent("typing");
  clearTimeout(pause);
  pause = setTimeout(() => {
    pause = null;
    emitEvent("paused", ...read());
  }, PAUSE_MS);
}

function followOtherTab() {
  const text = store.find(id)?.text;
  if (text === undefined || text === storedText) return;
  storedText = text;
  view.dispatch({ changes: changeTo(text), annotations: CM.Transaction.addToHistory.of(false) });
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

export function current() {
  const text = view.state.doc.toString();
  return { id, text: text.toWellFormed?.() ?? text };
}

// What the server calls. Whatever it says of an earlier revision is dropped.

export function read() {
  const { text } = current();
  return [revision, text, id, store.fileNameOf(text)];
}

export function markProblems(checkedRevision, marks) {
  if (checkedRevision === revision) view.dispatch({ effects: problems.of(marks) });
}

export function markVerdicts(checkedRevision, marks) {
  if (checkedRevision !== revision) return;
  view.dispatch({ effects: verdicts.of(marks) });
  document.body.classList.add("has-verdicts");
}

// The cursor goes to the end of line `number`.
export function edit(editedRevision, text, number) {
  if (editedRevision !== revision) return complain("The text changed meanwhile; press that again.");
  view.dispatch({ changes: changeTo(text), annotations: CM.isolateHistory.of("full") });
  goTo(number, Infinity);
}

export function goTo(number, column) {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const anchor = line.from + [...line.text].slice(0, column - 1).join("").length;
  view.dispatch({ selection: { anchor }, effects: CM.EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
  view.focus();
}
