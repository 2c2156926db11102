import { formatDuration } from '../../base/duration';
import { sqlText } from '../../expression/sql/words';
import type { Option } from '../parse/syntax';
import type { SideHint } from '../resolve/join-steps';
import type { RelationOf } from '../resolve/relation';
import { durationText } from '../../expression/sql/lengths';
import type { Lever, Levers, Sketch } from './drawing';
import { timeoutIn } from './options';
import type { JobSettings } from './settings';

/** In a hint, 0 is for ever. */
function hinted(value: number | undefined): string {
  return sqlText(durationText(value ?? 0));
}

/** As a STATE_TTL hint says, or else as the job does. */
export function timeToLiveBy(hint: Option | undefined, job: JobSettings): JobSettings['ttl'] {
  if (!hint) return job.ttl;
  const { from, to } = hint.value;
  return {
    value: timeoutIn(hint),
    lever: (value: number | undefined) => [{ from, to, text: hinted(value) }],
  };
}

/** How long a regular join keeps the rows of each side: as its STATE_TTL hint says, or else as the job does. */
export function timesToLive(
  { hints }: RelationOf<'regularJoin'>,
  job: JobSettings,
): Pick<Sketch, 'settings' | 'levers'> {
  const sides: readonly SideHint[] = hints?.sides ?? [{}, {}];
  const [left, right] = sides.map(({ ttl }) => timeToLiveBy(ttl, job).value);
  const leverFor =
    (own: readonly SideHint[]): Lever =>
    (value, text, scope) => {
      // A SET reaches every node with state, and a hint only this one.
      if (scope === 'table' && hints?.at !== undefined && own.every(({ name }) => name !== undefined)) {
        const options = own.map(({ name }) => `${sqlText(name!)} = ${hinted(value)}`);
        return [{ from: hints.at, to: hints.at, text: ` /*+ STATE_TTL(${options.join(', ')}) */` }];
      }
      return own.flatMap(({ ttl }) => timeToLiveBy(ttl, job).lever(value, text, scope)!);
    };
  const differ = left !== right;
  const levers: Levers = {
    ttl: (value, text, scope) =>
      leverFor(differ && scope === 'table' ? sides.slice(0, 1) : sides)(value, text, scope),
    // Unset, it is as on the left, which the other lever sees to.
    rightTtl: (value, text, scope) =>
      value === undefined ? [] : leverFor(sides.slice(1))(value, text, scope),
  };
  return { settings: { ttl: left, rightTtl: differ ? (right ?? formatDuration(0)) : undefined }, levers };
}
