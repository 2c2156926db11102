import { BadInput } from '../base/problem';
import type { Row } from '../base/values';
import type { Work } from '../base/work';
import { sourceSettings } from '../input/source-settings';
import { readSettings } from '../schema/read-settings';
import type { JobContext } from './job-context';

const SAMPLE_ROWS = 20;

export interface SourcePreview {
  rows: number;
  fields: readonly string[];
  sample: Row[];
}

/** A source's fields and first rows, even while the rest of the pipeline cannot run. */
export function* previewSource(
  { loader }: Pick<JobContext, 'loader'>,
  written: Record<string, unknown>,
): Work<SourcePreview> {
  const { parsed, problems } = readSettings(sourceSettings, written);
  if (!parsed) throw new BadInput(problems[0]!);
  const table = yield* loader.table(parsed);
  const sample = Array.from({ length: Math.min(SAMPLE_ROWS, table.length) }, (_, row) => table.row(row));
  return { rows: table.length, fields: table.fields, sample };
}
