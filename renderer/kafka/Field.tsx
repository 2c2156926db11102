import { useId, type ComponentProps, type ReactNode } from 'react';

interface FieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  label: string;
  value: string;
  onText: (text: string) => void;
  help?: string;
}

/** A line of text under its label. `children` stand beside it. */
export function Field({ label, help, onText, children, ...rest }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="kafka-field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input
          id={id}
          className="input"
          spellCheck={false}
          autoComplete="off"
          aria-describedby={help && `${id}-help`}
          {...rest}
          onChange={({ target }) => onText(target.value)}
        />
        {children}
      </div>
      {help && (
        <p id={`${id}-help`} className="faint small">
          {help}
        </p>
      )}
    </div>
  );
}
