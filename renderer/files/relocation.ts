import type { Pipeline } from '../../shared/schema/pipeline';
import { filesOf, withFiles } from '../../shared/graph/source-files';
import type { Change } from '../state/document';
import { host } from '../state/host';

/** What keeps these pipelines reading the same event files when they go from one pipeline file to another. */
export async function relocation(
  pipelines: readonly Pipeline[],
  from: string | undefined,
  to: string | undefined,
): Promise<Change> {
  const files = [
    ...new Set(pipelines.flatMap(({ nodes, shelved = [] }) => filesOf({ nodes: [...nodes, ...shelved] }))),
  ];
  const names = files.length > 0 && from !== to ? await host.relocate(files, from, to) : files;
  return (pipeline) => withFiles(pipeline, (file) => names[files.indexOf(file)] ?? file);
}
