import { useCombobox } from 'downshift';
import { useState, type ReactNode } from 'react';
import { BadInput, type Problem } from '../../shared/base/problem';
import { FUNCTIONS } from '../../shared/expression/functions';
import { fieldExpression, parseExpression } from '../../shared/expression/parse';
import { useDraft } from './use-draft';

interface ExpressionProps {
  id?: string;
  label: string;
  value: string;
  fields?: readonly string[];
  /** What the graph's check has to say, which goes beyond the syntax. */
  remark?: Problem;
  onText: (text: string) => void;
}

interface Completion {
  text: string;
  hint: string;
}

function mistakeIn(text: string): Problem | undefined {
  try {
    return void parseExpression(text);
  } catch (error) {
    if (error instanceof BadInput) return error.problem;
    throw error;
  }
}

function completionsFor(word: string, fields: readonly string[]): Completion[] {
  const all = [
    ...fields.map((name) => ({
      text: fieldExpression(name),
      hint: 'field',
      name,
    })),
    ...Object.entries(FUNCTIONS).map(([name, { usage }]) => ({ text: `${name}(`, hint: usage, name })),
  ];
  const found = all.filter(({ name }) => name.toLowerCase().startsWith(word.toLowerCase()));
  return word === '' || found.some(({ text }) => text === word) ? [] : found.slice(0, 8);
}

/** Completes field and function names, and marks a mistake at its character. */
export function ExpressionField({
  id,
  label,
  value,
  fields = [],
  remark,
  onText,
}: ExpressionProps): ReactNode {
  const { text, type, leave } = useDraft(value, (typed) => !mistakeIn(typed), onText);
  const [caret, setCaret] = useState(0);
  const word = /[\p{L}\d_$.]*$/u.exec(text.slice(0, caret))![0];
  const items = completionsFor(word, fields);
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items,
    inputId: id,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: (item) => item?.text ?? '',
    onSelectedItemChange({ selectedItem, type: cause }) {
      if (!selectedItem || cause === useCombobox.stateChangeTypes.InputBlur) return;
      type(text.slice(0, caret - word.length) + selectedItem.text + text.slice(caret));
      setCaret(0);
    },
  });
  const mistake = mistakeIn(text);
  const shown = mistake ?? (text === value ? remark : undefined);
  const at = shown?.character;
  return (
    <div className="form-expression">
      <input
        className="input"
        spellCheck={false}
        aria-invalid={mistake !== undefined}
        {...getInputProps({
          'aria-label': label,
          'aria-labelledby': undefined,
          onChange({ currentTarget }: React.FormEvent<HTMLInputElement>) {
            setCaret(currentTarget.selectionStart ?? 0);
            type(currentTarget.value);
          },
          onBlur: leave,
          onKeyDown(event) {
            // Downshift takes Home and End for its list, and other keys even when that is empty.
            const listed = isOpen && items.length > 0 && event.key !== 'Home' && event.key !== 'End';
            Object.assign(event.nativeEvent, { preventDownshiftDefault: !listed });
            if (event.key === 'Home' || event.key === 'End') setCaret(0);
            if (event.key === 'Enter' && !listed) leave();
          },
        })}
      />
      <ul
        className="floating menu"
        hidden={!isOpen || items.length === 0}
        {...getMenuProps({ 'aria-label': 'Completions' })}
      >
        {items.map((item, index) => (
          <li
            key={item.text}
            className="menu-item"
            data-selected={index === highlightedIndex}
            {...getItemProps({ item, index })}
          >
            <span className="menu-label">{item.text}</span>
            <span className="menu-hint">{item.hint}</span>
          </li>
        ))}
      </ul>
      {shown && (
        <div className="form-problem" data-notice={!mistake}>
          {at !== undefined && (
            <code>
              {text.slice(Math.max(0, at - 30), at)}
              <mark>{text[at] ?? ' '}</mark>
              {text.slice(at + 1, at + 30)}
            </code>
          )}
          <p>{shown.message}</p>
        </div>
      )}
    </div>
  );
}
