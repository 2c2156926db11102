import { resolve } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import { finish } from '../../shared/base/work';
import { flinkSql, type SqlOptions } from '../../shared/export/sql';
import { serialisePipeline } from '../../shared/graph/file';
import { filesOf } from '../../shared/graph/source-files';
import type { Pipeline } from '../../shared/schema/pipeline';
import { writeAtomically } from '../host/disk';
import { relocate } from '../host/pipeline-file';
import { complain, print, write } from './output';
import type { OpenPipeline } from './pipeline';

export interface SqlExporting extends SqlOptions {
  out?: string;
  pipeline?: string;
}

/** What a script opened with `--table` would lack. A Kafka dump brings its own. */
function lacksArrivals({ nodes }: Pipeline): boolean {
  const isOwn = (field: unknown): boolean =>
    field !== undefined && !(typeof field === 'string' && field.startsWith('kafka.'));
  return nodes.some(
    (node) =>
      node.type === 'source' && (node.file === undefined || isOwn(node.arrivalTime) || isOwn(node.partition)),
  );
}

export async function exportSql(
  { pipeline, loader, path }: OpenPipeline,
  { out, pipeline: saved, ...options }: SqlExporting,
): Promise<void> {
  const own = [path, ...filesOf(pipeline).map((file) => resolve(path, '..', file))];
  for (const file of [out, saved].filter((each) => each !== undefined)) {
    if (own.includes(resolve(file)))
      throw new BadInput({ file, message: 'The export would write over this file. Choose another name.' });
    own.push(resolve(file));
  }
  const { script, verdict, notes, pipeline: opened } = finish(flinkSql(pipeline, loader, options));
  if (saved !== undefined)
    await writeAtomically(saved, serialisePipeline(relocate(opened, path, resolve(saved))));
  const reopening =
    'SQL does not say where the rows are, or when they arrived. To replay the script on them, save it with --pipeline FILE.';
  const isBare = saved === undefined && pipeline.script === undefined && lacksArrivals(opened);
  const lines = [...notes, ...(isBare ? [reopening] : [])].map((note) => `note: ${note}`);
  if (out === undefined) {
    for (const line of lines) complain(line);
    return write([script]);
  }
  await writeAtomically(out, script);
  return print([`Wrote ${out}. ${verdict}`, ...lines]);
}
