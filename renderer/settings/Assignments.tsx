import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isRow, type Value } from '../../shared/base/values';
import { Button, IconButton } from '../ui/Button';
import { tell } from '../ui/Toasts';
import { ExpressionField } from './ExpressionField';
import { freeName, textOf, type ControlProps } from './scope';
import { TextField } from './TextField';

/** An expression for each field to set. */
export function Assignments({ value, path, scope }: ControlProps): ReactNode {
  const set = isRow(value) ? value : {};
  // An object lists a name such as "2" first, which would move a card from under the user's hands.
  const [order, setOrder] = useState<string[]>([]);
  const names = [...new Set([...order.filter((name) => Object.hasOwn(set, name)), ...Object.keys(set)])];
  const pairs = names.map((name): [string, Value] => [name, set[name]!]);
  const write = (next: [string, Value][]): void => {
    setOrder(next.map(([name]) => name));
    scope.write(path, Object.fromEntries(next));
  };
  const rename = (index: number, name: string): void => {
    if (name === '' || name === names[index]) return;
    if (names.includes(name)) tell(`This node sets ${name} already, so ${names[index]} keeps its name.`);
    else write(pairs.with(index, [name, pairs[index]![1]]));
  };
  return (
    <div className="form-stack">
      {pairs.map(([name, text], index) => (
        <div key={index} className="card form-stack">
          <div className="form-line">
            <TextField
              aria-label="Field to set"
              value={name}
              // Half of a name may be another field's.
              isSound={() => false}
              onText={(next) => rename(index, next.trim())}
            />
            =
            <IconButton icon={X} label={`Remove ${name}`} onClick={() => write(pairs.toSpliced(index, 1))} />
          </div>
          <ExpressionField
            label={`Expression for ${name}`}
            value={textOf(text)}
            path={[...path, name]}
            scope={scope}
            onText={(next) => write(pairs.with(index, [name, next]))}
          />
        </div>
      ))}
      <Button
        icon={Plus}
        onClick={() => write([...pairs, [freeName('field', [...names, ...(scope.fields ?? [])]), 'null']])}
      >
        Set a field
      </Button>
    </div>
  );
}
