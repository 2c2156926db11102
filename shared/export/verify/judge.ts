import { BadInput, describeProblem } from '../../base/problem';
import { list, shorten } from '../../base/words';
import { sinksOf } from '../../insight/result';
import type { Option } from '../../sql/parse/syntax';
import type { Run } from '../../trace/reader/run';
import { agreementOf, momentOf } from '../compare/agreement';
import { givenBy, wantedOf, type Counterparts } from '../compare/counterparts';
import { doubtAbout } from './doubts';
import type { ChangeWrite } from '../compare/results';
import type { Agreement } from './verdict';

/** How a script's run on Flink ended. */
export interface Ending {
  flink: string;
  cause?: string;
  /** The step of the session that Flink refused, or when the job failed. */
  step?: number;
  at?: number;
}

/** What is known of a script's job before Flink runs it. */
export interface Brief extends Counterparts {
  /** Or what it says where Flink would fail the job. */
  replay: Run | BadInput;
  /** The SETs that Flink is given, and the line of each step of its session. */
  settings: readonly Option[];
  lines: number[];
  notes: string[];
}

function failureOf({ replay, lines }: Brief, { cause, step, at }: Ending): Agreement['failure'] {
  const [run, problem] = replay instanceof BadInput ? [undefined, replay.problem] : [replay];
  const frame = at === undefined ? undefined : run?.frames.upTo(at);
  const moment = frame === undefined ? '' : ` at ${momentOf(run!, at!, frame)}`;
  const place = step === undefined ? moment : ` of the statement at line ${lines[step]}`;
  return {
    flink: cause && `Flink says${place}: ${shorten(cause.replaceAll(/\s+/g, ' '), 400)}`,
    replay:
      problem &&
      `The replay says: ${describeProblem({ file: problem.file, place: problem.place, message: problem.message })}`,
    isRefusal: step === undefined ? undefined : true,
    frame,
  };
}

function notesOn(run: Run, { graph, random, sinkFor, notes }: Brief): string[] {
  const own = sinksOf(run).map(({ id }) => id);
  const strangers = graph.nodes.filter(
    ({ id, type }) => type.outputs === 'none' && !own.includes(sinkFor(id)),
  );
  return [
    ...strangers.map(
      ({ id }) => `The script writes ${id}, and the replay has no such sink, only ${list(own)}.`,
    ),
    ...[...random].map(
      ([sink, columns]) =>
        `In ${sink}, ${list(columns)} ${columns.length > 1 ? 'are' : 'is'} random, and not compared.`,
    ),
    ...notes,
  ];
}

export function judge(brief: Brief, ending: Ending, writes: readonly ChangeWrite[]): Agreement {
  const { replay: run } = brief;
  const { flink, cause } = ending;
  if (run instanceof BadInput)
    return {
      flink,
      results: 0,
      agreed: 0,
      surplus: 0,
      failure: failureOf(brief, ending),
      notes: brief.notes,
    };
  const [expected, real] = [wantedOf(run, brief), givenBy(writes, run, brief)];
  const compared = agreementOf(run, expected, real, (sink) => doubtAbout(run, sink, brief.settings));
  const { results, agreed, surplus } = compared;
  const notes = notesOn(run, brief);
  return cause === undefined
    ? { flink, ...compared, notes }
    : { flink, results, agreed, surplus, failure: failureOf(brief, ending), notes };
}
