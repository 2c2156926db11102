import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { flinkProject } from '../export/flink';
import { inlineLoader } from '../input/inline-loader';
import { rowsAt } from '../testing/findings';
import { chain, rowsSource, twoSided, windowed } from '../testing/pipelines';
import { refusalOf } from '../testing/sql-exports';

const rows = rowsAt([1]);
const through = (...nodes) => chain([rowsSource(rows), { type: 'watermark' }, ...nodes, { type: 'sink' }]);
const aggregates = [{ fn: 'count', as: 'n' }];
const trailing = { type: 'trailing', size: '1m', aggregates };

test.each([
  [
    'SQL aggregates',
    windowed(rows, { window: { aggregates: [{ fn: 'sql', expression: 'AVG(ts)', as: 'x' }] } }),
  ],
  ["SQL's OVER", through({ type: 'over', frame: { kind: 'allRows' }, aggregates })],
  ["SQL's ORDER BY", through({ type: 'sort' })],
  ['only on a keyed stream', through(trailing)],
  ['only by event time', through({ type: 'keyBy', field: 'k' }, { ...trailing, time: 'processing' })],
  ["otherwise than Flink SQL's", twoSided(rows, rows, { type: 'join', dialect: 'sql', lower: 0, upper: 1 })],
])(
  'a Java export refuses what it would compute differently, and the SQL export has it: %s',
  (cause, pipeline) => {
    expect(() => finish(flinkProject(pipeline, inlineLoader))).toThrow(
      new RegExp(`${cause}.*--to flink-sql`),
    );
    expect(refusalOf(pipeline)).toBeUndefined();
  },
);
