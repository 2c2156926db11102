import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { resultOf } from '../insight/result';
import { SIDES } from '../schema/stream';
import { chain, rowsSource, runOf, windowed } from '../testing/pipelines';
import { inlineEvents } from '../testing/sources';
import { CHANGES, NO_RECORD, Records } from './records';

const ROWS = [1, 2, 3].map((id) => ({ ts: id * 1000, at: id * 1000, k: 'a', id }));
const eventsOf = (more) => ({ ...inlineEvents({ events: ROWS, eventTime: 'ts' }), ...more });
const recordsOf = (more) => new Records(new Map([[0, eventsOf(more)]]));

test.each([
  [[NO_RECORD, 1], { left: null, right: ROWS[1] }],
  [[0, NO_RECORD], { left: ROWS[0], right: null }],
])('either side of a pair may be missing', (sides, row) => {
  const records = recordsOf();
  const pair = records.make(records.shape({ node: 1, layout: 'nests', fields: SIDES }), 5000, sides);
  expect(records.row(pair)).toEqual(row);
  expect(SIDES.map((side) => records.reader(`${side}.id`)(pair))).toEqual([
    row.left?.id ?? null,
    row.right?.id ?? null,
  ]);
  expect([0, 1].map((side) => records.parent(pair, side))).toEqual(sides);
  expect(records.parents(pair)).toHaveLength(1);
});

test('a record has any number of parents, and only its own', () => {
  const records = recordsOf();
  const shape = records.shape({ node: 1, layout: 'own', fields: ['n'] });
  const lineages = [[0, 1, 2], [], [2]];
  const made = lineages.map((parents) => records.make(shape, 0, parents, [parents.length]));
  expect(made.map((record) => records.parents(record))).toEqual(lineages);
  expect(made.map((record) => records.row(record))).toEqual([{ n: 3 }, { n: 0 }, { n: 1 }]);
  expect(records.parent(made[1])).toBe(NO_RECORD);
});

test("a source's row carries a change through a map, and a window subtracts it", () => {
  const changes = Uint8Array.of(0, 0, CHANGES.indexOf('-D'));
  const loader = {
    *events(settings) {
      return { ...(yield* inlineLoader.events(settings)), changes };
    },
  };
  const total = {
    type: 'window',
    window: { kind: 'global' },
    aggregates: [{ fn: 'sum', field: 'tens', as: 'total' }],
  };
  const pipeline = chain([
    rowsSource(ROWS),
    { type: 'map', set: { tens: 'id * 10' } },
    total,
    { type: 'sink' },
  ]);
  expect(resultOf(finish(runPipeline(pipeline, loader))).sinks.sink.map(({ record }) => record)).toEqual([
    { total: 10 + 20 - 30 },
  ]);
});

test.each([
  [{ kind: 'tumbling', size: '10s' }, ['+I', '-U', '+U', '-U', '+U', '-U', '+U']],
  // A session that grows is another row.
  [{ kind: 'session', gap: '5s' }, ['+I', '-D', '+I', '-D', '+I', '-U', '+U']],
])('retracting panes of %o are changes', (shape, expected) => {
  const run = runOf(windowed(ROWS, { window: { window: shape, mode: 'retracting', early: { count: 1 } } }));
  expect(
    Array.from(run.of(run.node('out')).received.record.view(), (record) => run.records.change(record)),
  ).toEqual(expected);
});
