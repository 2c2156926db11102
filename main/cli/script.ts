import stringWidth from 'string-width';
import { BadInput, describeProblem, type Problem } from '../../shared/base/problem';
import { masked } from '../../shared/graph/secrets';
import { lacksRows } from '../../shared/input/declared/settings';
import type { Loader } from '../../shared/input/loader';
import type { SourceSettings } from '../../shared/input/source-settings';
import { placeIn, positionIn, rangeOf } from '../../shared/sql/read';

const WIDTH = 100;

/** The line that is at fault, with the place marked beneath it. */
function excerptOf(script: string, { from, to }: NonNullable<Problem['inScript']>): string[] {
  const { line, column } = positionIn(script, from);
  const whole = masked(script)
    .split(/\r\n?|\n/)
    [line - 1]!.replaceAll('\t', ' ');
  const start = column > WIDTH - 20 ? column - WIDTH / 2 : 0;
  const [cut, shown] = [start > 0 ? '…' : '', whole.slice(start, start + WIDTH)];
  const before = cut + shown.slice(0, column - 1 - start);
  const marked = shown.slice(column - 1 - start, column - 1 - start + to - from);
  const gutter = (text: string): string => `  ${text.padStart(String(line).length)} | `;
  return [
    gutter(String(line)) + cut + shown + (whole.length > start + WIDTH ? '…' : ''),
    gutter('') + ' '.repeat(stringWidth(before)) + '^'.repeat(Math.max(1, stringWidth(marked))),
  ];
}

/** A problem of a script's job by the script's lines, not by its nodes and their settings. */
export function inScriptWords(
  problem: Problem,
  script: string,
  file: string,
): { message: string; excerpt: string[] } {
  const { message, remedy, inScript, inV1 } = problem;
  const range = inScript ?? rangeOf(script, problem);
  if (!range || inV1) return { message: describeProblem(problem, file), excerpt: [] };
  const cause = describeProblem(
    inScript ? { message } : { message, remedy, file: problem.file, place: problem.place },
  );
  return {
    message: `${file}: ${placeIn(script, range).place}: ${cause}`,
    excerpt: script.trim() === '' ? [] : excerptOf(script, range),
  };
}

/** Made-up rows are for the app, where they are marked as such, and for the tables that Flink makes up too. */
export function needingFiles(loader: Loader): Loader {
  const checked = (source: SourceSettings): SourceSettings => {
    if (!lacksRows(source)) return source;
    throw new BadInput({
      message: `The table ${source.table} has no rows. Give it a file with --table ${source.table}=FILE.`,
    });
  };
  return {
    ...loader,
    table: (source) => loader.table(checked(source)),
    events: (source) => loader.events(checked(source)),
  };
}
