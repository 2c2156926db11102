import { groupBy } from '../../base/group-by';
import { identity, isRow, type Value } from '../../base/values';
import { formatNumber, shorten } from '../../base/words';
import { JobWriter } from '../../codegen/job-writer';
import { namingOf } from '../../explanation/naming';
import type { Run } from '../../trace/reader/run';
import { writesOf, type Write } from '.';
import type { Agreement } from './verdict';

/** A missing field is null, and fractions count to twelve digits, since sums depend on their order. */
function settled(value: Value): Value {
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(12));
  return isRow(value)
    ? Object.fromEntries(
        Object.entries(value).flatMap(([field, own]) => (own === null ? [] : [[field, settled(own)]])),
      )
    : value;
}

const nameOfWrite = ({ sink, at, record }: Write): string => identity([sink, at, settled(record)]);

export function agreementOf(replay: Run, flink: string, real: readonly Write[]): Omit<Agreement, 'notes'> {
  const expected = writesOf(replay);
  const unmatched = groupBy(real, nameOfWrite);
  const missing = expected.filter((write) => !unmatched.get(nameOfWrite(write))?.pop());
  const surplus = [...unmatched.values()].flat().sort((a, b) => a.at - b.at);
  const totals = {
    flink,
    results: expected.length,
    agreed: expected.length - missing.length,
    surplus: surplus.length,
  };
  const [lost] = missing;
  const first = lost && !(surplus[0] && surplus[0].at < lost.at) ? lost : surplus[0];
  if (!first) return totals;

  const other = (first === lost ? surplus : missing).find(
    ({ sink, at }) => sink === first.sink && at === first.at,
  );
  const [ours, theirs] = (first === lost ? [first, other] : [other, first]).map((write) =>
    write ? shorten(JSON.stringify(write.record), 200) : 'nothing like it',
  );
  const sink = [...new JobWriter(replay).slugs].find(([, slug]) => slug === first.sink)?.[0].id ?? first.sink;
  const frame = first === lost ? lost.frame : replay.frames.upTo(first.at);
  return {
    ...totals,
    difference: {
      sink,
      frame,
      message: `At ${namingOf(replay).time(first.at)} (frame ${formatNumber(frame)}), the replay writes ${ours} to ${sink}, and Flink writes ${theirs}.`,
    },
  };
}
