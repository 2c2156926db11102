import { BadInput, located } from '../base/problem';
import { identity, type Value } from '../base/values';
import { quote } from '../base/words';
import { declaredSettings } from '../input/declared/settings';
import { valueAt, withValue } from '../schema/edits';
import { parsePipeline } from './file';
import { checkPipeline } from './check';
import type { Fragment } from './graph-edits';
import { FORMAT_VERSION, type Pipeline, type PipelineNode } from '../schema/pipeline';
import { readSettings } from '../schema/read-settings';
import { duration, instant, number, variant, type Parsed } from '../schema/settings';

const start = instant('At', 'When it happens, in processing time.');

/** The `reprocess` object of a pipeline file. Beside these it has `before`, the graph as it was. */
export const reprocessSetting = variant('Way', 'How the pipeline takes over from the version before it.', {
  kappa: {
    label: 'Kappa',
    settings: {
      at: instant('v2 starts', 'When v2 starts beside v1, in processing time.'),
      from: instant('Reads from', 'The offset that v2 starts at, as an arrival time.').optional(
        'the first row',
      ),
      speed: number('Speed', 'How many times faster than they came v2 reads old rows.', 1, 1e6).or(10),
      retention: duration('Retention', 'How long the log keeps a row.', 1).optional('for ever'),
      cutOver: instant('Cut over', 'When readers switch from v1 to v2.').optional('once caught up'),
    },
  },
  savepoint: {
    label: 'Savepoint',
    settings: { at: start, downFor: duration('Down for', 'How long until v2 resumes.').or('10s') },
  },
  lambda: {
    label: 'Lambda',
    settings: {
      every: duration(
        'Batch every',
        'The batch layer reruns over all history at each multiple of this.',
        1,
      ).or('1h'),
      batchCost: duration('A batch takes', 'How long after its start its results are served.').or(0),
    },
  },
});

export type Reprocess = Parsed<{ reprocess: typeof reprocessSetting }>['reprocess'];

/** How a source's table reads its rows, which is part of the job and not of the log. */
function declaredIn(source: PipelineNode): Record<string, unknown> {
  const names = [
    ...Object.keys(declaredSettings).filter((name) => name !== 'madeUp'),
    'eventTime',
    'timeZone',
  ];
  return source.columns === undefined ? {} : Object.fromEntries(names.map((name) => [name, source[name]]));
}

/** The graph to keep as v1. Its sources say nothing of their rows: both versions read the same log. */
export function frozen({ nodes, edges }: Pipeline): Fragment {
  return {
    nodes: nodes.map((node) =>
      node.type === 'source'
        ? (JSON.parse(JSON.stringify({ id: node.id, type: node.type, ...declaredIn(node) })) as PipelineNode)
        : withValue(node, ['position'], undefined),
    ),
    edges,
  };
}

/** Whether two versions have the same nodes, settings and wires, whatever their labels and order. */
export function sameLogic(a: Pipeline, b: Pipeline): boolean {
  const logicOf = (pipeline: Pipeline): string => {
    const { nodes, edges } = frozen(pipeline);
    const parts = [...nodes.map((node) => withValue(node, ['label'], undefined)), ...edges];
    return parts
      .map((part) => identity(part as Value))
      .toSorted()
      .join();
  };
  return logicOf(a) === logicOf(b);
}

/** A pipeline's plan for reprocessing, and the version before it. Throws `BadInput`. */
export function readReprocess(pipeline: Pipeline): { plan: Reprocess; before: Pipeline } {
  if (pipeline.reprocess === undefined)
    throw new BadInput({
      setting: ['reprocess'],
      message:
        'There is no plan. Set up a replay, a savepoint or a batch layer in the Reprocess view, and save.',
    });
  const { parsed, problems } = readSettings({ reprocess: reprocessSetting }, pipeline);
  if (!parsed) throw new BadInput(problems[0]!);
  try {
    const { nodes, edges } = parsePipeline(
      JSON.stringify({
        version: FORMAT_VERSION,
        ...((valueAt(pipeline, ['reprocess', 'before']) ?? frozen(pipeline)) as object),
      }),
    );
    const sourceOf = ({ id }: PipelineNode): PipelineNode => {
      const source = pipeline.nodes.find((node) => node.id === id && node.type === 'source');
      if (!source)
        throw new BadInput({
          message: `It read the source ${quote(id)}, which is gone. Put it back, or keep the present graph as v1.`,
        });
      return source;
    };
    const before = {
      ...pipeline,
      script: undefined,
      nodes: nodes.map((node) =>
        node.type === 'source' ? { ...sourceOf(node), ...declaredIn(node) } : node,
      ),
      edges,
    };
    const [problem] = checkPipeline(before).problems;
    if (problem) throw new BadInput(problem);
    return { plan: parsed.reprocess, before };
  } catch (error) {
    throw located(error, { place: undefined, inV1: true });
  }
}
