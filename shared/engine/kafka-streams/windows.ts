import type { Span } from '../../nodes/window/assigners';
import { WindowOperator, type Window } from '../../nodes/window/window-operator';
import type { WindowSettings } from '../../nodes/window/settings';
import { withoutTriggers } from '../topology/windows';
import type { Context } from '../../operator/operator';

/**
 * A windowed aggregation with no cache, suppressed until its windows close unless it emits `updates`.
 * Its watermark is stream time less grace, and moves after each record.
 */
export class StreamsWindows extends WindowOperator {
  private readonly updates: boolean;
  /** Undefined unless its windows are sessions. */
  private readonly gap?: number;
  private readonly closing: Window[] = [];

  constructor(settings: WindowSettings, context: Context) {
    const updates = context.run.graph.run.emit === 'updates';
    const gap = settings.window.kind === 'session' ? settings.window.gap : undefined;
    // A session's update begins with a tombstone for each session that it replaces.
    const mode = updates && gap !== undefined ? 'retracting' : 'accumulating';
    super({ ...withoutTriggers(settings, context), mode }, context);
    [this.updates, this.gap] = [updates, gap];
    if (settings.window.kind !== 'hopping') return;
    const { assign } = this;
    const isReal = ({ start }: Span): boolean => start >= 0;
    this.assign = (time) => assign(time).filter(isReal).reverse();
  }

  override onWatermark(watermark: number): void {
    // Timers are set for `end - 1`, and a window closes at `end`.
    // Infinity comes last, since it abandons the windows that have not left yet.
    super.onWatermark(Math.min(watermark - 1, Number.MAX_VALUE));
    if (this.closing.length > 0) this.close();
    if (watermark === Infinity) super.onWatermark(watermark);
  }

  private close(): void {
    // The suppression buffer is ordered by key within an end, which decides what is late downstream.
    const text = ({ key }: Window): string => this.context.run.keys.text(key);
    const closing = this.closing.splice(0).sort((a, b) => a.end - b.end || (text(a) < text(b) ? -1 : 1));
    for (const window of closing) super.onEventTimer(window, window.end - 1);
  }

  protected override onEventTimer(window: Window): void {
    if (this.updates) window.armed = false;
    this.closing.push(window);
  }

  /** A session that closes at this very instant is still taken, and leaves at once. */
  protected override isPassed(end: number): boolean {
    return this.gap === undefined ? end <= this.context.watermark : end < this.context.watermark;
  }

  protected override add(window: Window, record: number): boolean {
    const time = this.context.run.records.time(record);
    window.newest = this.gap === undefined ? Math.max(window.newest ?? time, time) : window.end - this.gap;
    // The one case with no tombstone: the session is a single instant, before the record and after it.
    if (window.shown && window.newest === window.start) window.shown = [];
    super.add(window, record);
    return this.updates;
  }
}
