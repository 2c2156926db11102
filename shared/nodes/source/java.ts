import { BadInput } from '../../base/problem';
import { asText } from '../../base/values';
import { dumpNotes, topicsOf } from '../../codegen/dumps';
import { call, chained, literal, Names } from '../../codegen/java';
import type { JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import { typeOfValue, unite, type Fields, type Type } from '../../codegen/types';
import type { Events } from '../../input/events';
import type { SourceSettings } from '../../input/source-settings';
import { fromDigits, type EpochUnit } from '../../input/time/units';
import { downstreamOf, makesWatermarks, type GraphNode } from '../../schema/graph';
import { isInSource, strategyCode } from '../watermark/java';
import type { WatermarkNode } from '../watermark/type';

const ISO = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?$/;
const UNITS_TRIED: EpochUnit[] = ['milliseconds', 'seconds', 'microseconds', 'nanoseconds'];
/** A Java constructor takes 254 values at most. */
const MOST_FIELDS = 240;

/** The Java that reads a row's event time, if one plain rule gives that of every row. */
function timeCode(
  { table, order, eventTimes }: Events,
  field: string,
  value: string,
  zone: string,
): string | undefined {
  const read = table.reader(field);
  if (!read) return undefined;
  if (order.every((row) => ISO.test(asText(read(row))))) return `Times.ofText(${value}, ${literal(zone)})`;
  const unit = UNITS_TRIED.find((each) =>
    order.every((row) => fromDigits(asText(read(row)), each) === eventTimes[row]),
  );
  return unit && `Times.ofNumber(${value}, TimeUnit.${unit.toUpperCase()})`;
}

/** The Java for a source's number of subtasks. More of them than partitions would hold the watermark back. */
function subtasksCode(job: JobWriter, node: GraphNode, { partitions }: Events): string {
  const { parallelism } = node.settings as SourceSettings;
  const isFree = downstreamOf(node)
    .filter(makesWatermarks)
    .every((clock) => isInSource(clock) && clock.settings.idleAfter === undefined);
  if (parallelism === undefined && isFree && partitions.length > 1)
    return `Math.min(env.getParallelism(), ${partitions.length})`;
  job.pinned.set(
    node,
    parallelism !== undefined
      ? 'The pipeline sets its parallelism.'
      : isFree
        ? 'It has one partition.'
        : 'More subtasks would change its watermark.',
  );
  return String(parallelism ?? 1);
}

export function writeSource(job: JobWriter, node: GraphNode): void {
  if (node.settings.columns) throw onlyInSql(node, 'A Java export cannot read rows as a SQL table does.');
  if (node.stream.changesFrom ?? node.stream.isStatic) {
    const message = `A Java export cannot read ${node.stream.isStatic ? 'a static table' : 'a changelog'}, only a topic of rows that append.`;
    throw onlyInSql(node, message);
  }
  const events = job.run.sources.get(node.index)!;
  const { table, order } = events;
  const { eventTime, generate, timeZone } = node.settings as SourceSettings;
  let fields: Type = new Map();
  for (const row of order) fields = unite(fields, typeOfValue(table.row(row)));
  if (order.length === 0 || (fields as Fields).size > MOST_FIELDS) {
    throw new BadInput({
      node: node.id,
      message:
        order.length === 0
          ? 'It has no rows to take the types of its fields from. Give it some.'
          : `Its rows have over ${MOST_FIELDS} fields, which is too many for a Java record. Leave some out of the file.`,
    });
  }
  const type = job.types.declare(node.id, 'Row', fields as Fields, { parsed: true });
  type.headers = table.file !== undefined;

  const wanted = generate ? 'ts' : eventTime!;
  const field =
    table.fields.find((each) => each === wanted) ??
    table.fields.find((each) => each.toLowerCase() === wanted.toLowerCase()) ??
    wanted;
  const value = `Values.at(json, ${literal(field)})`;
  const isStamp = field === 'kafka.timestamp';
  const plain = timeCode(events, field, value, timeZone);
  const addedTime = plain ? undefined : new Names(table.fields).variable('event time millis');
  if (addedTime && !isStamp)
    job.notes.push(
      `The times of ${node.name} are neither ISO 8601 nor epoch numbers, so the job reads them from an added field, ${addedTime}. Other input needs that field too, or a parser in ${type.name}.parse.`,
    );
  const inRows = plain ?? `Times.ofNumber(json.get(${literal(addedTime!)}), TimeUnit.MILLISECONDS)`;
  const stamp = `Times.ofNumber(${value}, TimeUnit.MILLISECONDS)`;
  // A dump may spell out a timestamp, which Kafka gives as a number.
  const time =
    isStamp && !inRows.startsWith('Times.ofNumber(Values')
      ? `${value}.isNumber() ? ${stamp} : ${inRows}`
      : inRows;
  type.members.push(`public static ${type.name} parse(JsonNode json) {\n  return from(json, ${time});\n}`);

  const slug = job.slugs.get(node)!;
  const topics = topicsOf(node, events, slug);
  job.notes.push(...dumpNotes(node, events));
  const subtasks = subtasksCode(job, node, events);

  const clocks = node.outputs.map(({ to }) => to).filter(isInSource);
  const readers =
    clocks.length === 0 || clocks.length < node.outputs.length ? [undefined, ...clocks] : clocks;
  for (const clock of readers) {
    const read = call('io.read', [
      call('new Input<>', [
        literal(slug),
        call('List.of', topics.map(literal)),
        `${type.name}.class`,
        `${type.name}::parse`,
      ]),
      strategyCode(job, clock, type),
      job.pinned.has(node) ? `/* ${job.pinned.get(node)} */ ${subtasks}` : subtasks,
    ]);
    const uid = clock && readers.length > 1 ? `${node.id}/${clock.id}` : node.id;
    const code = job.local(
      `DataStream<${type.name}>`,
      node.id,
      chained(read, [`name(${literal(node.name)})`, `uid(${literal(uid)})`]),
    );
    job.output(clock ?? node, { code, type, subtasks: `${code}.getParallelism()` });
    if (clock) job.clocks.set(uid, (clock as WatermarkNode).settings);
  }
  job.logs.push({ node, events, topics, addedTime });
}
