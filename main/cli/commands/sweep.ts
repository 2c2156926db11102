import { roughDuration } from '../../../shared/base/duration';
import { attempt, BadInput, formatPath } from '../../../shared/base/problem';
import { asText, type Value } from '../../../shared/base/values';
import { didYouMean, list, quote } from '../../../shared/base/words';
import { finish } from '../../../shared/base/work';
import { checkPipeline } from '../../../shared/graph/check';
import { EVERY_NODE, nodesOf, parseValues, withPoint, type Axis } from '../../../shared/insight/what-if/axes';
import { sweep, type SweepPoint } from '../../../shared/insight/what-if/sweep';
import { nodeType } from '../../../shared/nodes/types';
import type { Pipeline } from '../../../shared/schema/pipeline';
import { runSettings } from '../../../shared/schema/run-settings';
import { print, printJson } from '../output';
import { pipelineCommand, withPipeline, type Overrides } from '../pipeline';
import { table } from '../table';

/** `NODE.FIELD=A,B,C`. An id may hold dots itself, so the longest that fits is taken. */
function axisOf(pipeline: Pipeline, text: string): Axis {
  const [, target, listed] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const values = parseValues(listed ?? '');
  if (target === undefined || values.length === 0)
    throw new BadInput({
      message: `--set needs NODE.FIELD=A,B,C, such as wm.delay=0,5s,1m, not ${quote(text)}.`,
    });
  const node = pipeline.nodes
    .filter(({ id }) => target.startsWith(`${id}.`))
    .sort((a, b) => b.id.length - a.id.length)[0];
  const isOfAll = !node && target.startsWith(`${EVERY_NODE}.`);
  if (!node && !isOfAll && !target.startsWith('run.')) {
    throw new BadInput({
      message: `--set ${quote(target)} names no node. The nodes are ${list(
        pipeline.nodes.map(({ id }) => quote(id)),
        'and',
        12,
      )}; run.FIELD is a setting of the run, and *.FIELD, such as *.ttl, that of every node that sets it.`,
    });
  }
  const id = isOfAll ? EVERY_NODE : node?.id;
  const path = target
    .slice((id ?? 'run').length + 1)
    .split('.')
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const axis = { node: id, path, values };
  if (isOfAll && nodesOf(pipeline, axis).length === 0)
    throw new BadInput({
      message: `--set ${quote(target)} would change nothing, since no node sets ${quote(path.join('.'))}.`,
    });
  // A misspelt setting would give the same result for every value.
  const known = checkPipeline(pipeline).notices.length;
  const unknown = checkPipeline(withPoint(pipeline, [axis], values[0]!)).notices;
  const names = Object.keys((node ? nodeType(node.type)?.settings : runSettings) ?? {});
  if (unknown.length > known)
    throw new BadInput({
      message: `--set names no setting ${quote(path.join('.'))}${node ? ` of ${quote(node.id)}` : ''}.${didYouMean(
        String(path[0]),
        names.filter((name) => name !== path[0]),
      )}`,
    });
  return axis;
}

/** A value that a setting refuses came from the option, so no line of the job is at fault. */
function laidOnOption(error: BadInput, axes: readonly Axis[]): BadInput {
  const { node, setting = [], file, message, inFile = message } = error.problem;
  const axis = axes.find(
    (each) =>
      node !== undefined &&
      [node, EVERY_NODE].includes(each.node ?? '') &&
      formatPath(each.path) === formatPath(setting),
  );
  return axis && file === undefined
    ? new BadInput({ message: `--set ${axis.node}.${axis.path.join('.')}: ${inFile}` })
    : error;
}

export const command = pipelineCommand(
  'sweep',
  'run a pipeline with each of some values, and print what each loses and costs',
)
  .requiredOption(
    '--set <NODE.FIELD=A,B,C>',
    'a setting and its values; give it twice for every pair',
    (text, earlier?: string[]) => [...(earlier ?? []), text],
  )
  .option('--json', 'print the points as JSON')
  .action((file: string, options: Overrides & { set: string[]; json?: boolean }) =>
    withPipeline(file, options, ({ pipeline, loader }) => {
      const axes = options.set.map((text) => axisOf(pipeline, text));
      const points = attempt(() => finish(sweep({ loader }, { pipeline, axes })));
      if (points instanceof BadInput)
        throw pipeline.script === undefined ? points : laidOnOption(points, axes);
      if (options.json) return printJson(points);
      const forgets = points.some(({ wrongRows }) => wrongRows !== undefined);
      const columns = Object.entries<false | ((point: SweepPoint) => Value)>({
        'rows dropped': ({ late }) => late,
        'wrong windows': !points[0]!.noWindows && (({ wrongWindows }) => wrongWindows),
        'wrong rows': forgets && (({ wrongRows = 0 }) => wrongRows),
        latency: ({ latency }) => (latency === null ? '-' : roughDuration(latency)),
        'peak state': ({ peakState }) => peakState,
        'left open': ({ open }) => open,
      }).flatMap(([title, of]) => (of ? { title, of } : []));
      const header = [
        ...options.set.map((text) => text.split('=')[0]!),
        ...columns.map(({ title }) => title),
      ];
      const rows = points.map((point) => [
        ...[point.value]
          .flat()
          .map(
            (each, index) => `${asText(each)}${point.restartLoop && index === 0 ? ' (restart loop)' : ''}`,
          ),
        ...columns.map(({ of }) => of(point)),
      ]);
      return print(table(header, rows));
    }),
  );
