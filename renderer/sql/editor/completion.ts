import {
  acceptCompletion,
  autocompletion,
  ifNotIn,
  moveCompletionSelection,
  type Completion as Option,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { Prec, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { sqlName } from '../../../shared/expression/sql/words';
import type { Field } from '../../../shared/schema/field-type';
import { readScript } from '../../../shared/sql';
import { useChecked } from '../../state/checked';
import {
  AGGREGATE_CALLS,
  columnCompletion,
  FUNCTION_CALLS,
  withMembers,
  type Completion,
} from '../vocabulary';
import { KEYWORDS, TABLE_FUNCTIONS, TYPES } from './language';

const optionOf =
  (boost: number) =>
  ({ name, text, hint, help }: Completion): Option => ({
    label: name,
    apply: text,
    detail: hint,
    info: help,
    boost,
  });

const WORDS: readonly Option[] = [
  ...[...new Set([...KEYWORDS, ...TYPES, ...TABLE_FUNCTIONS])].map((label) => ({ label, boost: 1 })),
  ...[...AGGREGATE_CALLS, ...FUNCTION_CALLS].map(optionOf(0)),
];

type Tables = ReturnType<typeof readScript>['tables'];

/** The declared columns, their members, and those that the queries make. */
function columnsIn(tables: Tables): Option[] {
  const made = useChecked
    .getState()
    .streams.flatMap((stream) => [...(stream?.types ?? [])].map(([name, type]): Field => ({ name, type })));
  const fields = withMembers([...made, ...tables.flatMap(({ columns }) => columns)]);
  const byName = new Map(fields.map(({ name, type }) => [name.split('.').at(-1)!, type]));
  return Array.from(byName, ([name, type]) => optionOf(2)(columnCompletion({ name, type })));
}

/** Tables, columns, functions and keywords. A half-typed script has no plan, so the names are of its last. */
export function completion(script: string): Extension {
  let { tables } = readScript(script);
  function offers(context: CompletionContext): CompletionResult | null {
    const word = context.matchBefore(/[\p{L}_][\p{L}\d_$]*$/u);
    const from = word?.from ?? context.pos;
    const isMember = /[^\d\s]\.$/.test(context.state.sliceDoc(Math.max(0, from - 2), from));
    if (!word && !isMember && !context.explicit) return null;
    const names = tables.map(({ name }) => ({
      label: name,
      apply: sqlName(name),
      detail: 'table',
      boost: 3,
    }));
    const all = [...columnsIn(tables), ...(isMember ? [] : [...names, ...WORDS])];
    const typed = word?.text.toLowerCase() ?? '';
    const isWhole = (text: string): boolean => all.some(({ label }) => label.toLowerCase() === text);
    if (!context.explicit && isWhole(typed)) return null;
    return {
      from,
      options: all.filter(({ label }) => label.toLowerCase().startsWith(typed)),
      validFor: (text) => /^\w+$/.test(text) && text.length >= typed.length && !isWhole(text.toLowerCase()),
    };
  }
  return [
    EditorView.updateListener.of(({ docChanged, state }) => {
      const read = docChanged ? readScript(state.doc.toString()).tables : [];
      if (read.length > 0) tables = read;
    }),
    autocompletion({
      override: [ifNotIn(['String', 'LineComment', 'BlockComment', 'QuotedIdentifier'], offers)],
      icons: false,
      interactionDelay: 0,
      // Enter must end the line after an alias such as `o`, until an arrow has picked an offer.
      selectOnOpen: false,
    }),
    Prec.highest(keymap.of([{ key: 'Tab', run: acceptFirst }])),
  ];
}

function acceptFirst(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}
