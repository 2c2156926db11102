import type { Span } from '../../trace/decisions';
import type { Stretch } from '../../trace/stretch';
import type { OperatorContext } from '../context';
import type { WindowRules } from './rules';
import type { Window, WindowStore } from './stores';
import type { Contents } from './window-operator';

/** A power of two. */
const SLOTS = 8192;
const NO_SPAN: Span = { start: NaN, end: NaN };

/** Adds the rows of a stretch to windows that are open and not yet due, where a row changes nothing else. */
export class WaitingWindows<Held> {
  /** Two for the low bits of a key: the window that last had a row, its key and its end. One that is not due is still open. */
  private readonly windows: (Window<Held> | undefined)[] = Array<undefined>(SLOTS).fill(undefined);
  private readonly keys = new Int32Array(SLOTS);
  private readonly ends = new Float64Array(SLOTS).fill(NaN);

  constructor(
    private readonly rules: WindowRules,
    private readonly store: WindowStore<Held>,
    private readonly contents: Contents<Held>,
    private readonly context: OperatorContext,
    private readonly isWaiting: (span: Span) => boolean,
  ) {}

  take({ records, keys, from, to, frame }: Stretch): number {
    const { contents, context } = this;
    const order = context.order + 1 - from;
    let span = NO_SPAN;
    let side = 0;
    for (let place = from; place < to; place++) {
      const record = records[place]!;
      const time = context.records.time(record);
      if (!(time >= span.start && time < span.end)) {
        if ((span = this.waitingAt(time)) === NO_SPAN) return place;
        // Around a bound, rows go to two windows by turns.
        side = Math.floor(span.start / (span.end - span.start)) & 1;
      }
      const key = keys[place]!;
      const slot = (2 * key + side) & (SLOTS - 1);
      const isAtHand = this.keys[slot] === key && this.ends[slot] === span.end;
      if (!isAtHand && !this.fetch(slot, key, span)) return place;
      const window = this.windows[slot]!;
      context.entries.add(window.entry, record, frame + place);
      contents.add(window, record, order + place);
    }
    return to;
  }

  private waitingAt(time: number): Span {
    const span = this.rules.assign(time)[0];
    return span && this.isWaiting(span) ? span : NO_SPAN;
  }

  private fetch(slot: number, key: number, span: Span): boolean {
    const window = this.store.find(key, span);
    if (!window) return false;
    // After a restart, a window's trigger may have its timer to set again.
    this.rules.trigger.onElement(window.entry, window.trigger, this.context);
    this.windows[slot] = window;
    this.keys[slot] = key;
    this.ends[slot] = span.end;
    return true;
  }
}
