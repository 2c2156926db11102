import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatDuration } from '../../shared/base/duration';
import { IconButton } from '../ui/Button';
import { Select } from '../ui/Select';
import { SQL, SQL_AGGREGATE, SQL_MATCH, type Language } from './dialects';
import { ExpressionField } from './ExpressionField';
import { isWithin, textOf, type ControlProps } from './scope';
import { TextField } from './TextField';

// The controls for settings that hold one value.

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)$/;
const WHOLE = /^-?\d+$/;

const has = ({ scope, path }: ControlProps): boolean =>
  scope.problems.some((problem) => isWithin(path, problem));

export function Typed(props: ControlProps): ReactNode {
  const {
    setting: { about, schema },
    value,
    path,
    scope,
    id,
  } = props;
  const { kind } = about.control;
  const numeric = kind === 'number' ? NUMBER : kind === 'duration' || kind === 'instant' ? WHOLE : undefined;
  const read = (text: string): unknown =>
    text.trim() === '' ? undefined : numeric?.test(text.trim()) ? Number(text) : text.trim();
  const show = (of: unknown): string =>
    kind === 'duration' && typeof of === 'number' ? formatDuration(of) : textOf(of);
  // A bare number is milliseconds, and is more likely the start of "5s".
  const isSound = (text: string): boolean =>
    schema.safeParse(read(text)).success &&
    !(kind === 'duration' && NUMBER.test(text.trim()) && text !== '0');
  return (
    <>
      <TextField
        id={id}
        value={show(value)}
        placeholder={about.unset ?? show(about.fallback)}
        aria-invalid={has(props)}
        list={kind === 'timeZone' ? `${id}-zones` : undefined}
        isSound={isSound}
        onText={(text) => scope.write(path, read(text))}
      />
      {kind === 'timeZone' && (
        <datalist id={`${id}-zones`}>
          {Intl.supportedValuesOf('timeZone').map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </datalist>
      )}
    </>
  );
}

export function Toggle({ setting: { about }, value, path, scope, id }: ControlProps): ReactNode {
  return (
    <input
      id={id}
      type="checkbox"
      checked={(value ?? about.fallback) === true}
      onChange={({ target }) =>
        scope.write(path, target.checked === about.fallback ? undefined : target.checked)
      }
    />
  );
}

export function Choice(props: ControlProps & { options: Readonly<Record<string, string>> }): ReactNode {
  const {
    setting: { about },
    value,
    path,
    scope,
    id,
    options,
  } = props;
  return (
    <Select
      id={id}
      aria-invalid={has(props)}
      options={options}
      value={textOf(value ?? about.fallback)}
      none={about.unset}
      onChoose={(chosen) => scope.write(path, chosen || undefined)}
    />
  );
}

export function FieldChoice(props: ControlProps): ReactNode {
  const { fields } = props.scope;
  // "As" names a field that the node makes.
  return fields && props.path.at(-1) !== 'as' ? (
    <Choice {...props} options={Object.fromEntries(fields.map((field) => [field, field]))} />
  ) : (
    <Typed {...props} />
  );
}

/** One field or several. A file writes one as a plain name. */
export function FieldChoices(props: ControlProps): ReactNode {
  const { setting, value, path, scope, id } = props;
  const names = value === undefined ? [] : [value].flat();
  const [adding, setAdding] = useState(false);
  const write = (index: number, name: unknown): void => {
    const next = name === undefined ? names.toSpliced(index, 1) : names.toSpliced(index, 1, name);
    scope.write(path, next.length > 1 ? next : next[0]);
    setAdding(false);
  };
  const isTime = setting.about.control.kind === 'time';
  const shown = adding || names.length === 0 ? [...names, undefined] : names;
  return (
    <div className="form-stack">
      {shown.map((name, index) => (
        <div key={index} className="form-line">
          {index > 0 && (
            <label className="visually-hidden" htmlFor={`${id}-${index}`}>
              {setting.about.label} {index + 1}
            </label>
          )}
          <FieldChoice
            {...props}
            id={index > 0 ? `${id}-${index}` : id}
            value={name}
            scope={{ ...scope, write: (_, chosen) => write(index, chosen) }}
          />
          {index > 0 ? (
            <IconButton icon={X} label="Remove this field" onClick={() => write(index, undefined)} />
          ) : (
            <IconButton
              icon={Plus}
              label={isTime ? 'Add a clock to this date' : 'Add a field'}
              disabled={name === undefined || (isTime && shown.length > 1)}
              onClick={() => setAdding(true)}
            />
          )}
        </div>
      ))}
    </div>
  );
}

/** By the setting that an expression is in. */
const SQL_IN: Readonly<Record<string, Language>> = {
  aggregates: SQL_AGGREGATE,
  define: SQL_MATCH,
  measures: SQL_MATCH,
};

export function ExpressionControl({ setting, value, path, scope, id }: ControlProps): ReactNode {
  const sql = SQL_IN[path[0]!] ?? SQL;
  const { unset } = setting.about;
  return (
    <ExpressionField
      id={id}
      label={setting.about.label}
      value={textOf(value)}
      path={path}
      scope={scope}
      language={setting.about.control.kind === 'sql' ? sql : undefined}
      unset={unset}
      onText={(text) => scope.write(path, unset !== undefined && text.trim() === '' ? undefined : text)}
    />
  );
}
