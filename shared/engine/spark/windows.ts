import type { Span } from '../../nodes/window/assigners';
import type { SessionStore } from '../../nodes/window/stores';
import { WindowOperator, type Window } from '../../nodes/window/window-operator';

/**
 * A streaming aggregation. The watermark is given at the end of each batch, so while a batch is
 * read it is still the previous batch's, which is the one that Spark judges late rows by.
 */
export class SparkWindows extends WindowOperator {
  /** With `updates`, the windows that this batch has added to. */
  private readonly changed = new Set<Window>();
  private readonly updates = this.context.run.graph.run.emit === 'updates';

  override onWatermark(watermark: number): void {
    for (const window of this.changed) this.fire(window, window.end <= watermark ? 'on-time' : 'early');
    this.changed.clear();
    // Timers are set for `end - 1`, and Spark waits for `end`.
    super.onWatermark(watermark - 1);
  }

  protected override onEventTimer(window: Window, time: number): void {
    if (this.updates) window.armed = false;
    super.onEventTimer(window, time);
  }

  protected override isPassed(end: number): boolean {
    return end <= this.context.watermark;
  }

  protected override sessionFor(key: number, span: Span, sessions: SessionStore<Window>): Window | undefined {
    return this.isPassed(span.end) ? undefined : super.sessionFor(key, span, sessions);
  }

  protected override add(window: Window, record: number): boolean {
    if (this.updates) this.changed.add(window);
    return super.add(window, record);
  }
}
