import { appendFileSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test, vi } from 'vitest';
import { finish } from '../../shared/base/work';
import { LIMITS } from '../../shared/input/limits';
import { guessedPipeline } from '../../shared/testing/pipelines';
import { refusal, settingsOf } from '../../shared/testing/sources';
import { EventFiles } from './event-files';
import { threads } from './threads';

const folder = mkdtempSync(join(tmpdir(), 'tidemark-events-'));
afterAll(() => rmSync(folder, { recursive: true }));

const newLoader = () => new EventFiles().loader(join(folder, 'p.tidemark.json'));
const load = (loader, written) => finish(loader.events(settingsOf({ eventTime: 'ts', ...written })));

function saved(file, content) {
  writeFileSync(join(folder, file), content);
  return file;
}

test('nothing is read or worked out again until the file or its settings change', () => {
  const loader = newLoader();
  const file = saved('a.csv', 'ts,p\n1,0\n');
  const first = load(loader, { file });
  expect(load(loader, { file, replayable: false })).toBe(first);
  const partitioned = load(loader, { file, partition: 'p' });
  expect(partitioned).not.toBe(first);
  expect(partitioned.table).toBe(first.table);
  expect(load(loader, { file })).toBe(first);
  appendFileSync(join(folder, file), '2,0\n');
  expect(load(loader, { file }).order).toHaveLength(2);
  expect(load(loader, { events: [{ ts: 1 }] })).toBe(load(loader, { events: [{ ts: 1 }] }));
  expect(load(loader, { generate: {} })).toBe(load(loader, { generate: { seed: 1 } }));
});

test('another thread gives up on a file that has grown since it was lent', () => {
  const [loader, file] = [newLoader(), saved('growing.csv', 'ts\n1\n')];
  load(loader, { file });
  const spread = vi.spyOn(threads, 'spread');
  loader.spread({});
  const borrowed = EventFiles.borrowing(spread.mock.lastCall[0].params);
  expect(load(borrowed, { file }).order).toHaveLength(1);
  appendFileSync(join(folder, file), '2\n');
  expect(() => load(borrowed, { file })).toThrow('The file has changed.');
});

test('the least recently used rows are forgotten', () => {
  const loader = newLoader();
  const [used, unused] = [-1, -2].map((ts) => load(loader, { events: [{ ts }] }));
  for (let ts = 0; ts < 100; ts++) {
    load(loader, { events: [{ ts }] });
    expect(load(loader, { events: [{ ts: -1 }] })).toBe(used);
  }
  expect(load(loader, { events: [{ ts: -2 }] })).not.toBe(unused);
});

test.each([(text) => text, gzipSync])('a large file reports its progress, packed or not', (pack) => {
  const text = `ts,k\n${Array.from({ length: 100_000 }, (_, i) => `${1773493509000 + i},é\n`).join('')}`;
  const file = saved('large', pack(text));
  const loader = newLoader();
  const done = [...loader.table(settingsOf({ file }))]
    .filter(({ doing }) => doing === 'Reading large')
    .map((step) => step.done);
  expect(new Set(done).size).toBeGreaterThan(4);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  const { eventTimes, table } = load(loader, { file });
  expect([eventTimes.length, table.row(99_999)]).toEqual([100_000, { ts: 1773493608999, k: 'é' }]);
});

test('what cannot be opened is refused, naming the file and the cause', () => {
  truncateSync(join(folder, saved('huge.csv', '')), LIMITS.fileBytes + 1);
  const causes = {
    'missing.csv': 'There is no such file',
    [mkdtempSync(join(folder, 'empty'))]: 'This folder has no files',
    '-': 'only the command line',
    'huge.csv': 'the limit is 2,048 MB',
    's3://bucket/events.csv': 'from this computer only',
    [saved('cut.gz', gzipSync('ts\n1\n').subarray(0, -6))]: 'cut short',
    [saved('vast.gz', gzipSync(Buffer.alloc(LIMITS.smallUnpackedBytes + 1)))]: 'unpacks to more than 64 MB',
  };
  for (const [file, cause] of Object.entries(causes)) {
    expect(refusal(() => load(newLoader(), { file }))).toEqual({
      file,
      setting: ['file'],
      message: expect.stringContaining(cause),
    });
  }
});

test.each([
  'spreadsheet.csv',
  'titled.csv',
  'utf16.tsv',
  'seconds.csv.gz',
  'kcat.jsonl',
  'console-consumer.txt',
])('the guesses for %s give the rows of array.json', (name) => {
  const read = (file) => {
    const loader = newLoader();
    const [source, , keyBy] = guessedPipeline(loader, { file: resolve('cases/imports', file) }).nodes;
    const { order, eventTimes, arrivalTimes, partitionOf, table, notes } = load(loader, source);
    const rows = [...order].map((row) => [
      eventTimes[row],
      arrivalTimes[row],
      partitionOf[row],
      table.reader(keyBy.field)(row),
      table.row(row).amount,
    ]);
    return { rows, notes: notes.map(({ code, severity }) => `${code} ${severity}`) };
  };
  const notes = name.startsWith('seconds') ? ['time-unit notice'] : [];
  expect(read(name)).toEqual({ rows: read('array.json').rows, notes });
});
