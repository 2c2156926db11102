import { groupBy } from '../../base/group-by';
import type { Work } from '../../base/work';
import type { Finding } from '../../explanation/finding';
import type { Candidate, Remedy } from '../../explanation/remedy';
import { editsBetween, withEdit, type Edit } from '../../graph/edit-list';
import type { Loader } from '../../input/loader';
import { statefulBehaviourOf } from '../../nodes/behaviours';
import type { Pipeline } from '../../schema/pipeline';
import { heldInScript } from '../../sql/held';
import { planScript } from '../../sql/read';
import type { Run } from '../../trace/reader/run';
import { CONTENT_REMEDIES } from './content';
import { EVENT_TIME_REMEDIES, watermarked } from './event-time';
import { KEY_REMEDIES } from './keys';
import { LOAD_REMEDIES } from './load';
import { RECOVERY_REMEDIES } from './recovery';
import { SCRIPT_REMEDIES } from './script';
import { SILENCE_REMEDIES } from './silence';
import { TTL_SEARCHES } from './time-to-live';

const REMEDIES: readonly Readonly<Record<string, Remedy>>[] = [
  SCRIPT_REMEDIES,
  CONTENT_REMEDIES,
  KEY_REMEDIES,
  SILENCE_REMEDIES,
  EVENT_TIME_REMEDIES,
  RECOVERY_REMEDIES,
  LOAD_REMEDIES,
];

/** A candidate as it is run. */
export interface Trial {
  candidate: Candidate;
  /** All that it changes. */
  edits: Edit[];
  /** With those made, and nothing else. */
  pipeline: Pipeline;
}

/**
 * What is run is made from the list of edits, or from the edited script, so that neither can leave anything out.
 * Undefined for an edit that the script cannot say.
 */
function edited(before: Pipeline, proposed: Pipeline): Pipeline | undefined {
  if (proposed.script !== before.script) return planScript(proposed.script!).plan && proposed;
  return heldInScript(before, editsBetween(before, proposed).reduce(withEdit, before));
}

/** The first of any that make the same edits. */
export function distinct<Each extends { edits: Edit[] }>(all: readonly Each[]): Each[] {
  return [...groupBy(all, ({ edits }) => JSON.stringify(edits)).values()].map(([first]) => first!);
}

function trialsOf({ pipeline: before }: Run, candidates: readonly Candidate[]): Trial[] {
  const trials = candidates.flatMap((candidate) => {
    const pipeline = edited(before, candidate.pipeline);
    if (!pipeline) return [];
    const edits = editsBetween(before, pipeline.script === undefined ? candidate.pipeline : pipeline);
    return edits.length > 0 ? { candidate, edits, pipeline } : [];
  });
  return distinct(trials);
}

/** The edits that might help with a finding, as far as the run itself suggests them. */
export function remediesFor(run: Run, { code, node: id = '' }: Finding): Trial[] {
  const node = run.node(id);
  if (!node) return [];
  const tables = [...REMEDIES, statefulBehaviourOf(node)?.advisor.remedies];
  const candidates = tables.flatMap((table) => table?.[code]?.(run, node) ?? []);
  // Any other bound on state does nothing until a watermark reaches it.
  return trialsOf(
    run,
    code === 'unbounded-state' ? candidates.map((each) => watermarked(run, node, each)) : candidates,
  );
}

/** The search for more, which takes runs of its own. Undefined for most findings. */
export function searchFor(
  run: Run,
  { code, node: id = '' }: Finding,
): ((loader: Loader) => Work<Trial[]>) | undefined {
  const node = run.node(id);
  const search = node?.type.forgetsBy && TTL_SEARCHES[code];
  if (!search) return undefined;
  return function* (loader) {
    return trialsOf(run, yield* search(run, node, (proposed) => edited(run.pipeline, proposed), loader));
  };
}
