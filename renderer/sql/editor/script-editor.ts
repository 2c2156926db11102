import { defaultKeymap, indentLess, indentMore } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { Annotation, EditorSelection, EditorState, type SelectionRange } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from '@codemirror/view';
import type { TextRange } from '../../../shared/base/problem';
import { readScript } from '../../../shared/sql';
import { select, useView } from '../../state/view';
import type { Mistake } from '../mistake';
import { nodeAt } from '../node-at';
import { asEdited, changeBetween } from '../script-text';
import { typeScript } from '../typing';
import { completion } from './completion';
import { language } from './language';
import { Marks, wrapping } from './marks';

/** Typing that rests this long goes on in a new Undo step. */
const REST_MS = 1000;
const HOW_TO_START =
  'Paste a Flink SQL job here: its CREATE TABLE statements, then an INSERT INTO or a query.';

const fromDocument = Annotation.define<true>();

function indent(view: EditorView): boolean {
  if (!view.state.selection.main.empty) return indentMore(view);
  view.dispatch(view.state.replaceSelection('  '), { userEvent: 'input.type' });
  return true;
}

/** CodeMirror on the document's script. It has no history of its own: Undo is the document's. */
export class ScriptEditor {
  readonly #view: EditorView;
  readonly #lit = new Marks();
  readonly #wrong = new Marks();
  #step = {};
  #typedAt = -Infinity;
  /** The selection that the cursor made, which needs no scrolling to. */
  #own: readonly string[] | undefined;
  #shown: readonly string[] | undefined;

  constructor(parent: HTMLElement, script: string) {
    const doc = asEdited(script);
    this.#view = new EditorView({
      parent,
      doc,
      extensions: [
        language,
        completion(doc),
        wrapping,
        lineNumbers(),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        bracketMatching(),
        search({ top: true }),
        placeholder(HOW_TO_START),
        // If Tab left the editor, the next letters would be commands. Escape and then Tab does.
        keymap.of([...defaultKeymap, ...searchKeymap, { key: 'Tab', run: indent, shift: indentLess }]),
        EditorState.tabSize.of(2),
        // The cause of an error must not come up over the line that is being typed.
        EditorView.scrollMargins.of(() => ({ bottom: 76 })),
        EditorView.contentAttributes.of({ 'aria-label': 'Script', tabindex: '0', 'data-edits': 'true' }),
        // A dropped file goes to a table, not into the text.
        EditorView.domEventHandlers({ drop: ({ dataTransfer }) => !!dataTransfer?.files.length }),
        EditorView.updateListener.of((update) => this.#follow(update)),
        this.#lit.extension,
        this.#wrong.extension,
      ],
    });
  }

  get #text(): string {
    return this.#view.state.doc.toString();
  }

  #follow({ docChanged, selectionSet, transactions, state }: ViewUpdate): void {
    if (transactions.some((each) => each.annotation(fromDocument))) return;
    if (docChanged) {
      const isKey = transactions.every((each) =>
        ['input.type', 'input.complete', 'delete'].some((name) => each.isUserEvent(name)),
      );
      if (!isKey || performance.now() - this.#typedAt > REST_MS) this.#step = {};
      this.#typedAt = isKey ? performance.now() : -Infinity;
      typeScript(this.#text, this.#step);
    } else if (selectionSet) {
      this.#step = {};
      this.#selectAt(state.selection.main.head);
    }
  }

  #selectAt(offset: number): void {
    const { problem, ranges } = readScript(this.#text);
    const [id, { nodes, tab }] = [nodeAt(ranges, offset), useView.getState()];
    if (problem || (nodes.length <= 1 && nodes[0] === id)) return;
    this.#own = id === undefined ? [] : [id];
    select(this.#own);
    // A finding is read while its SQL is mended.
    if (tab === 'findings') useView.setState({ tab });
  }

  /** Takes in a change from elsewhere, such as Undo or a fix, and shows its place. */
  showScript(script: string): void {
    const changes = changeBetween(this.#text, asEdited(script));
    if (changes.from === changes.to && changes.insert === '') return;
    this.#view.dispatch({
      changes,
      selection: { anchor: changes.from + changes.insert.length },
      effects: EditorView.scrollIntoView(changes.from, { yMargin: 48 }),
      annotations: fromDocument.of(true),
    });
  }

  /** While the script has an error, what was lit stays so. */
  light(nodes: readonly string[]): void {
    const { problem, ranges } = readScript(this.#text);
    const isNew = nodes !== this.#shown;
    this.#shown = nodes;
    if (problem && !isNew) return;
    const lit = nodes.flatMap((id) => ranges.get(id) ?? []);
    this.#lit.show(this.#view, lit, { text: 'sql-lit', line: 'sql-lit-line' });
    if (isNew && nodes !== this.#own) this.#reveal(lit[0]);
  }

  showMistake(mistake: Mistake | undefined): void {
    const text = mistake?.place === undefined ? 'sql-failing' : 'sql-wrong';
    this.#wrong.show(this.#view, mistake?.ranges ?? [], { text, line: 'sql-wrong-line' });
    // Whoever types is looking at the place that they want to see.
    if (!this.#view.hasFocus) this.#reveal(mistake?.ranges[0]);
  }

  /** Its head is at its start, which is the end to show if there is no room for both. */
  #rangeOf({ from, to }: TextRange): SelectionRange {
    const { length } = this.#view.state.doc;
    return EditorSelection.range(Math.min(to, length), Math.min(from, length));
  }

  #reveal(range: TextRange | undefined): void {
    if (range)
      this.#view.dispatch({ effects: EditorView.scrollIntoView(this.#rangeOf(range), { yMargin: 48 }) });
  }

  focus(at?: TextRange): void {
    this.#view.focus();
    if (at)
      this.#view.dispatch({
        selection: { anchor: this.#rangeOf(at).head },
        annotations: fromDocument.of(true),
      });
    this.#reveal(at);
  }

  destroy(): void {
    this.#view.destroy();
  }
}
