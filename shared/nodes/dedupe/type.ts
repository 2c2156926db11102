import { formatDuration } from '../../base/duration';
import { KeyedOperator } from '../../engine/keyed-operator';
import type { Context } from '../../operator/operator';
import { duration } from '../../schema/settings';
import { Closing } from '../../trace/entries';
import { Fate } from '../../trace/node-log';
import { defineNode } from '../../schema/node-type';

/** A key whose first record has passed. */
interface Seen {
  key: number;
  entry: number;
}

class Dedupe extends KeyedOperator<Seen> {
  private readonly seen = new Map<number, Seen>();

  constructor(
    private readonly ttl: number,
    context: Context,
  ) {
    super(context);
  }

  override onRecord(record: number, key: number): void {
    const { context } = this;
    if (this.seen.has(key)) return context.log.judge(Fate.Duplicate);
    const time = context.run.records.time(record);
    const until = time + this.ttl + 1;
    if (until > context.watermark) {
      const seen = { key, entry: context.log.entries.open(context.frame, key, time, until, record) };
      this.seen.set(key, seen);
      this.setEventTimer(until, seen);
    }
    context.emit(record, key);
  }

  protected onEventTimer({ key, entry }: Seen): void {
    this.seen.delete(key);
    this.context.log.entries.close(this.context.frame, entry, Closing.Expired);
  }

  protected held(): Iterable<Seen> {
    return this.seen.values();
  }

  protected adopt(seen: Seen): void {
    this.seen.set(seen.key, seen);
    this.reopen([seen]);
  }
}

export const dedupe = defineNode({
  name: 'dedupe',
  title: 'Dedupe',
  group: 'Stateful',
  purpose:
    "Passes a key's first record and drops the rest, so that a retry or a second alert goes no further. It must remember each key until its time to live is over.",
  inputs: 'one',
  outputs: 'main',
  scales: true,
  settings: {
    ttl: duration(
      'Time to live',
      "A key is forgotten once the watermark is this far past its first record's time.",
    )
      .optional('never')
      .like('10m'),
  },
  starter: { ttl: '10m' },
  summary: ({ ttl }) => (ttl === undefined ? 'once, ever' : `once in ${formatDuration(ttl)}`),
  stream(_settings, inputs, check) {
    check.keyedState(inputs, false);
    return inputs[0]!;
  },
  operator: ({ ttl = Infinity }, context) => new Dedupe(ttl, context),
});
