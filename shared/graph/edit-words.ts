import { formatDuration, parseDuration } from '../base/duration';
import { formatPath, type SettingPath } from '../base/problem';
import { valueInWords } from '../base/value-words';
import { isRow, type Value } from '../base/values';
import { nodeType } from '../nodes/types';
import type { Pipeline } from '../schema/pipeline';
import { directionOf } from './edge-words';
import type { Edit } from './edit-list';
import { labelOf, nodeNameIn } from './labels';

// An edit in words that leave nothing out, so that it can be made by hand.

function wiringInWords(edit: Exclude<Edit, { op: 'set' | 'add-node' }>, pipeline?: Pipeline): string {
  if (edit.op === 'remove-node') return `Remove ${nodeNameIn(pipeline, edit.node)}`;
  if (edit.op === 'remove-edge') return `Unwire ${directionOf(edit.edge, pipeline)}`;
  const instead = edit.replaces ? `, in place of ${directionOf(edit.replaces, pipeline)}` : '';
  return `Wire ${directionOf(edit.edge, pipeline)}${instead}`;
}

/** By the file's ids, paths and values. */
export function describeEdit(edit: Edit): string {
  if (edit.op === 'add-node') return `Add the node ${JSON.stringify(edit.added)}`;
  if (edit.op !== 'set') return wiringInWords(edit);
  const path = formatPath([edit.node ?? 'run', ...edit.setting]);
  const was = edit.from === undefined ? '' : ` (was ${JSON.stringify(edit.from)})`;
  return edit.to === undefined ? `Remove ${path}${was}` : `Set ${path} to ${JSON.stringify(edit.to)}${was}`;
}

/** A setting's label, and a value of it as its form shows that. */
function formOf(
  pipeline: Pipeline,
  node: string | undefined,
  setting: SettingPath,
): [label: string, show: (value: unknown) => string] {
  const labelled = labelOf(node === undefined ? ['run', ...setting] : setting, node, pipeline);
  const { control, fallback, unset = 'none' } = labelled?.about ?? {};
  const show = (value: unknown = fallback): string => {
    if (value === undefined) return unset;
    if (control?.kind === 'duration') return formatDuration(parseDuration(value)!);
    if (control?.kind === 'toggle') return value ? 'on' : 'off';
    if (control?.kind === 'choice') return control.options[value as string]!;
    if (control?.kind === 'assignments' && isRow(value))
      return Object.entries(value)
        .map(([field, formula]) => `${field} = ${valueInWords(formula)}`)
        .join(', ');
    const words = valueInWords(value as Value);
    return typeof value === 'object' ? words.slice(1, -1) : words;
  };
  return [labelled?.label ?? formatPath(setting), show];
}

/** By the labels of nodes and forms. `edited` is the pipeline with the edit made. */
export function editInWords(edit: Edit, edited: Pipeline): string {
  if (edit.op === 'set') {
    const [label, show] = formOf(edited, edit.node, edit.setting);
    const owner = edit.node === undefined ? 'the run' : nodeNameIn(edited, edit.node);
    return `“${label}” of ${owner}: ${show(edit.from)} → ${show(edit.to)}`;
  }
  if (edit.op !== 'add-node') return wiringInWords(edit, edited);
  const { id, type, label: _label, ...settings } = edit.added;
  const values = Object.entries(settings).map(([name, value]) => {
    const [label, show] = formOf(edited, id, [name]);
    return `“${label}” ${show(value)}`;
  });
  const node = `Add a ${nodeType(type)!.title.toLowerCase()} node, ${nodeNameIn(edited, id)}`;
  return values.length > 0 ? `${node}, with ${values.join(', ')}` : node;
}
