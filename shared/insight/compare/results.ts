import { memo } from '../../base/memo';
import { valueInWords } from '../../base/value-words';
import { asText, identity, type Value } from '../../base/values';
import { capitalise } from '../../base/words';
import { namingOf } from '../../explanation/naming';
import { deliveriesOf, Ending } from '../../nodes/sink/deliveries';
import { exactName, subjectOf } from '../../query/subjects';
import type { GraphNode } from '../../schema/graph';
import { NEVER } from '../../trace/frames';
import type { HeldEntry } from '../../trace/reader/node-reader';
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
  /** For each version, the write that gave it. */
  writes: Write[];
}

/** One of a sink's receptions. */
interface Write {
  run: Run;
  sink: GraphNode;
  index: number;
}

export interface Timing {
  at: number;
  latency: number;
}

export const recordOf = ({ run, sink, index }: Write): number => run.of(sink).received.record.at(index);

export const frameOf = ({ run, sink, index }: Write): number => run.of(sink).received.frame.at(index);

/** Equal for the same key and bounds, in any run. */
export function windowId(run: Run, { key, start, end }: HeldEntry): string {
  return `${identity(run.keys.valuesOf(key))} ${start} ${end}`;
}

/** By its sink and what a result is about, which is the same in any pipeline on the same rows. */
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
  const { key, end } = entry;
  const name = [run.keys.text(key), namingOf(run).span(entry)].filter(Boolean).join(' · ');
  return {
    id: windowId(run, entry),
    name,
    end,
    says: fields(node.stream.windowFields ?? []),
  };
}

export const resultsOf = memo((run: Run): Results => {
  const results: Results = new Map();
  for (const sink of sinksOf(run)) {
    const { shown, ending, ended } = deliveriesOf(run, sink);
    const { received } = run.of(sink);
    for (let index = 0; index < shown.length; index++) {
      const record = received.record.at(index);
      const retracts = run.records.isRetraction(record);
      const frame = retracts && ending[index] === Ending.Deleted ? ended[index]! : shown[index]!;
      if (frame === NEVER) continue;
      const { id, name, end, says } = describe(run, record);
      const [at, own] = [run.frames.at.at(frame), `${sink.id} ${id}`];
      if (!results.has(own)) results.set(own, { sink: sink.name, name, end, versions: [], writes: [] });
      const { versions, writes } = results.get(own)!;
      versions.push(retracts ? { at, value: undefined } : { at, ...says });
      writes.push({ run, sink, index });
    }
  }
  return results;
});

export const haveOneSink = (runs: readonly Run[]): boolean => runs.every((run) => sinksOf(run).length === 1);

/** The results of several runs, under ids that are equal across them. Sinks go by id, but lone ones are the same sink. */
export function comparableResults(runs: readonly Run[]): Results[] {
  const all = runs.map((run) => resultsOf(run));
  const ids = new Set(runs.map((run) => sinksOf(run)[0]?.id));
  if (!haveOneSink(runs) || ids.size === 1) return all;
  return all.map(
    (results, side) =>
      new Map([...results].map(([id, result]) => [id.slice(sinksOf(runs[side]!)[0]!.id.length), result])),
  );
}

export const finalValue = (result: Result | undefined): string | undefined => result?.versions.at(-1)?.value;

/** When one of a result's versions showed, and how long that was after the newest row in it. */
function timingOf({ versions, writes }: Result, version: number): Timing {
  const [{ at }, write] = [versions[version]!, writes[version]!];
  return { at, latency: at - newestRowIn(write.run, recordOf(write)) };
}

/** When a reader first sees anything of a result, even an early value. */
export const firstShown = (result: Result): Timing => timingOf(result, 0);

/** From when a result has its final value. To repeat that value, as each batch does, changes nothing. */
export const settled = (result: Result): Timing =>
  timingOf(result, result.versions.findLastIndex(({ value }) => value !== finalValue(result)) + 1);
