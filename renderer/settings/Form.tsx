import { ChevronRight, Plus, X } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { SettingPath } from '../../shared/base/problem';
import { isRow } from '../../shared/base/values';
import { capitalise, list } from '../../shared/base/words';
import { valueAt, withValue } from '../../shared/schema/edits';
import { causeInWords } from '../../shared/graph/problem-words';
import type { Settings, Variant } from '../../shared/schema/settings';
import { Button, IconButton } from '../ui/Button';
import { Select } from '../ui/Select';
import { Assignments } from './Assignments';
import { Choice, ExpressionControl, FieldChoice, FieldChoices, Toggle, Typed } from './controls';
import { freeName, isWithin, startingValues, textOf, type ControlProps, type Scope } from './scope';
import './settings.css';

interface FormProps {
  settings: Settings;
  /** The object that holds them, as the file writes it. */
  written: unknown;
  path?: SettingPath;
  scope: Scope;
}

/** A form that follows from a schema. Rare settings are folded away unless they are set or at fault. */
export function Form({ settings, written, path = [], scope }: FormProps): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const siblings = isRow(written) ? written : {};
  const matters = (name: string): boolean =>
    scope.problems.some((problem) => isWithin([...path, name], problem));
  const applying = Object.entries(settings).filter(
    ([name, { about }]) => about.applies?.(siblings) !== false || matters(name),
  );
  const folded = applying.filter(
    ([name, { about }]) => about.advanced && siblings[name] === undefined && !matters(name) && !unfolded,
  );
  const shown = applying.filter((each) => !folded.includes(each));
  return (
    <div className="form">
      {shown.map(([name, setting]) => (
        <SettingRow
          key={name}
          setting={setting}
          value={siblings[name]}
          path={[...path, name]}
          scope={scope}
        />
      ))}
      {folded.length > 0 && (
        <Button look="quiet" icon={ChevronRight} className="form-more" onClick={() => setUnfolded(true)}>
          {capitalise(folded.map(([, { about }]) => about.label.toLowerCase()).join(', '))}
        </Button>
      )}
    </div>
  );
}

function SettingRow(props: Omit<ControlProps, 'id'>): ReactNode {
  const {
    setting: { about },
    path,
    scope,
  } = props;
  const id = useId();
  const { control } = about;
  const nests = ['group', 'list', 'variant'].includes(control.kind);
  // An expression marks its own mistakes.
  const problems = scope.problems.filter(
    (problem) =>
      isWithin(path, problem) &&
      problem.character === undefined &&
      (!nests || problem.setting!.length === path.length || problem.setting!.at(-1) === 'kind'),
  );
  return (
    <div className="form-row" data-kind={control.kind}>
      <label htmlFor={id} title={about.help}>
        {about.label}
      </label>
      <ControlFor {...props} id={id} />
      {problems.map((problem) => (
        <p key={problem.message} className="form-problem" role="alert">
          {causeInWords({ message: problem.message, node: problem.node, remedy: problem.remedy })}
        </p>
      ))}
      {problems.length === 0 && !nests && path.every((step) => typeof step === 'string') && (
        <p className="form-help">{about.help}</p>
      )}
    </div>
  );
}

function ControlFor(props: ControlProps): ReactNode {
  const { control } = props.setting.about;
  switch (control.kind) {
    case 'toggle':
      return <Toggle {...props} />;
    case 'choice':
      return <Choice {...props} options={control.options} />;
    case 'field':
      return <FieldChoice {...props} />;
    case 'fields':
    case 'time':
      return <FieldChoices {...props} />;
    case 'expression':
    case 'sql':
      return <ExpressionControl {...props} />;
    case 'assignments':
      return <Assignments {...props} />;
    case 'group':
      return <GroupControl {...props} settings={control.settings} />;
    case 'list':
      return <ListControl {...props} settings={control.settings} />;
    case 'variant':
      return <VariantControl {...props} variants={control.variants} />;
    default:
      return <Typed {...props} />;
  }
}

/** Says which of the settings in `before` are not as they were in `after`, if any. */
function lossOf(settings: Settings, before: unknown, after: unknown): string | undefined {
  const lost = Object.entries(settings).flatMap(([name, { about }]) => {
    const value = valueAt(before, [name]);
    const goes = value !== undefined && textOf(value) !== textOf(valueAt(after, [name]));
    return goes ? `${about.label} (${textOf(value)})` : [];
  });
  return lost.length > 0 ? `That removed ${list(lost)}.` : undefined;
}

function GroupControl({
  setting: { about },
  value,
  path,
  scope,
  id,
  settings,
}: ControlProps & { settings: Settings }): ReactNode {
  return (
    <>
      <input
        id={id}
        type="checkbox"
        checked={value !== undefined}
        onChange={({ target }) =>
          target.checked
            ? scope.write(path, about.example ?? {})
            : scope.write(path, undefined, lossOf(settings, value, about.example))
        }
      />
      <p className="form-help">{about.help}</p>
      {value !== undefined && <Form settings={settings} written={value} path={path} scope={scope} />}
    </>
  );
}

function VariantControl({
  setting: { about },
  value = about.fallback,
  path,
  scope,
  id,
  variants,
}: ControlProps & { variants: Readonly<Record<string, Variant>> }): ReactNode {
  const kind = textOf(valueAt(value, ['kind']));
  const options = Object.fromEntries(Object.entries(variants).map(([name, { label }]) => [name, label]));
  // The first edit of a variant that was only the default must write its kind too.
  const whole: Scope = {
    ...scope,
    write: (inner, next, loss) => scope.write(path, withValue(value, inner.slice(path.length), next), loss),
  };
  const choose = (next: string): void => {
    const chosen = { kind: next, ...startingValues(variants[next]?.settings ?? {}, value) };
    scope.write(
      path,
      chosen,
      Object.hasOwn(variants, kind) ? lossOf(variants[kind]!.settings, value, chosen) : undefined,
    );
  };
  return (
    <>
      <Select id={id} options={options} value={kind} onChoose={choose} />
      {Object.hasOwn(variants, kind) && (
        <Form settings={variants[kind]!.settings} written={value} path={path} scope={whole} />
      )}
    </>
  );
}

function ListControl({
  setting: { about },
  value,
  path,
  scope,
  id,
  settings,
}: ControlProps & { settings: Settings }): ReactNode {
  const items: unknown[] = Array.isArray(value) ? value : [];
  // An item's text is its name, such as an aggregate's, and no two may have the same.
  const fresh = Object.entries(settings).reduce(
    (item, [name, setting]) => {
      const wanted = valueAt(item, [name]);
      if (setting.about.control.kind !== 'text' || typeof wanted !== 'string') return item;
      const taken = [...items.map((other) => valueAt(other, [name])), ...(scope.fields ?? [])];
      return withValue(item, [name], freeName(wanted, taken));
    },
    about.example ?? items.at(-1) ?? startingValues(settings),
  );
  return (
    <>
      <Button
        id={id}
        look="quiet"
        icon={Plus}
        aria-label={`Add to ${about.label.toLowerCase()}`}
        onClick={() => scope.write([...path, items.length], fresh)}
      >
        Add
      </Button>
      {items.length === 0 && <p className="form-help">{about.help}</p>}
      {items.map((item, index) => (
        <div key={index} className="card form-item">
          <Form settings={settings} written={item} path={[...path, index]} scope={scope} />
          <IconButton
            icon={X}
            label={`Remove number ${index + 1} from ${about.label.toLowerCase()}`}
            onClick={() => scope.write([...path, index], undefined)}
          />
        </div>
      ))}
    </>
  );
}
