import type { Pipeline } from '../schema/pipeline';

const UNTITLED = 'Untitled';

/** The pipeline's own name, else that of its file. */
export function documentName({ pipeline, path = '' }: { pipeline: Pipeline; path?: string }): string {
  const own = pipeline.name === UNTITLED ? undefined : pipeline.name;
  return own || path.replace(/^.*[\\/]|(\.tidemark)?\.json$/gi, '') || UNTITLED;
}
