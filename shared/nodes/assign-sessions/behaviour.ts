import { sqlOperator } from '../../codegen/refusals';
import { writeAssigning } from '../../codegen/sql/windows';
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
  java: sqlOperator('SESSION without an aggregate'),
  sql: (script, node) =>
    writeAssigning(script, node, {
      kind: 'session',
      gap: node.settings.gap,
      timeZone: node.settings.timeZone,
    }),
};
