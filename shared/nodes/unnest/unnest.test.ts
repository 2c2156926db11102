import { expect, it } from 'vitest';
import { subjectOf } from '../../query/subjects';
import { chain, resultFor, rowsSource, runOf } from '../../testing/pipelines';
import { transcript } from '../../testing/transcript';

const rowsWith = (...all) => all.map((items, index) => ({ ts: 1000 * index, at: 1000 * index, items }));
const unnested = (rows, settings, ...after) =>
  chain([
    rowsSource(rows),
    { type: 'unnest', of: 'items', as: ['item'], ...settings },
    ...after,
    { id: 'out', type: 'sink' },
  ]);
const addedBy = (rows, settings) =>
  resultFor(unnested(rows, settings)).sinks.out.map(({ record }) => Object.values(record).slice(3));

it('says what its transcript says', async () => {
  const rows = rowsWith(['a', 'b'], [], ['a']);
  const count = [
    { type: 'watermark' },
    { type: 'keyBy', field: 'item' },
    { type: 'window', window: { kind: 'tumbling', size: '10s' }, aggregates: [{ fn: 'count', as: 'n' }] },
  ];
  const text = [
    transcript('Elements', 'unnest', unnested(rows, { ordinal: 'place' })),
    transcript('Counted, with empty rows kept', 'unnest', unnested(rows, { keepEmpty: true }, ...count), [
      'flink',
    ]),
    transcript('Nothing to unnest', 'unnest', unnested(rowsWith([], [])), ['flink']),
  ].join('\n');
  await expect(text).toMatchFileSnapshot('transcript.txt');
});

it.each([
  [
    'elements',
    [['a', null], null, []],
    { ordinal: 'place' },
    [
      ['a', 1],
      [null, 2],
    ],
  ],
  ['nulls for none', [null, [], ['a']], { keepEmpty: true }, [[null], [null], ['a']]],
  [
    'the fields of rows',
    [[{ y: 2, x: 1 }, null, { y: 3 }]],
    { as: ['x', 'y'] },
    [
      [1, 2],
      [null, 3],
    ],
  ],
  [
    "a map's entries",
    [{ w: 1, h: null }],
    { as: ['name', 'size'] },
    [
      ['w', 1],
      ['h', null],
    ],
  ],
  ["a typed map's keys", [null], { of: "MAP[7, 'a']", as: ['code', 'word'] }, [[7, 'a']]],
])('gives %s', (_, items, settings, expected) => {
  expect(addedBy(rowsWith(...items), settings)).toEqual(expected);
});

it.each([
  [{ of: '1 + 1' }, [], /must be an ARRAY or a MAP/],
  [{ of: 'ARRAY[1]', as: ['a', 'b'] }, [], /gives 1 field/],
  [{ of: "MAP['a', 1]", as: ['a', 'b'], ordinal: 'place' }, [], /Tidemark does not simulate/],
  [{ ordinal: 'item' }, [], /Two new fields/],
  [{}, 'text', /is "text" in row 1/],
  [{ as: ['x', 'y'] }, [3], /only a row/],
  [{ as: ['x', 'y'], ordinal: 'place' }, [null], /Flink would fail the job/],
])('refuses %j of %j', (settings, items, message) => {
  expect(() => runOf(unnested(rowsWith(items), settings))).toThrow(message);
});

it('does not let equal elements of a row pass for repeats of one result', () => {
  const run = runOf(unnested(rowsWith(['a', 'a'])));
  const [first, second] = run.of(run.node('out')).received.record.view();
  expect(subjectOf(run, first)).not.toEqual(subjectOf(run, second));
});
