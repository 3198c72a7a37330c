// The editor's text. The browser's copy is the only one that counts: it is stored at every
// keystroke, whether or not the server is there, and the server asks for it when it needs it.

import { EditorState, EditorView, StateEffect, Transaction } from "nicegui-codemirror";

const STORE = "ono99.draft";
const LONGEST = 100_000;

let component, view;
let revision = 0;

// Each tab goes back to its own text, and a new tab to the latest of any.
function stored() {
  try {
    return sessionStorage.getItem(STORE) ?? localStorage.getItem(STORE);
  } catch {
    return null;
  }
}

function store({ docChanged, state }) {
  if (!docChanged) return;
  revision += 1;
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(STORE, state.doc.toString());
  } catch {
    complain("This browser will not store your text. Download it before you leave the page.");
  }
}

function fits({ newDoc }) {
  if (newDoc.length <= LONGEST) return true;
  complain(`The editor takes ${LONGEST.toLocaleString("en")} characters. Use "ono99 check" for a longer file.`);
  return false;
}

function complain(message) {
  Quasar.Notify.create({ message, type: "negative", position: "top" });
}

export async function attach(id, firstText) {
  component = getElement(id);
  view = await component.editorPromise;
  const extensions = [
    EditorView.updateListener.of(store),
    EditorView.contentAttributes.of({ "aria-label": "Ruleset, in YAML" }),
    EditorState.changeFilter.of(fits),
  ];
  view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
  replace(stored() ?? firstText, false);
}

export function replace(text, canBeUndone = true) {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    annotations: Transaction.addToHistory.of(canBeUndone),
  });
}

export function read() {
  const text = view.state.doc.toString();
  return [revision, text.toWellFormed?.() ?? text];
}

// Setting the decorations from Python would send the server's older text along with them.
export function mark(checkedRevision, decorations) {
  if (checkedRevision === revision) component.setDecorations(decorations);
}

export function goTo(number, column) {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  view.dispatch({ selection: { anchor: Math.min(line.from + column - 1, line.to) }, scrollIntoView: true });
  view.focus();
}
