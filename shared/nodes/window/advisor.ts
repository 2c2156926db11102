import { formatDuration } from '../../base/duration';
import { count } from '../../base/words';
import { boundingState, keptForEver, multiplesOf, type Advisor } from '../../explanation/advisor';
import { change, roundUp, type Candidate } from '../../explanation/remedy';
import { withSetting } from '../../schema/edits';
import { holdsWindows, isWatermarkDriven } from '../../schema/graph';
import { endOfInput } from '../../trace/reader/end-of-input';
import type { Run } from '../../trace/reader/run';
import { processingTimeWindow } from './findings/processing-time-window';
import { splitSession } from './findings/split-session';
import { localZoneOf, utcDays } from './findings/utc-days';
import type { windowSettings } from './settings';
import type { WindowNode } from './type';

function earlyPanes(run: Run, node: WindowNode): Candidate[] {
  const { engine, end } = run.graph.run;
  if (node.settings.early || engine !== 'flink' || end === 'drain') return [];
  const after = formatDuration(roundUp(node.time.windows!.length / 6));
  return [
    {
      title: `Fire early panes after ${after}`,
      pipeline: withSetting(run.pipeline, node.id, ['early'], { after }),
      gain: (next) =>
        `shows results so far for ${count(endOfInput(next, next.node(node.id)!).waiting.length, 'open window')}`,
    },
  ];
}

export const windowAdvisor: Advisor<typeof windowSettings> = {
  findings: (run, node) =>
    [splitSession, processingTimeWindow, utcDays].flatMap((detect) => detect(run, node)),
  withoutWatermark: (node) => (isWatermarkDriven(node) ? 'none of its windows fires on time' : undefined),

  unboundedState(run, node) {
    if (node.settings.window.kind !== 'global') return undefined;
    const keeps = `A global window never ends, so ${node.name} keeps`;
    if (node.key)
      return keptForEver(
        run,
        node,
        'key',
        (keys) => `${keeps} state for ${keys} for ever, and for each new key too.`,
      );
    const grows = node.settings.aggregates.some(({ fn }) => fn === 'countDistinct');
    return {
      severity: grows ? 'warning' : 'notice',
      message: `${keeps} its one window for ever${grows ? ', with every value that countDistinct has seen' : '; with no key, that state stays small'}.`,
    };
  },

  remedies: {
    'quiet-stream': earlyPanes,
    'unbounded-state': boundingState((size) => [
      `Use tumbling windows of ${size}`,
      { window: { kind: 'tumbling', size } },
    ]),
    'utc-days': (run, node) => [
      {
        title: `Count days in ${localZoneOf(node)}`,
        pipeline: withSetting(run.pipeline, node.id, ['window', 'timeZone'], localZoneOf(node)),
      },
    ],
  },

  waitLonger(run, { id, name, settings: { allowedLateness } }, by) {
    const whose = run.graph.nodes.filter(holdsWindows).length > 1 ? ` of ${name}` : '';
    const lateness = roundUp(allowedLateness + by);
    return [
      {
        title: change(`Allowed lateness${whose}`, allowedLateness, lateness),
        pipeline: withSetting(run.pipeline, id, ['allowedLateness'], formatDuration(lateness)),
      },
    ];
  },

  sweeps(node, delays) {
    const { kind, length } = node.time.windows!;
    if (kind === 'global') return [];
    const extent = kind === 'session' ? 'gap' : 'size';
    return [
      { label: 'allowed lateness', path: ['allowedLateness'], values: delays },
      { label: extent, path: ['window', extent], values: multiplesOf(length, [0.25, 0.5, 1, 2, 4]) },
    ];
  },
};
