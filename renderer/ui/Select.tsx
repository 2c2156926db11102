import type { ComponentProps, ReactNode } from 'react';
import { Button } from './Button';
import { entriesOf } from './panels';

interface SelectProps extends Omit<ComponentProps<'select'>, 'value'> {
  /** Each value with its label. */
  options: Readonly<Record<string, string>>;
  value: string;
  /** The label of the empty choice, if there may be none. */
  none?: string;
  onChoose: (value: string) => void;
}

/** A value that is not among the options stays on offer, so that showing it changes nothing. */
export function Select({ options, value, none, onChoose, ...rest }: SelectProps): ReactNode {
  return (
    <select
      className="input"
      title={Object.hasOwn(options, value) ? options[value] : value}
      {...rest}
      value={value}
      onChange={({ target }) => onChoose(target.value)}
    >
      {(none !== undefined || value === '') && <option value="">{none ?? 'Choose…'}</option>}
      {value !== '' && !Object.hasOwn(options, value) && <option value={value}>{value}</option>}
      {Object.entries(options).map(([each, label]) => (
        <option key={each} value={each}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A few choices, side by side. */
export function Segments<Value extends string>({
  label,
  options,
  value,
  onChoose,
}: {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChoose: (value: Value) => void;
}): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {entriesOf(options).map(([each, title]) => (
        <Button key={each} look="quiet" aria-pressed={each === value} onClick={() => onChoose(each)}>
          {title}
        </Button>
      ))}
    </div>
  );
}
