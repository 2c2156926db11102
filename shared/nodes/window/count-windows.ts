import type { Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import { ALL_TIME } from '../../operator/windows/assigners';
import type { Window } from '../../operator/windows/stores';
import { Closing, FiredBy } from '../../trace/decisions';
import { Panes } from './panes';
import type { WindowNode } from './type';

/** How many rows a key has had, and the window that is filling. */
interface Tally {
  rows: number;
  window?: Window<Accumulator>;
}

/** DataStream's `countWindow`. No time fires one, so the last of a key is lost unless it is full, but in a batch. */
export class CountWindows implements Operator {
  private readonly tallies: KeyedState<Tally>;
  private readonly panes: Panes;

  constructor(
    node: WindowNode,
    private readonly size: number,
    private readonly context: OperatorContext,
    private readonly firesUnfinished = false,
  ) {
    this.panes = new Panes(node, context);
    this.tallies = context.state('tallies', ({ rows, window }, { entry }) => ({
      rows,
      window: window && { ...window, entry: entry(window.entry), held: this.panes.copy(window.held) },
    }));
  }

  onRecord(record: number, key: number): void {
    let tally = this.tallies.get(key);
    if (!tally) this.tallies.set(key, (tally = { rows: 0 }));
    const window = (tally.window ??= this.open(key, tally.rows / this.size + 1));
    this.context.entries.add(window.entry, record);
    this.panes.add(window, record, this.context.order);
    if (++tally.rows % this.size === 0) this.close(tally, FiredBy.Count);
  }

  onWatermark(watermark: number): void {
    if (watermark !== Infinity) return;
    for (const tally of this.tallies.values())
      if (tally.window) this.close(tally, this.firesUnfinished ? FiredBy.EndOfBatch : undefined);
    this.tallies.clear();
  }

  private open(key: number, ordinal: number): Window<Accumulator> {
    const entry = this.context.entries.openWindow(key, { ...ALL_TIME, ordinal }, { expires: Infinity });
    return { ...ALL_TIME, entry, held: this.panes.empty(), trigger: {}, panes: 0 };
  }

  private close(tally: Tally, cause: FiredBy | undefined): void {
    const window = tally.window!;
    tally.window = undefined;
    if (cause !== undefined) this.panes.fire(window, { timing: 'on-time', cause }, Infinity);
    this.context.entries.close(window.entry, cause === undefined ? Closing.Abandoned : Closing.Expired);
  }
}
