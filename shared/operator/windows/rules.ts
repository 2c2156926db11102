import type { TimeDomain } from '../../schema/node-type';
import type { Dialect } from '../../schema/settings';
import { fanOut, type WindowShape } from '../../schema/window-shape';
import { FiredBy } from '../../trace/decisions';
import type { Trigger } from '../trigger';
import { assignerFor, type Assigner } from './assigners';
import { overlapOf, type Overlap } from './overlap';
import { closeTrigger, eventTimeTrigger } from './triggers';
import { sqlAssigner, WallClock } from './wall-clock';

/** All in which the engines' windows differ. */
export interface WindowRules {
  assign: Assigner;
  /** Set if that gives bounds on a wall clock, and not instants. */
  wall?: WallClock;
  /** Set if a row falls in many windows: the same ones, by number. */
  overlap?: Overlap;
  /** Whether a time falls in one window at most, and all times within a window's bounds fall in that one. */
  tiles?: boolean;
  /** Whether windows that touch become one, as sessions do. */
  merges: boolean;
  trigger: Trigger;
  /** Whether a pane takes back those that it replaces. */
  retracts?: boolean;
  /** The clock that its windows are in. */
  domain: TimeDomain;
  /** From a window's end, when it is complete: at its last millisecond, -1, or at its end, 0. */
  completeAt: number;
  /** How long it is kept after that. */
  lateness: number;
  /** From a window's end, the limit: the watermark at which it takes no more records. */
  limitAt: number;
  /** Whether a record is judged by the session that it would make alone, rather than the one that it would merge into. */
  judgesBeforeMerging?: boolean;
}

type Cutting = Pick<WindowRules, 'assign' | 'wall' | 'overlap' | 'tiles' | 'merges'>;

/** How time is cut into windows. */
export function cuttingOf(shape: WindowShape, dialect: Dialect): Cutting {
  const [merges, overlap] = [shape.kind === 'session', overlapOf(shape)];
  const wall = dialect === 'sql' ? WallClock.of(shape) : undefined;
  const assign = dialect === 'sql' ? sqlAssigner(shape, wall) : assignerFor(shape);
  return { assign, wall, overlap, tiles: !merges && !wall && fanOut(shape) === 1, merges };
}

export function flinkRules(cutting: Cutting, domain: TimeDomain, lateness = 0): WindowRules {
  const trigger = domain === 'event' ? eventTimeTrigger : closeTrigger(domain, FiredBy.Clock);
  return { ...cutting, trigger, domain, completeAt: -1, lateness, limitAt: lateness - 1 };
}

/** A window with no early or late pane, which is complete at its end. Where lateness counts, it is in the watermark. */
export function plainRules(cutting: Cutting, trigger: Trigger): WindowRules {
  return { ...cutting, trigger, domain: 'event', completeAt: 0, lateness: 0, limitAt: 0 };
}

export function batchRules(cutting: Cutting): WindowRules {
  return plainRules(cutting, closeTrigger('event', FiredBy.EndOfBatch));
}
