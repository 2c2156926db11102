import { count, list } from '../../../shared/base/words';
import type { Severity } from '../../../shared/explanation/finding';
import { annotate, annotateBadInput } from '../github/annotation';
import { placesIn } from '../github/places';
import { print, printJson, type NamedBadInput } from '../output';
import type { Format } from '../pipeline';
import { findingLines, findingText } from '../finding-lines';
import type { Checked } from './findings';

export interface Summary {
  files: string[];
  /** With no `file`, it is an option that is wrong. */
  badInput: { file?: string; message: string }[];
  counts: Record<Severity, number>;
}

/** Hears of each file as it is checked, so that nothing of a run has to be kept. */
export interface Report {
  start(file: string): Promise<void> | void;
  found(file: string, checked: readonly Checked[]): Promise<void> | void;
  /** Standard error has been told already. */
  refused(file: string | undefined, error: NamedBadInput): Promise<void> | void;
  end(summary: Summary): Promise<void>;
}

export function checkedLines(checked: readonly Checked[]): string[] {
  if (checked.length === 0) return ['No findings.'];
  return checked.flatMap(({ finding, fixLines }) => [...findingLines([finding]), ...fixLines]);
}

function summaryLine({ files, badInput, counts }: Summary): string {
  const refused = badInput.flatMap(({ file }) => file ?? []);
  const checked = files.length - refused.length;
  const found = Object.entries(counts).flatMap(([severity, n]) => (n > 0 ? count(n, severity) : []));
  return [
    checked > 0 && `${count(checked, 'file')} checked: ${list(found) || 'no findings'}.`,
    refused.length > 0 &&
      `${count(refused.length, 'file')} could not be checked: ${list(refused, 'and', 5)}.`,
    refused.length < badInput.length && '--table names a table that no file has.',
  ]
    .filter(Boolean)
    .join(' ');
}

const text: Report = {
  start: (file) => print([file]),
  found: (_file, checked) => print([...checkedLines(checked).map((line) => `  ${line}`), '']),
  refused: (file) => print(file === undefined ? [] : ['  It could not be checked.', '']),
  end: (summary) => print([summaryLine(summary)]),
};

const github: Report = {
  ...text,
  async found(file, checked) {
    const find = placesIn(file);
    for (const { finding, column, fixLines } of checked) {
      const [lines, span] = [[findingText(finding), ...fixLines], find({ ...finding, column })];
      await annotate({ severity: finding.severity, title: finding.code, lines, file, span });
    }
    await print(checked.length > 0 ? [''] : ['  No findings.', '']);
  },
  async refused(file, error) {
    await annotateBadInput(error, file);
    await print(['']);
  },
};

function json(): Report {
  const findings: object[] = [];
  return {
    start() {},
    found: (file, checked) => void findings.push(...checked.map(({ finding }) => ({ file, ...finding }))),
    refused() {},
    end: (summary) => printJson({ findings, ...summary }),
  };
}

export function reportAs(format: Format): Report {
  return format === 'json' ? json() : { text, github }[format];
}
