import { attempt, BadInput } from '../base/problem';
import { parseSql } from '../expression/sql/parser';
import { shapeOf } from '../expression/sql/syntax';
import { editsBetween, type Edit } from '../graph/edit-list';
import { nodeType } from '../nodes/types';
import { valueAt } from '../schema/edits';
import type { Pipeline } from '../schema/pipeline';
import { readSettings } from '../schema/read-settings';
import { runSettings } from '../schema/run-settings';
import { isBesideSql, withScript } from './document';
import { RUN_SETTINGS } from './plan/settings';
import { planScript } from './read';

type SettingEdit = Extract<Edit, { op: 'set' }>;

/** Whether only the script can make it. Made-up rows come and go with a table's file. */
function isOfSql({ nodes }: Pipeline, edit: Edit): boolean {
  if (edit.op !== 'set') return true;
  const [name] = edit.setting as [string];
  const node = nodes.find(({ id }) => id === edit.node);
  if (!node) return Object.hasOwn(RUN_SETTINGS, name);
  return (
    !isBesideSql(node, name) &&
    !(edit.setting.join() === 'madeUp' && (edit.from === undefined || edit.to === undefined))
  );
}

function editsOfSql(before: Pipeline, after: Pipeline): Edit[] {
  return editsBetween(before, after).filter((edit) => isOfSql(after, edit));
}

/** Those that a diff of the pipeline's script does not show: all, if it has none. */
export function editsBesideScript(pipeline: Pipeline, edits: readonly Edit[]): Edit[] {
  return edits.filter((edit) => pipeline.script === undefined || !isOfSql(pipeline, edit));
}

/** A setting as it is read, or null while the settings around it cannot be. */
function valueOf(pipeline: Pipeline, { node: id, setting }: SettingEdit): unknown {
  const node = pipeline.nodes.find((each) => each.id === id);
  const { parsed } = node
    ? readSettings(nodeType(node.type)!.settings, node)
    : readSettings(runSettings, pipeline.run ?? {});
  return parsed ? valueAt(parsed, setting) : null;
}

/** Equal for two values that say the same, since the plan spells a condition its own way. */
function meaningIn(pipeline: Pipeline, edit: SettingEdit): string | undefined {
  const value = valueOf(pipeline, edit);
  if (edit.setting.join() !== 'where' || typeof value !== 'string') return JSON.stringify(value);
  const syntax = attempt(() => parseSql(value));
  return syntax instanceof BadInput ? value : shapeOf(syntax);
}

/**
 * `after` is `before` with an edit to its graph. Gives it with the script rewritten to say the same,
 * and planned again; undefined if SQL cannot say that.
 */
export function heldInScript(before: Pipeline, after: Pipeline): Pipeline | undefined {
  const { script } = before;
  if (script === undefined) return after;
  const wanted = editsOfSql(before, after);
  const lacksRows = after.nodes.some(
    (node) =>
      node.type === 'source' && ((node.file ?? node.events) === undefined) !== (node.madeUp !== undefined),
  );
  if (wanted.length === 0) return lacksRows ? withScript(after, script) : after;
  const { plan } = planScript(script);
  if (!plan || !wanted.every((edit) => edit.op === 'set')) return undefined;
  const agree = (pipeline: Pipeline, edit: Edit): boolean =>
    edit.op === 'set' && meaningIn(pipeline, edit) === meaningIn(after, edit);

  for (const scope of ['job', 'table'] as const) {
    const edits = wanted.map((edit) => {
      const levers = edit.node === undefined ? plan.runLevers : plan.drawing.levers.get(edit.node);
      const value = valueOf(after, edit);
      if (agree(before, edit)) return [];
      return value === null
        ? undefined
        : levers?.[edit.setting.join('.')]?.(value as never, plan.rewriter, scope);
    });
    const rewritten = edits.every((each) => each !== undefined)
      ? plan.rewriter.applied(edits.flat())
      : undefined;
    if (rewritten === undefined || !planScript(rewritten).plan) continue;
    const held = withScript(after, rewritten);
    // A SET reaches every table, so it comes first only if it changes no more than was asked.
    const checked = scope === 'job' ? editsOfSql(after, held) : wanted;
    if (checked.every((edit) => agree(held, edit))) return held;
  }
  return undefined;
}
