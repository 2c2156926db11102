import fc from 'fast-check';
import { readEvents } from '../input/read-events';
import { windowed } from './pipelines';
import { tableOf } from './sources';

/** Only a file's table can tell keys in bulk. */
export const asFiles = {
  events: (source) => readEvents(tableOf(source.events.map((row) => JSON.stringify(row)).join('\n')), source),
};

const oneOf = fc.constantFrom;
const some = (fields) => fc.record(fields, { requiredKeys: [] });

/** Many rows to a tick, some at one instant, some late, and now and then a silence. */
const busyRows = fc
  .array(
    fc.record({
      wait: oneOf(0, 0, 0, 10, 10, 20, 50, 50, 100, 200, 1500),
      delay: oneOf(0, 0, 100, 300, 300, 900, 900, 2500, 9000, -700),
      k: oneOf('a', 'a', 'b', 'c', null),
      id: oneOf(1, 2, 4097),
      p: oneOf(0, 0, 0, 1, 1, 2),
      v: oneOf(1, 2.5, -4, null),
    }),
    { minLength: 100, maxLength: 200 },
  )
  .map((drawn) => {
    let at = 30_000;
    return drawn.map(({ wait, delay, ...fields }) => ({ ts: (at += wait) - delay, at, ...fields }));
  });

const AGGREGATES = [
  ...['count', 'sum', 'avg', 'min', 'first', 'last', 'countDistinct'].map((fn) => ({ fn, field: 'v' })),
  ...['COUNT(*)', 'SUM(v)', 'LISTAGG(k)', 'MAX(PROCTIME())'].map((expression) => ({ fn: 'sql', expression })),
].map((aggregate, index) => ({ ...aggregate, as: `a${index}` }));

export const busyJob = fc
  .record({
    rows: busyRows,
    key: oneOf('k', 'k', 'id'),
    source: some({ replayable: oneOf(true, true, false) }),
    watermark: some({
      delay: oneOf(0, 1000),
      emitEvery: oneOf(200, 1000, 1000, 0),
      emitAbove: oneOf(2000),
      perPartition: fc.boolean(),
      idleAfter: oneOf(300, 1000),
      maxAhead: oneOf(500),
      dialect: oneOf('classic', 'sql'),
    }),
    window: some({
      window: oneOf(
        { kind: 'tumbling', size: 3000, offset: 500 },
        { kind: 'hopping', size: 4000, slide: 6000 },
        { kind: 'hopping', size: 6000, slide: 4000 },
      ),
      aggregates: fc.subarray(AGGREGATES, { minLength: 1, maxLength: 3 }),
      allowedLateness: oneOf(0, 4000),
      mode: oneOf('discarding', 'retracting'),
    }),
    run: some({
      end: oneOf('hold'),
      engine: oneOf('flink', 'batch'),
      every: oneOf(9000),
      scope: oneOf('interval'),
      checkpointEvery: oneOf(700, 3000),
      faults: oneOf(36_000, 41_050).map((at) => [{ kind: 'crash', at, downFor: 2000 }]),
    }),
  })
  .map(({ rows, key, ...settings }) => {
    const pipeline = windowed(rows, settings);
    pipeline.nodes[2].field = key;
    return pipeline;
  });
