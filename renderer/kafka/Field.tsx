import { useId, type ComponentProps, type ReactNode } from 'react';

interface FieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  label: string;
  value: string;
  onText: (text: string) => void;
  help?: string;
  /** Shown in the place of `help`. */
  problem?: string;
}

export function Help({ id, help, problem }: { id?: string; help: string; problem?: string }): ReactNode {
  return problem === undefined ? (
    <p id={id} className="faint small">
      {help}
    </p>
  ) : (
    <p key="problem" id={id} className="kafka-fault small" role="alert">
      {problem}
    </p>
  );
}

/** A line of text under its label. `children` stand beside it. */
export function Field({ label, help, problem, onText, children, ...rest }: FieldProps): ReactNode {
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
          aria-invalid={problem !== undefined}
          {...rest}
          onChange={({ target }) => onText(target.value)}
        />
        {children}
      </div>
      {help && <Help id={`${id}-help`} help={help} problem={problem} />}
    </div>
  );
}
