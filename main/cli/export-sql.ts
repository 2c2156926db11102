import { resolve } from 'node:path';
import { finish } from '../../shared/base/work';
import { flinkSql, type SqlOptions } from '../../shared/export/sql';
import { serialisePipeline } from '../../shared/graph/file';
import type { Pipeline } from '../../shared/schema/pipeline';
import { relocate } from '../host/pipeline-file';
import { requireApart, writeUnlessTaken } from './export-targets';
import { complain, print, write } from './output';
import type { OpenPipeline } from './pipeline';

export interface SqlExporting extends SqlOptions {
  out?: string;
  pipeline?: string;
  force?: boolean;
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
  job: OpenPipeline,
  { out, pipeline: saved, force, ...options }: SqlExporting,
): Promise<void> {
  const { pipeline, loader, path } = job;
  await requireApart(
    job,
    [out, saved].filter((file) => file !== undefined),
  );
  const { script, verdict, notes, pipeline: opened } = finish(flinkSql(pipeline, loader, options));
  const texts = new Map<string, string>();
  if (out !== undefined) texts.set(out, script);
  if (saved !== undefined) texts.set(saved, serialisePipeline(relocate(opened, path, resolve(saved))));
  await writeUnlessTaken(texts, force);
  const reopening =
    'SQL does not say where the rows are, or when they arrived. To replay the script on them, save it with --pipeline FILE.';
  const isBare = saved === undefined && pipeline.script === undefined && lacksArrivals(opened);
  const lines = [...notes, ...(isBare ? [reopening] : [])].map((note) => `note: ${note}`);
  if (out === undefined) {
    for (const line of lines) complain(line);
    return write([script]);
  }
  return print([`Wrote ${out}. ${verdict}`, ...lines]);
}
