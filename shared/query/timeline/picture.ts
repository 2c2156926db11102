import { ceilTo } from '../../base/duration';
import { firstIndex } from '../../base/search';
import type { Legend } from '../../explanation/explainer';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import { holdsWindows } from '../../schema/graph';
import type { TimeUse } from '../../schema/node-type';
import type { Engine } from '../../schema/run-settings';
import { NO_CHECKPOINT } from '../../trace/job-events';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { barsIn, type Bar } from './bars';
import { boxesOf, type WindowBox } from './boxes';
import { dotsOf, type Dots } from './dots';
import { holdsOf, type Hold, type Link, type Spot } from './holds';
import { indexesIn, type Lens } from './viewport';

/** In pixels. */
const RULE_SPACING = 24;

export interface PictureRequest {
  node: string;
  lens: Lens;
  /** The text of the one key to show. */
  key?: string;
}

/** A checkpoint's barrier as it passed the node, or the start of a batch. */
export interface Rule {
  at: number;
  frame: number;
  number: number;
  failed: boolean;
  /** Absent for a batch. */
  checkpoint?: number;
}

export interface Downtime {
  frame: number;
  crashedAt: number;
  restartedAt: number;
  /** The processing time that the job went back to. */
  rewoundTo: number;
  /** The number of the checkpoint whose timeout it was for; absent for a crash. */
  failedCheckpoint?: number;
}

/** One node's part of a run within a viewport, at the detail that the screen can show. It holds for every cursor. */
export interface Picture extends Dots {
  node: string;
  legend: Legend;
  engine: Engine;
  windows?: NonNullable<TimeUse['windows']>['kind'];
  /** Whether its windows span processing time. */
  byClock: boolean;
  /** Each step of the watermark: its value from a processing time on. */
  watermark: Spot[];
  boxes: WindowBox[] | undefined;
  bars: Bar[];
  holds: Hold[];
  links: Link[];
  rules: Rule[];
  downtimes: Downtime[];
}

function staircaseOf(run: Run, { watermark }: NodeReader, lens: Lens): Spot[] {
  const [from, to] = indexesIn(run, watermark.frame, lens.processing);
  const [bottom, top] = lens.processing;
  const atOf = (step: number): number => run.frames.at.at(watermark.frame.at(step));
  const steps: number[] = [];
  // Of the steps within two pixels, only the last is drawn.
  for (let step = from; step < to;) {
    const band = atOf(step) + (2 * (top - bottom)) / lens.height;
    let reach = 1;
    while (step + reach < to && atOf(step + reach) <= band) reach *= 2;
    const next = firstIndex(step + 1, Math.min(to, step + reach), (each) => atOf(each) > band);
    steps.push(next - 1);
    step = next;
  }
  return [from - 1, ...steps].flatMap((step) =>
    step < 0 ? [] : { time: watermark.value.at(step), at: atOf(step) },
  );
}

function rulesOf(run: Run, { barriers }: NodeReader, { processing, height }: Lens): Rule[] {
  const { frames, batches, checkpoints } = run;
  // The one that ends the drain is only noise in a job that takes no others.
  if (batches.length === 0 && run.graph.run.checkpointEvery === undefined) return [];
  const all = batches.length > 0 ? batches : checkpoints;
  const [from, to] = [processing[0] - 1, processing[1]].map((time) =>
    firstIndex(0, all.length, (index) => frames.at.at(all[index]!.started) > time),
  );
  const stride = Math.max(1, Math.ceil(((to! - from!) * RULE_SPACING) / height / 2));
  const rules: Rule[] = [];
  for (let index = ceilTo(from!, stride); index < to!; index += stride) {
    const { number, started, ended, outcome } = all[index]!;
    const passing = barriers.checkpoint
      .view()
      .subarray(0, barriers.frame.countUpTo(ended))
      .indexOf(index, barriers.frame.countUpTo(started - 1));
    const frame = all === checkpoints && passing >= 0 ? barriers.frame.at(passing) : started;
    const failed = outcome === 'timed-out' || outcome === 'crashed';
    rules.push({
      at: frames.at.at(frame),
      frame,
      number,
      failed,
      checkpoint: all === checkpoints ? index : undefined,
    });
  }
  return rules;
}

function downtimesOf({ attempts, frames, checkpoints, batches }: Run): Downtime[] {
  return attempts.slice(1).map(({ started, restored }, index) => {
    const { crashed: frame, failedCheckpoint = NO_CHECKPOINT } = attempts[index]!;
    const saved =
      checkpoints[restored] ??
      batches.findLast(({ outcome, ended }) => outcome === 'complete' && ended < frame);
    return {
      frame,
      crashedAt: frames.at.at(frame),
      restartedAt: frames.at.at(started),
      rewoundTo: frames.at.at(saved?.started ?? 0),
      failedCheckpoint: checkpoints[failedCheckpoint]?.number,
    };
  });
}

/** Undefined for a node that this run does not have. */
export function pictureOf(run: Run, { node: id, lens, key }: PictureRequest): Picture | undefined {
  const node = run.node(id);
  if (!node) return undefined;
  const log = run.of(node);
  const dots = dotsOf(run, node, lens, key);

  return {
    node: id,
    legend: statefulBehaviourOf(node)?.explainer.legend ?? {},
    engine: run.graph.run.engine,
    windows: node.time.windows?.kind,
    byClock: holdsWindows(node) && node.time.domain === 'processing',
    ...dots,
    watermark: node.type.inputs === 'none' ? [] : staircaseOf(run, log, lens),
    boxes: boxesOf(run, node, lens, key),
    bars: barsIn(run, node, lens, key),
    ...holdsOf(run, node, lens, dots.density ? [] : dots.dots),
    rules: rulesOf(run, log, lens),
    downtimes: downtimesOf(run),
  };
}
