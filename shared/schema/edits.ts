import type { SettingPath } from '../base/problem';
import type { Pipeline, PipelineNode } from './pipeline';

// Edits never change a pipeline: they give a new one that shares all that is untouched.

/** A copy with the value at a path replaced, or with `undefined`, removed. */
export function withValue<T>(container: T, [step, ...rest]: SettingPath, value: unknown): T {
  if (step === undefined) return value as T;
  const inner = withValue(valueAt(container, [step]), rest, value);
  if (typeof step === 'number') {
    const items: unknown[] = Array.isArray(container) ? container : [];
    return (inner === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, inner)) as T;
  }
  const object = typeof container === 'object' && !Array.isArray(container) ? container : undefined;
  const fields = Object.entries({ ...object, [step]: inner });
  return Object.fromEntries(fields.filter(([, each]) => each !== undefined)) as T;
}

export function valueAt(container: unknown, path: SettingPath): unknown {
  return path.reduce<unknown>(
    (at, step) =>
      typeof at === 'object' && at !== null && Object.hasOwn(at, step)
        ? (at as Record<string | number, unknown>)[step]
        : undefined,
    container,
  );
}

export function withNode(
  pipeline: Pipeline,
  id: string,
  change: (node: PipelineNode) => PipelineNode,
): Pipeline {
  return { ...pipeline, nodes: pipeline.nodes.map((node) => (node.id === id ? change(node) : node)) };
}

export function withSetting(pipeline: Pipeline, id: string, path: SettingPath, value: unknown): Pipeline {
  return withNode(pipeline, id, (node) => withValue(node, path, value));
}

export function withRunSetting(pipeline: Pipeline, path: SettingPath, value: unknown): Pipeline {
  return withValue(pipeline, ['run', ...path], value);
}

/** `wanted`, or `wanted-2` and so on if a node has that id. */
export function freeId({ nodes }: Pick<Pipeline, 'nodes'>, wanted: string): string {
  const taken = new Set(nodes.map((node) => node.id));
  const stem = wanted.replace(/-\d+$/, '');
  let id = wanted;
  for (let n = 2; taken.has(id); n++) id = `${stem}-${n}`;
  return id;
}

/** Sets several of a node's settings, or with `undefined`, removes them. */
export function withSettings(
  pipeline: Pipeline,
  id: string,
  settings: Readonly<Record<string, unknown>>,
): Pipeline {
  return Object.entries(settings).reduce(
    (edited, [name, value]) => withSetting(edited, id, [name], value),
    pipeline,
  );
}
