import type { SettingPath } from '../base/problem';
import { isRow } from '../base/values';
import { NODE_TYPES, nodeType } from '../nodes/types';
import { valueAt } from '../schema/edits';
import { nameOf, type Pipeline } from '../schema/pipeline';
import { runSettings } from '../schema/run-settings';
import type { Setting, Settings } from '../schema/settings';
import { reprocessSetting } from './reprocess-settings';

// What the screen calls a file's nodes and settings.

export function nodeNameIn(pipeline: Pipeline | undefined, id: string): string {
  return nameOf(pipeline?.nodes.find((node) => node.id === id) ?? { id, type: '' });
}

interface Labelled {
  about: Setting<unknown>['about'];
  label: string;
  /** The group or list item that it is in, since labels such as "After" and "Of" mean little alone. */
  within?: string;
}

function labelIn(
  settings: Settings,
  [name = '', ...rest]: SettingPath,
  written: unknown,
): Labelled | undefined {
  if (!Object.hasOwn(settings, name)) return undefined;
  const { about } = settings[name]!;
  const { control, label } = about;
  const value = valueAt(written, [name]);
  const [step] = rest;
  if (control.kind === 'variant') {
    const fitting = Object.entries(control.variants).filter(([kind]) => !isRow(value) || value.kind === kind);
    const inner = fitting.map(([, variant]) => labelIn(variant.settings, rest, value)).find(Boolean);
    return inner ?? { about, label };
  }
  if (step === undefined) return { about, label };
  if (control.kind === 'assignments') return { about, label: String(step), within: label };
  const own = typeof step === 'number' ? `${label} no. ${step + 1}` : label;
  const inner =
    control.kind === 'group'
      ? labelIn(control.settings, rest, value)
      : control.kind === 'list'
        ? labelIn(control.settings, rest.slice(1), valueAt(value, [step]))
        : undefined;
  return inner ? { within: own, ...inner } : { about, label: own };
}

/** Where the node is not known, a setting has a label only if all the types that have it agree on one. */
export function labelOf(
  path: SettingPath,
  id: string | undefined,
  pipeline?: Pipeline,
): Labelled | undefined {
  if (path[0] === 'run') return labelIn(runSettings, path.slice(1), pipeline?.run);
  if (path[0] === 'reprocess')
    return path.length > 1 ? labelIn({ reprocess: reprocessSetting }, path, pipeline) : undefined;
  const node = pipeline?.nodes.find((each) => each.id === id);
  const type = node && nodeType(node.type);
  const found = (type ? [type] : NODE_TYPES).flatMap(({ settings }) => labelIn(settings, path, node) ?? []);
  return found.every(({ label }) => label === found[0]!.label) ? found[0] : undefined;
}
