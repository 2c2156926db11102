import { findingsOf } from '../insight/findings';
import { cursorFor, placeOf } from '../replay/cursor';
import { frameAt, jump, landmarks } from '../replay/landmarks';
import { stateOf } from '../replay/state';
import { momentOf } from '../replay/moment';
import { overviewOf } from '../replay/overview';
import type { Run } from '../trace/run';

/** All that the renderer can ask about a run. Each is a quick, pure function of the run and one plain value. */
const QUERIES = {
  overview: overviewOf,
  moment: momentOf,
  placeOf,
  cursorFor,
  frameAt,
  jump,
  landmarks,
  state: stateOf,
  findings: (run: Run) => findingsOf(run),
} satisfies Record<string, (run: Run, params: never) => unknown>;

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[1];
export type QueryResult<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]>;

export function answer<Name extends QueryName>(
  run: Run,
  name: Name,
  params: QueryParams<Name>,
): QueryResult<Name> {
  if (!Object.hasOwn(QUERIES, name)) throw new Error(`There is no query ${name}.`);
  return (QUERIES[name] as unknown as (run: Run, params: unknown) => QueryResult<Name>)(run, params);
}
