// What a run of a script on Flink cannot check.

import { list } from '../../base/words';
import { lacksRows } from '../../input/declared/settings';
import { EMIT_STRATEGY } from '../../schema/flink-options';
import type { Pipeline } from '../../schema/pipeline';
import { ENGINES } from '../../schema/run-settings';
import type { Option } from '../../sql/parse/syntax';
import { HARMLESS, isAsSimulated } from '../../sql/plan/notes';
import { HONOURED } from '../../sql/plan/settings';
import type { RunInput } from '../../trace/run-input';
import { decodingOf, type ReadTable } from './messages';
import type { Session } from './statements';

/** The settings that Flink gets: those of the planner and its operators, none of which names a class, a path or a host. */
export function isPassedOn(key: string): boolean {
  return /^(?:table\.(?:exec\.(?!resource\.|async-state\.)|optimizer\.|local-time-zone$|dynamic-table-options\.|column-expansion-strategy$|legacy-nested-row-nullability$)|pipeline\.auto-watermark-interval$)/.test(
    key,
  );
}

const sentences = (notes: unknown[]): string[] =>
  notes.filter((note) => typeof note === 'string' && note !== '') as string[];

/** What is taken out of both sides. */
export function leftOutOf({ nodes, run = {} }: Pipeline): string[] {
  const { engine = 'flink', faults = [] } = run as { engine?: keyof typeof ENGINES; faults?: unknown[] };
  const parts = sentences([
    faults.length > 0 && 'the crashes',
    nodes.some(({ cost }) => cost) && 'the costs',
    nodes.some(({ maxDrift }) => maxDrift !== undefined) &&
      'watermark alignment, which Flink times by the system clock',
  ]);
  return sentences([
    engine !== 'flink' && `The pipeline is set to ${ENGINES[engine]}. This replay follows Flink's rules.`,
    parts.length > 0 &&
      `Both sides ran without ${list(parts)}, so frames may differ from those of the whole run.`,
  ]);
}

/** The names of those that could change a result, and that the replay ignores. */
function unsimulated(settings: readonly Option[]): string {
  const own = settings.filter(
    (option) => !HARMLESS.test(option.key) && !HONOURED.includes(option.key) && !isAsSimulated(option),
  );
  return list([...new Set(own.map(({ key }) => `'${key}'`))], 'and', 6);
}

export function limitsOf(
  { graph }: RunInput,
  tables: readonly ReadTable[],
  { passed, withheld }: Session,
): string[] {
  const named = (test: (table: ReadTable) => unknown): string =>
    list([...new Set(tables.filter(test).map(({ connector }) => connector.table.name))]);
  const madeUp = named(({ settings }) => lacksRows(settings));
  const decoded = named(
    (table) => (table.settings.file ?? table.settings.events) && !decodingOf(table).format,
  );
  const skipping = named(
    ({ settings, events }) =>
      events.table.file?.unreadable || (settings.skipUnreadable && events.skipped > 0),
  );
  const eager = named(
    ({ connector, settings }) =>
      connector.isLog &&
      connector.option(EMIT_STRATEGY)?.value.text !== 'on-event' &&
      graph.nodes.some((node) => node.settings.emitEvery === 0 && node.inputs[0]?.from.settings === settings),
  );
  const [onlyFlink, neither] = [unsimulated(passed), unsimulated(withheld)];
  return sentences([
    madeUp && `The rows of ${madeUp} are made up, so this says nothing of your own.`,
    decoded &&
      `Flink got the rows of ${decoded} as Tidemark decoded them, so how it would read them is not checked.`,
    skipping && `Flink did not get the unreadable lines of ${skipping}.`,
    eager &&
      `With a watermark interval of 0, both sides emit a watermark after each row of ${eager}. A real Kafka source emits none.`,
    onlyFlink && `Flink ran with ${onlyFlink}, which the replay does not simulate.`,
    neither && `Both sides ran without ${neither}.`,
    'The connectors were replaced, so their options, checkpoints and delivery to a reader are not checked.',
  ]);
}
