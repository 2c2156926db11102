import { StateEffect, StateField, type Extension, type Range } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from '@codemirror/view';
import type { TextRange } from '../../../shared/base/problem';

/** Stretches of the text with one look, which follow it as it is edited. */
export class Marks {
  readonly #set = StateEffect.define<DecorationSet>();
  readonly extension: Extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) =>
      effects.findLast((effect) => effect.is(this.#set))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });

  /** `line` is the class of each line that they touch, so that they can be found at a glance. */
  show(view: EditorView, ranges: readonly TextRange[], look: { text: string; line: string }): void {
    const { doc } = view.state;
    const marks = ranges.flatMap((range) => {
      const to = Math.min(doc.length, Math.max(range.to, range.from + 1));
      const from = Math.min(range.from, to - 1);
      if (from < 0) return [];
      const own: Range<Decoration>[] = [Decoration.mark({ class: look.text }).range(from, to)];
      for (let line = doc.lineAt(from).number; line <= doc.lineAt(to - 1).number; line++)
        own.push(Decoration.line({ class: look.line }).range(doc.line(line).from));
      return own;
    });
    view.dispatch({ effects: this.#set.of(Decoration.set(marks, true)) });
  }
}

const DEEPEST_INDENT = 12;

const BREAK = Decoration.mark({ class: 'sql-break' });

/** Where a long stretch with no space may wrap: after a comma or `=`, and in a very long name after a dot or slash. */
function breaksIn(text: string): number[] {
  const within = (stretch: RegExp, sign: RegExp): number[] =>
    [...text.matchAll(stretch)].flatMap((long) =>
      [...long[0].matchAll(sign)].map(({ index }) => long.index + index),
    );
  return [...within(/\S{24,}/g, /[,=](?=\S)/g), ...within(/[^\s,=]{36,}/g, /[./(]/g)];
}

function wrapsIn({ state: { doc }, viewport }: EditorView): DecorationSet {
  const lines: Range<Decoration>[] = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const indent = Math.min(DEEPEST_INDENT, /^ */.exec(text)![0].length);
    if (indent > 0)
      lines.push(Decoration.line({ attributes: { style: `--indent: ${indent}ch` } }).range(from));
    for (const at of breaksIn(text)) lines.push(BREAK.range(from + at, from + at + 1));
  }
  return Decoration.set(lines, true);
}

/** The panel is narrow, so a long line wraps, and goes on under its own start. */
export const wrapping: Extension = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      wraps: wrapsIn(view),
      update({ docChanged, viewportChanged }: ViewUpdate): void {
        if (docChanged || viewportChanged) this.wraps = wrapsIn(view);
      },
    }),
    { decorations: ({ wraps }) => wraps },
  ),
];
