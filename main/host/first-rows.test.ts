import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import avsc from 'avsc';
import { expect, test } from 'vitest';
import { finish } from '../../shared/base/work';
import { pictureOf } from '../../shared/query/timeline/picture';
import { chain } from '../../shared/testing/pipelines';
import { scratch } from '../testing/scratch';
import { EventFiles } from './event-files';
import { FirstRows } from './first-rows';

const START = Date.UTC(2026, 0, 1);
/** One a second. The padding does not pack, so that a packed file is large too. */
const ROWS = Array.from({ length: 30_000 }, (_, index) => ({
  ts: START + index * 1000,
  pad: Array.from({ length: 30 }, (__, part) =>
    Math.abs(Math.sin(index * 30 + part))
      .toString(36)
      .slice(2, 10),
  ).join(''),
}));
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const csv = (cell) => `ts,pad\n${ROWS.map(({ ts, pad }) => `${ts},${cell(pad)}\n`).join('')}`;

function avro() {
  const fields = [
    { name: 'ts', type: 'long' },
    { name: 'pad', type: 'string' },
  ];
  const schema = { type: 'record', name: 'Row', fields };
  const type = avsc.Type.forSchema(schema);
  const write = (each, value) => avsc.Type.forSchema(each).toBuffer(value);
  const sync = Buffer.from('0123456789ABCDEF');
  const blocks = Array.from({ length: ROWS.length / 100 }, (_, block) => [
    write('long', 100),
    write(
      'bytes',
      Buffer.concat(ROWS.slice(block * 100, block * 100 + 100).map((row) => type.toBuffer(row))),
    ),
    sync,
  ]);
  const header = write({ type: 'map', values: 'string' }, { 'avro.schema': JSON.stringify(schema) });
  return Buffer.concat([Buffer.from('Obj\u0001'), header, sync, ...blocks.flat()]);
}

const counting = (file, source = {}) =>
  chain([
    { type: 'source', file, eventTime: 'ts', ...source },
    { type: 'watermark', delay: 0 },
    { type: 'window', window: { kind: 'tumbling', size: '1h' }, aggregates: [{ fn: 'count', as: 'n' }] },
    { type: 'sink' },
  ]);
const pictured = (pipeline, firstRows = new FirstRows(new EventFiles())) =>
  finish(firstRows.picture(pipeline, {}));

test.each([
  ['CSV', () => csv((pad) => pad)],
  ['CSV whose cells have several lines', () => csv((pad) => `"a\nb\nc\n${pad}"`)],
  ['JSON Lines', () => lines(ROWS)],
  ['a JSON list on one line', () => JSON.stringify(ROWS)],
  ['an indented JSON list', () => JSON.stringify(ROWS, null, 2)],
  ['gzip', () => gzipSync(lines(ROWS), { level: 1 })],
  ['Avro', avro],
])('the first picture of %s has its first rows, and no window that their end would fire', (_, content) => {
  const { run, picture } = pictured(counting(scratch().write('rows', content())));
  expect(picture.rows).toBeGreaterThan(200);
  expect(picture.rows).toBeLessThan(ROWS.length / 5);
  const last = START + (picture.rows - 1) * 1000;
  expect(picture.cursor.at).toBe(last - 1);
  const lens = { ...picture.twoClocks, width: 800, height: 400 };
  const { summary, bars } = pictureOf(run, { node: picture.node, lens, lanes: [] });
  expect(summary.receptions).toBe(picture.rows - 1);
  expect(bars).toHaveLength(Math.floor((picture.rows - 2) / 3600));
});

test('a folder gives the first rows of its first part', () => {
  const files = scratch();
  files.write('parts/part-10', lines(ROWS.slice(300)));
  files.write('parts/part-2', lines(ROWS.slice(0, 300)));
  expect(pictured(counting(files.path('parts'))).picture.rows).toBe(300);
});

test('a file has a first picture until it has been run, and again once it changes', () => {
  const [files, firstRows] = [scratch(), new FirstRows(new EventFiles())];
  const pipeline = counting(files.write('rows', lines(ROWS)));
  expect(pictured(pipeline, firstRows)).toBeDefined();
  firstRows.noteRun(pipeline, undefined);
  expect(pictured(pipeline, firstRows)).toBeUndefined();
  files.write('rows', readFileSync(files.path('rows'), 'utf8') + lines([ROWS[0]]));
  expect(pictured(pipeline, firstRows)).toBeDefined();
});

test('a small file, a static table and a batch that runs at the end have none', () => {
  const files = scratch();
  const large = files.write('large', lines(ROWS));
  expect(pictured(counting(files.write('small', lines(ROWS.slice(0, 5000)))))).toBeUndefined();
  const table = chain([{ type: 'source', file: large, static: true }, { type: 'sink' }]);
  expect(pictured(table)).toBeUndefined();
  expect(pictured({ ...counting(large), run: { engine: 'batch' } })).toBeUndefined();
});

test('Spark has one only if a trigger reads the first rows before they end', () => {
  const files = scratch();
  const onSpark = (rows, name) => ({ ...counting(files.write(name, lines(rows))), run: { engine: 'spark' } });
  const dense = ROWS.map((row, index) => ({ ...row, ts: START + index }));
  expect(pictured(onSpark(dense, 'dense'))).toBeUndefined();
  expect(pictured(onSpark(ROWS, 'sparse'))).toBeDefined();
});
