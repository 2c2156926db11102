import { list, quote } from './words';

/** The way to a value inside a node's settings, such as `['aggregates', 0, 'field']`. */
export type SettingPath = readonly (string | number)[];

/** A stretch of text, by offsets. `to` is past its end. */
export interface TextRange {
  from: number;
  to: number;
}

/** Something wrong with the user's input: where it is, and its cause. */
export interface Problem {
  /**
   * The cause and, where there is one, the fix, as whole sentences with no file syntax.
   * An opening "This is", "This must" or "This needs" speaks of `setting`.
   */
  message: string;
  /** The message for someone who edits the pipeline file, where that must name its fields. */
  inFile?: string;
  /** Whether its node, edge or setting is one of v1, the graph that a reprocess plan keeps. */
  inV1?: boolean;
  /** A setting that mends it, with each value that would. The screen and the command line word it their own way. */
  remedy?: { setting: SettingPath; values: readonly (string | boolean)[] };
  /** Whether it is that a node cannot take the changes in its input. In a script, that is a mistake of the SQL. */
  ofChanges?: boolean;
  /** Whether it is that a real Flink job would fail here too. */
  failsJob?: boolean;
  /** For what one export refuses: the one that has it. */
  exportsAs?: 'java' | 'sql';
  /** The event file at fault. Absent when the pipeline file is. */
  file?: string;
  /** The place in the file, such as "line 12". */
  place?: string;
  node?: string;
  /** An index into the pipeline's edges. */
  edge?: number;
  /** Within `node`, or else from the root of the pipeline file. */
  setting?: SettingPath;
  /** An offset into the text of the setting, for a mistake in an expression. */
  character?: number;
  /** How many characters from there are at fault. */
  length?: number;
  /** The declared column of the source `node` that is at fault. */
  column?: string;
  /** The stretch of the pipeline's script that is at fault. */
  inScript?: TextRange;
}

/** The user's input cannot be used. Any other error is a fault of Tidemark's own. */
export class BadInput extends Error {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem));
  }
}

/** Gives bad input back instead of throwing it. */
export function attempt<Result>(work: () => Result): Result | BadInput {
  try {
    return work();
  } catch (error) {
    if (error instanceof BadInput) return error;
    throw error;
  }
}

/** For a caller that knows more of where a problem lies. Any other error is given back as it is. */
export function located(error: unknown, where: Partial<Problem>): unknown {
  return error instanceof BadInput ? new BadInput({ ...error.problem, ...where }) : error;
}

export function formatPath(path: SettingPath): string {
  return path.map((part, i) => (typeof part === 'number' ? `[${part}]` : i > 0 ? `.${part}` : part)).join('');
}

/** One line that names the file, the place and the cause. */
export function describeProblem(problem: Problem, pipelineFile?: string): string {
  const inPipeline = [
    problem.node !== undefined && `node ${JSON.stringify(problem.node)}`,
    problem.edge !== undefined && `edges[${problem.edge}]`,
    problem.setting && formatPath(problem.setting),
    problem.character !== undefined && `character ${problem.character + 1}`,
  ];
  const inEvents = [problem.file, problem.place];
  const { remedy, inFile: message = problem.message } = problem;
  return [
    pipelineFile,
    problem.inV1 && 'reprocess.before',
    ...[inPipeline, inEvents].map((parts) => parts.filter(Boolean).join(', ')),
    remedy
      ? `${message} Set ${formatPath(remedy.setting)} to ${list(remedy.values.map(quote), 'or')}.`
      : message,
  ]
    .filter(Boolean)
    .join(': ');
}
