import { create } from 'zustand';
import type { SourcePreview } from '../../shared/insight/source-preview';
import type { Problem } from '../../shared/base/problem';
import { checkPipeline, type Checked } from '../../shared/graph/check';
import { FILE_SETTINGS } from '../../shared/input/file-settings';
import { isUpload } from '../../shared/protocol/host';
import type { PipelineNode } from '../../shared/schema/pipeline';
import { fileName } from '../files/paths';
import { isMadeUp } from '../sql/table-words';
import { useDocument } from './document';
import { startJob } from './query';
import { settled, useRun } from './run';

interface CheckedState extends Checked {
  /** By source id, once its rows have been read. */
  previews: ReadonlyMap<string, SourcePreview>;
}

/** What is wrong with the document as it is now, and what travels on each of its edges. */
export const useChecked = create<CheckedState>(() => ({
  problems: [],
  notices: [],
  streams: [],
  previews: new Map(),
}));

/** The settings that decide a source's fields. */
const ROW_SETTINGS = ['events', 'file', 'generate', ...FILE_SETTINGS, 'skipUnreadable'];
/** These do too, unless it declares its columns. */
const TABLE_SETTINGS = ['changelog', 'primaryKey', 'eventTime', 'arrivalTime', 'partition'];

const rowSettingsOf = ({ columns }: PipelineNode): string[] =>
  columns === undefined ? [...ROW_SETTINGS, ...TABLE_SETTINGS] : ROW_SETTINGS;

const previewed = new Map<string, PipelineNode>();
const previews = new Map<string, SourcePreview>();

/** A path helps only to find a file of the user's that could not be opened. */
function byFileName(problem: Problem): Problem {
  const { file, place } = problem;
  return file !== undefined && (place !== undefined || isUpload(file))
    ? { ...problem, file: fileName(file) }
    : problem;
}

function check(): void {
  const { pipeline, opening } = useDocument.getState();
  if (opening === 0) return;
  const fields = new Map(
    [...previews].flatMap(([id, preview]) => (preview.rows > 0 ? [[id, preview.fields] as const] : [])),
  );
  const { graph, problems, notices, streams } = checkPipeline(pipeline, fields);
  // The host finds what only the rows show. It stops at the first problem, which may be one of these.
  const { refused } = useRun.getState();
  useChecked.setState({
    graph,
    problems: problems.length > 0 ? problems : refused.map(byFileName),
    notices,
    streams,
    previews: new Map(previews),
  });
}

async function preview(source: PipelineNode): Promise<void> {
  previewed.set(source.id, source);
  // Made-up rows have no fields but the declared ones.
  if (isMadeUp(source)) return void previews.delete(source.id);
  if (source.file !== undefined) {
    // Beside the run, a large file would be read twice.
    await settled();
    if (previewed.get(source.id) !== source) return;
  }
  const outcome = await startJob(
    'source',
    Object.fromEntries(rowSettingsOf(source).map((name) => [name, source[name]])),
  ).outcome;
  if (previewed.get(source.id) !== source) return;
  if (outcome.status === 'done') previews.set(source.id, outcome.value);
  else previews.delete(source.id);
  check();
}

const sources = (): PipelineNode[] =>
  useDocument.getState().pipeline.nodes.filter((node) => node.type === 'source');

export function followProblems(): void {
  useDocument.subscribe((now, before) => {
    if (now.opening !== before.opening) for (const known of [previewed, previews]) known.clear();
    for (const source of sources()) {
      const known = previewed.get(source.id);
      if (known && known.file !== source.file) previews.delete(source.id);
      if (!known || rowSettingsOf(source).some((name) => known[name] !== source[name])) void preview(source);
    }
    check();
  });
  useRun.subscribe((now, before) => {
    if (now.files !== before.files)
      for (const source of sources()) if (source.file !== undefined) void preview({ ...source });
    if (now.refused.length + before.refused.length > 0 && now.refused !== before.refused) check();
  });
}
