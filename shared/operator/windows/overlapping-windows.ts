import type { TimeDomain } from '../../schema/node-type';
import type { Span } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { OperatorContext } from '../context';
import type { Fire } from '../trigger';
import { Cohort, type Backlog } from './cohort';
import type { Overlap } from './overlap';
import type { WindowRules } from './rules';
import type { Window } from './stores';
import { WindowOperator, type Contents } from './window-operator';

/** Contents that can put off their work. */
export interface DeferringContents<Held> extends Contents<Held> {
  backlog(): Backlog<Held>;
}

/** The operator that suits the rules. */
export function windowOperator<Held>(
  rules: WindowRules,
  contents: DeferringContents<Held>,
  context: OperatorContext,
): WindowOperator<Held> {
  return rules.overlap && rules.trigger.onlyWaits
    ? new OverlappingWindows(rules, rules.overlap, contents, context)
    : new WindowOperator(rules, contents, context);
}

/**
 * Gives the same results and the same trace as its parent, but a record touches only the windows that the last one of
 * its key was not in. The cohorts are no state: they break up before anything looks at their windows.
 */
class OverlappingWindows<Held> extends WindowOperator<Held> {
  private readonly cohorts = new Map<number, Cohort<Held>>();
  private readonly newBacklog: () => Backlog<Held>;

  constructor(
    rules: WindowRules,
    private readonly overlap: Overlap,
    contents: DeferringContents<Held>,
    context: OperatorContext,
  ) {
    super(rules, contents, context);
    this.newBacklog = () => contents.backlog();
    context.entries.defer(() => this.settle());
  }

  override onRecord(record: number, key: number): void {
    const { context, rules, overlap } = this;
    const time = rules.domain === 'event' ? context.records.time(record) : context.now;
    const reading = rules.wall?.read(time) ?? time;
    const [first, last] = [overlap.first(reading), overlap.last(reading)];
    const cohort = this.cohorts.get(key) ?? new Cohort(this.newBacklog(), context.entries);
    cohort.releaseBefore(first);
    cohort.releaseAfter(last);
    while (cohort.earliest && !this.waits(cohort.earliest)) cohort.releaseBefore(cohort.first + 1);

    const [later, earlier]: [Window<Held>[], Window<Held>[]] = [[], []];
    let joining = later;
    /** Whether all windows so far can be in one cohort. */
    let isUnbroken = true;
    let due: [Window<Held>, Fire][] | undefined;
    let missed: Span | undefined;
    let accepted = false;
    for (let number = last; number >= first; number--) {
      if (cohort.size > 0 && number === cohort.last) {
        cohort.add(record);
        [accepted, joining, number] = [true, earlier, cohort.first];
        continue;
      }
      const bounds = overlap.boundsOf(number);
      const window = this.windowFor(key, bounds);
      if (!window) {
        missed ??= bounds;
        isUnbroken = false;
        continue;
      }
      accepted = true;
      context.entries.add(window.entry, record);
      this.contents.add(window, record, context.order);
      const fire = rules.trigger.onElement(window.entry, window.trigger, context);
      if (fire) (due ??= []).push([window, fire]);
      if ((isUnbroken &&= !fire)) joining.push(window);
    }
    // A zone's clock changes can close a later window before an earlier one.
    if (cohort.size > 0 && later.length < last - cohort.last) cohort.releaseBefore(Infinity);
    else cohort.widen(later, earlier, last);
    if (cohort.size > 0) this.cohorts.set(key, cohort);
    else this.cohorts.delete(key);
    this.conclude(record, time, accepted, missed, due);
  }

  override onTimer(domain: TimeDomain, time: number, entry: Entry): void {
    const cohort = this.cohorts.get(entry.key);
    cohort?.releaseBefore(this.overlap.numberOf(entry.wall ?? entry) + 1);
    if (cohort?.size === 0) this.cohorts.delete(entry.key);
    super.onTimer(domain, time, entry);
  }

  override onWatermark(watermark: number): void {
    if (watermark === Infinity) this.settle();
    super.onWatermark(watermark);
  }

  /** On Spark the watermark may pass a window well before its timer fires. */
  private waits({ entry, end }: Window<Held>): boolean {
    return !this.isPast(entry.due!) && !this.isPast(this.limitOf(end));
  }

  private settle(): void {
    for (const cohort of this.cohorts.values()) cohort.releaseBefore(Infinity);
    this.cohorts.clear();
  }
}
