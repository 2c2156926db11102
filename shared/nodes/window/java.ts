import { BadInput } from '../../base/problem';
import { aggregatesCode } from '../../codegen/aggregates';
import { typed, type Code } from '../../codegen/expressions';
import { call, chained, durationCode, indent, literal } from '../../codegen/java';
import { keySelector, setParallelism, type Flow, type JobWriter } from '../../codegen/job-writer';
import { onlyInSql } from '../../codegen/refusals';
import { isBounded } from '../../schema/window-shape';
import { keptFor, paneFields } from './settings';
import type { WindowNode } from './type';

function assignerCode({ id, settings: { window: shape, time } }: WindowNode): string {
  const clock = time === 'event' ? 'EventTime' : 'ProcessingTime';
  // Flink wants an offset within one step.
  const offset = (by: number, step: number): string[] =>
    by % step === 0 ? [] : [durationCode(((by % step) + step) % step)];
  switch (shape.kind) {
    case 'tumbling':
      return shape.timeZone === undefined
        ? call(`Tumbling${clock}Windows.of`, [durationCode(shape.size), ...offset(shape.offset, shape.size)])
        : call('new LocalDays', [
            durationCode(shape.size),
            durationCode(shape.offset),
            `ZoneId.of(${literal(shape.timeZone)})`,
            String(time === 'event'),
          ]);
    case 'hopping':
      return call(`Sliding${clock}Windows.of`, [
        durationCode(shape.size),
        durationCode(shape.slide),
        ...offset(shape.offset, shape.slide),
      ]);
    case 'session':
      return `${clock}SessionWindows.withGap(${durationCode(shape.gap)})`;
    case 'cumulating':
      throw onlyInSql({ id }, "Flink's DataStream API has no cumulating windows.", ['window', 'kind']);
    case 'count':
    case 'global':
      return 'GlobalWindows.create()';
  }
}

export function writeWindow(job: JobWriter, node: WindowNode): void {
  const { settings } = node;
  const { early, mode, window: shape } = settings;
  if (settings.dialect === 'sql') {
    throw onlyInSql(
      node,
      "This window follows Flink SQL's rules, which Tidemark does not write as DataStream code.",
      ['dialect'],
    );
  }
  if (mode === 'retracting') {
    throw new BadInput({
      node: node.id,
      setting: ['mode'],
      message:
        "Flink's DataStream API has no retractions, so this does not export. Make it accumulating, with an idempotent sink, or discarding.",
    });
  }
  const [input] = job.inputsOf(node) as [Flow];
  const { type: row, key = [] } = input;
  const { subtasks } = node.key ? {} : job.alone(node, input, 'It has no key, so all rows must meet.');
  const isGlobal = !isBounded(shape);
  const byEventTime = settings.time === 'event' || isGlobal;
  const { code: aggregator, results } = aggregatesCode(job.run, node, row, key);
  const bounds = isGlobal
    ? []
    : ['Start', 'End'].map((bound): Code => ({ text: `window.get${bound}()`, type: 'Long' }));
  const values = results.toSpliced(key.length, 0, ...bounds);
  const type = job.types.declare(
    node.id,
    'Pane',
    new Map(paneFields(settings, node.key).map((field, index) => [field, values[index]!.type])),
  );
  const pane = `(window, results) ->\n${indent(call(`new ${type.name}`, [...values.map(typed), 'window.maxTimestamp()']))}`;

  const windowType = isGlobal ? 'GlobalWindow' : 'TimeWindow';
  const lateness = isGlobal ? 0 : keptFor(settings);
  const trigger =
    (early || shape.kind === 'global') &&
    call('new PaneTrigger<>', [
      String(byEventTime),
      early?.count === undefined ? 'null' : `${early.count}L`,
      durationCode(early?.after),
    ]);
  const purges = mode === 'discarding' && !trigger && byEventTime;
  const wantsLate = node.outputs.some(({ late }) => late);
  const windowing = (selector: string, tag: string | false): (string | false)[] => [
    `keyBy(${selector}, Types.STRING)`,
    shape.kind === 'count' ? `countWindow(${shape.rows})` : call('window', [assignerCode(node)]),
    trigger ? call('trigger', [trigger]) : purges && 'trigger(PurgingTrigger.of(EventTimeTrigger.create()))',
    lateness > 0 && `allowedLateness(${durationCode(lateness)})`,
    tag && `sideOutputLateData(${tag})`,
  ];
  const info = `TypeInformation.of(${type.name}.class)`;

  if (mode !== 'discarding' || !trigger) {
    const tag = wantsLate && job.tag(`${node.id} late`, row.name);
    const panes = call(`new Panes<${windowType}, ${type.name}>`, [pane]);
    const code = job.operator(
      node,
      { code: input.code, subtasks },
      [
        ...windowing(keySelector(key), tag),
        call('aggregate', [aggregator, panes, 'Partial.ARRAY', 'Aggregates.RESULTS', info]),
      ],
      { type },
    );
    return job.lateOutput(node, { code: `${code}.getSideOutput(${tag})`, type: row, subtasks });
  }

  const [flagged, flaggedInfo] = [
    `Tuple2<${row.name}, Boolean>`,
    `Types.TUPLE(TypeInformation.of(${row.name}.class), Types.BOOLEAN)`,
  ];
  const tag = wantsLate && job.tag(`${node.id} late`, flagged, flaggedInfo);
  const panes = job.local(
    'var',
    `${node.id} panes`,
    call(`new DiscardingPanes<${row.name}, ${windowType}, ${type.name}>`, [
      String(shape.kind === 'session'),
      String(key.length),
      aggregator,
      pane,
    ]),
  );
  const rows = job.local(
    `DataStream<${flagged}>`,
    `${node.id} rows`,
    chained(input.code, [
      call('map', ['row -> Tuple2.of(row, false)', flaggedInfo]),
      setParallelism(input),
      ...job.named(node, 'flag'),
    ]),
  );
  const selector = keySelector(
    key.map((part) => ({
      ...part,
      text: part.text.replace(/^((?:at\()?(?:Optional\.ofNullable\()?row)\./, '$1.f0.'),
    })),
  );
  const code = job.operator(
    node,
    { code: rows, subtasks },
    [...windowing(selector, tag), `evictor(${panes})`, `process(${panes}, ${info})`],
    { type },
  );
  if (!tag) return;
  const late = job.local(
    `DataStream<${row.name}>`,
    `${node.id} late`,
    chained(code, [
      `getSideOutput(${tag})`,
      'map(flagged -> flagged.f0)',
      `returns(${row.name}.class)`,
      setParallelism({ subtasks }),
      ...job.named(node, 'late'),
    ]),
  );
  job.lateOutput(node, { code: late, type: row, subtasks });
}
