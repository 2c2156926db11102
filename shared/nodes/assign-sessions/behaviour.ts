import { BadInput } from '../../base/problem';
import { multiplesOf } from '../../explanation/advisor';
import { lostWindows } from '../../explanation/lost-windows';
import { processingTimeWindow } from '../../explanation/processing-time-window';
import { splitSession } from '../../explanation/split-session';
import { sqlSpans } from '../../operator/windows/wall-clock';
import { isWatermarkDriven } from '../../schema/graph';
import type { BehaviourOf } from '../behaviour';
import { sessionExplainer } from './explainer';
import { sessionOperators } from './operator';
import { shapeOf, type assignSessions } from './type';

export const assignSessionsBehaviour: BehaviourOf<typeof assignSessions> = {
  operators: sessionOperators,
  explainer: sessionExplainer,
  advisor: {
    findings: (run, node) => [
      ...splitSession(run, node),
      ...processingTimeWindow(run, node, sqlSpans(shapeOf(node.settings))),
      ...lostWindows(run, node),
    ],
    withoutWatermark: (node) => (isWatermarkDriven(node) ? 'none of its sessions ends' : undefined),
    unboundedState: () => undefined,
    remedies: {},
    waitLonger: () => [],
    sweeps: ({ settings }) => [
      { label: 'gap', path: ['gap'], values: multiplesOf(settings.gap, [0.25, 0.5, 1, 2, 4]) },
    ],
  },
  java(_job, { id }) {
    throw new BadInput({
      node: id,
      message: "Assigning sessions is Flink SQL's SESSION, which Tidemark does not write as DataStream code.",
    });
  },
};
