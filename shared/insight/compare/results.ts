import { memo } from '../../base/memo';
import { valueInWords } from '../../base/value-words';
import { asText, identity, type Value } from '../../base/values';
import { capitalise } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { deliveriesOf, Ending } from '../../nodes/sink/deliveries';
import { exactName, subjectOf } from '../../query/subjects';
import { NEVER } from '../../trace/frames';
import type { Run } from '../../trace/reader/run';
import { sinksOf } from '../result';
import type { Said, Version } from './versions';

/** One row, pair or window at a sink, through a run. */
export interface Result {
  sink: string;
  name: string;
  /** The event time just after it: a window's end. */
  end: number;
  versions: Version[];
  /** From the newest row in it until it first showed. */
  latency: number;
}

/** By what a result is about, which is the same in any pipeline on the same rows. */
export type Results = Map<string, Result>;

function newestRowIn(run: Run, record: number): number {
  if (!run.paneOf(record)) return run.records.time(record);
  return run
    .ingredientsOf(record)
    .reduce((newest, member) => Math.max(newest, newestRowIn(run, member)), -Infinity);
}

/** To twelve digits, since sums differ in their last ones when rows are added in another order. */
function numberText(number: number): string {
  return String(Number.isInteger(number) ? number : Number(number.toPrecision(12)));
}

function describe(run: Run, record: number): Pick<Result, 'name' | 'end'> & { id: string; says: Said } {
  const { records } = run;
  const origin = records.origin(record);
  const fields = (except: readonly string[], none = ''): Said => {
    const own = Object.entries(records.row(record)).filter(([name]) => !except.includes(name));
    const text = (of: (value: Value) => string): string =>
      own.map(([name, value]) => `${name} ${of(value)}`).join(', ');
    const value = text((each) => (typeof each === 'number' ? numberText(each) : asText(each))) || none;
    const nests = own.some(([, each]) => typeof each === 'object' && each !== null);
    return nests ? { value, words: text((each) => valueInWords(each, numberText)) } : { value };
  };
  const pane = run.paneOf(origin);
  if (!pane) {
    const name = capitalise(
      namingOf(run)
        .record(record)
        .replace(/^the pair of /, ''),
    );
    const own = records.sourceOf(origin) ? Object.keys(records.row(origin)) : [];
    return {
      id: exactName(subjectOf(run, record)),
      name,
      end: records.time(record) + 1,
      says: fields(own, 'passed'),
    };
  }
  const { node, entry } = pane;
  const { key, start, end } = entry;
  const name = [run.keys.text(key), namingOf(run).span(entry)].filter(Boolean).join(' · ');
  return {
    id: `${identity(run.keys.valuesOf(key))} ${start} ${end}`,
    name,
    end,
    says: fields(node.stream.windowFields ?? []),
  };
}

export const resultsOf = memo((run: Run): Results => {
  const results: Results = new Map();
  const sinks = sinksOf(run);
  for (const sink of sinks) {
    const { shown, ending, ended } = deliveriesOf(run, sink);
    const { received } = run.of(sink);
    for (let write = 0; write < shown.length; write++) {
      const record = received.record.at(write);
      const retracts = run.records.isRetraction(record);
      const frame = retracts && ending[write] === Ending.Deleted ? ended[write]! : shown[write]!;
      if (frame === NEVER) continue;
      const { id, name, end, says } = describe(run, record);
      const [at, own] = [run.frames.at.at(frame), sinks.length > 1 ? `${sink.id} ${id}` : id];
      if (!results.has(own))
        results.set(own, {
          sink: sink.name,
          name,
          end,
          versions: [],
          latency: at - newestRowIn(run, record),
        });
      results.get(own)!.versions.push(retracts ? { at, value: undefined } : { at, ...says });
    }
  }
  return results;
});

export const finalValue = (result: Result | undefined): string | undefined => result?.versions.at(-1)?.value;
