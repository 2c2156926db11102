import type { Value } from '../../base/values';
import { Aggregator, aggregatorFor, type Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import { OperandRows } from '../../operator/operand-rows';
import type { Fire } from '../../operator/trigger';
import type { Backlog } from '../../operator/windows/cohort';
import type { DeferringContents } from '../../operator/windows/overlapping-windows';
import type { Window } from '../../operator/windows/stores';
import { followsSql } from '../../schema/graph';
import { FiredBy } from '../../trace/decisions';
import { boundFields } from './settings';
import type { WindowNode } from './type';

/** Records that windows have yet to fold, as their aggregates take them. */
export class PaneBacklog extends OperandRows implements Backlog<Accumulator> {
  constructor(
    aggregator: Aggregator,
    private readonly context: OperatorContext,
  ) {
    super(aggregator);
  }

  push(record: number): void {
    const { records, order } = this.context;
    this.add(record, records.isRetraction(record) ? -1 : 1, records.time(record), order);
  }

  foldInto({ held }: Window<Accumulator>, from: number): void {
    this.fold(held, from);
  }
}

/** Folds a window's records into aggregates, and gives those as the panes of the Dataflow model. */
export class Panes implements DeferringContents<Accumulator> {
  protected readonly aggregator: Aggregator;
  private readonly paneShape: number;
  private readonly retractionShape: number;
  /** How many of its start, its end and its time a pane shows. */
  private readonly bounds: number;
  /** Flink SQL gives no result for a window with no rows left. The DataStream API does not know that it has none. */
  private readonly skipsEmptied: boolean;

  constructor(
    node: WindowNode,
    protected readonly context: OperatorContext,
    private readonly discards = false,
  ) {
    this.aggregator = aggregatorFor(node, context.records, context);
    this.paneShape = context.shape('own', node.stream.fields!);
    this.retractionShape = context.shape('extends', []);
    this.skipsEmptied = followsSql(node);
    this.bounds = boundFields(node.settings).length;
  }

  empty(): Accumulator {
    return this.aggregator.empty();
  }

  get takesStretches(): boolean {
    return this.aggregator.isPlain;
  }

  add({ held }: Window<Accumulator>, record: number, order: number): void {
    this.aggregator.add(held, record, order, this.context.records.isRetraction(record) ? -1 : 1);
  }

  backlog(): Backlog<Accumulator> {
    return new PaneBacklog(this.aggregator, this.context);
  }

  merge(held: Accumulator, other: Accumulator): void {
    this.aggregator.merge(held, other);
  }

  copy(held: Accumulator): Accumulator {
    return this.aggregator.copy(held);
  }

  isEmptied(held: Accumulator): boolean {
    return this.skipsEmptied && this.aggregator.isEmptied(held);
  }

  fire(window: Window<Accumulator>, { timing, cause }: Fire, time: number): void {
    const { context } = this;
    const { records, keys } = context;
    const { entry, shown } = window;
    // The panes of the sessions that it was merged from had other bounds, so they are deleted and not updated.
    const updates = window.panes > 0 && shown !== undefined && shown.length > 0;
    if (shown)
      for (const pane of shown)
        context.fire(
          records.extend(this.retractionShape, pane, [], updates ? '-U' : '-D'),
          entry,
          FiredBy.Replacement,
        );

    const values: Value[] = keys.valuesOf(entry.key).slice();
    if (this.bounds > 0) values.push(window.start, window.end);
    if (this.bounds > 2) values.push(time);
    const results = this.aggregator.results(window.held);
    for (let index = 0; index < results.length; index++) values.push(results[index]!);
    const pane = records.makePane(this.paneShape, window.newest ?? time, values, updates ? '+U' : '+I', {
      timing,
      index: window.panes++,
    });
    if (shown) window.shown = [pane];
    context.fire(pane, entry, cause);
    if (!this.discards) return;
    window.held = this.empty();
    context.entries.clear(entry);
  }
}
