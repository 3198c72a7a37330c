// Draws the server's marks in the text: a problem under its line, and a verdict beside its claim.
// The style sheet draws their words, since a browser may take text in the box for part of the draft.

import { Decoration, EditorView, StateEffect, StateField } from "nicegui-codemirror";

export const problems = StateEffect.define();
export const verdicts = StateEffect.define();

// A problem follows its line until the next check. A verdict goes with the first keystroke.
export const marking = [
  layer(problems, drawProblems, (drawn, changes) => drawn.map(changes)),
  layer(verdicts, drawVerdicts, () => Decoration.none),
];

function layer(effect, draw, afterChange) {
  return StateField.define({
    create: () => Decoration.none,
    update(drawn, { changes, effects, newDoc }) {
      const marks = effects.find((each) => each.is(effect))?.value;
      if (!marks) return changes.empty ? drawn : afterChange(drawn, changes);
      const numbers = new Set(marks.map(({ line }) => line));
      const onLine = (number) => draw(newDoc.line(Math.min(number, newDoc.lines)), marks.filter(({ line }) => line === number));
      return Decoration.set([...numbers].flatMap(onLine), true);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

function drawProblems(line, marks) {
  const words = marks.flatMap(({ column }) => {
    const start = [...line.text].slice(0, column - 1).join("").length;
    const { length } = line.text.slice(start).match(/^[^\s:,\]}]*/)[0];
    return length ? Decoration.mark({ class: "faulty-word" }).range(line.from + start, line.from + start + length) : [];
  });
  const attributes = { "data-fault": marks.map(({ message }) => message).join("\n") };
  return [...words, Decoration.line({ class: `faulty-line ${marks[0].tone}`, attributes }).range(line.from)];
}

function drawVerdicts(line, marks) {
  const attributes = { "data-verdict": marks.map(({ label }) => label).join(", ") };
  return Decoration.line({ class: marks.map(({ tone }) => tone).join(" "), attributes }).range(line.from);
}
