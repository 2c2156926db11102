import type { SettingPath } from '../../base/problem';
import type { Value } from '../../base/values';
import { withRunSetting, withSetting } from '../../schema/edits';
import type { Pipeline } from '../../schema/pipeline';

/** A setting and the values to try. */
export interface Axis {
  /** Absent for a setting of the run. */
  node?: string;
  path: SettingPath;
  values: Value[];
}

export function withPoint(pipeline: Pipeline, axes: readonly Axis[], value: Value): Pipeline {
  const values = axes.length > 1 ? (value as Value[]) : [value];
  return axes.reduce(
    (edited, { node, path }, index) =>
      node === undefined
        ? withRunSetting(edited, path, values[index])
        : withSetting(edited, node, path, values[index]),
    pipeline,
  );
}

/** Values as a person lists them: `0, 5s, 1m`. */
export function parseValues(text: string): Value[] {
  const read = (item: string): Value =>
    /^-?\d+(\.\d+)?$/.test(item)
      ? Number(item)
      : item === 'true' || item === 'false'
        ? item === 'true'
        : item;
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean)
    .map(read);
}
