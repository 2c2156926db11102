import { briefMemo } from '../../base/memo';
import type { Plans } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import { Closing } from '../../trace/decisions';
import { NO_KEY } from '../../trace/keys';
import { NO_ENTRY } from '../../trace/logs/entries';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { KeyedSnapshot } from '../state-backend';
import { Stage, type StageEnvironment } from '../topology/stage';

/** A node for the length of one run. Its watermark stays at −∞ until all is read, so no row is late. */
export class BatchStage extends Stage {
  /** Whether it computes something by the clock or by chance. Its operator says so as it is made, in `super`. */
  declare varies?: true;

  constructor(
    job: StageEnvironment,
    node: GraphNode,
    readonly plan: Plans['batch'],
  ) {
    super(job, node, plan);
  }

  /** Notes which stage all its records go straight to, if there is one. Call it once each stage knows what it holds back. */
  chain(): void {
    const [outlet, ...others] = this.outlets;
    const to =
      outlet?.input === 0 && others.length === 0 ? (outlet.stageFor(NO_KEY) as BatchStage) : undefined;
    this.next = to?.holding === 0 ? to : undefined;
  }

  noteVarying(): void {
    this.varies = true;
  }

  /** Starts with what another run had made of the same rows. To the trace these are new entries. */
  takeUp(saved: KeyedSnapshot): void {
    const entry = briefMemo((each: Entry) => this.entries.restore(each, NO_ENTRY));
    this.backend.restore(saved, { entry, record: (record) => record }, () => true);
  }

  override release(): void {
    const { records } = this;
    if (this.plan.sortsByTime) this.waiting.sort((a, b) => records.time(a.record) - records.time(b.record));
    super.release();
  }

  /** Brings out all that it holds. Nothing is carried over to the next run. */
  flush(): void {
    this.advance(Infinity);
    this.forget();
  }

  forget(): void {
    this.log.entries.closeAll(this.frame, Closing.Expired);
  }

  protected override process(record: number, key: number, input: number): void {
    if (this.plan.sortsByTime) this.fireTimers(this.records.time(record));
    super.process(record, key, input);
  }
}
