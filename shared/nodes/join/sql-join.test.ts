import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { without } from '../../graph/graph-edits';
import { withSettings } from '../../schema/edits';
import { disorderedRows, SEEDED } from '../../testing/arbitraries';
import { findingIn, rowsAt } from '../../testing/findings';
import { resultFor, runOf, twoSided } from '../../testing/pipelines';
import { explanationsAt, transcript } from '../../testing/transcript';

const joined = (left, right, join, run) =>
  twoSided(left, right, { id: 'join', type: 'join', dialect: 'sql', lower: 0, upper: '5s', ...join }, run);

function unkeyed(pipeline) {
  const { edges, ...rest } = without(pipeline, ['left-key', 'right-key']);
  const wires = ['left', 'right'].map((input) => ({ from: `${input}-wm`, to: 'join', input }));
  return { ...rest, edges: [...edges.filter(({ to }) => to !== 'join'), ...wires] };
}

// A row is [event second, arrival second, key].
it('says what its transcript says', async () => {
  const left = rowsAt([1], [2, 2, 'b'], [22, 22, null], [19, 26], [3, 45]);
  const right = rowsAt([3], [6, 7], [23, 23, null], [24], [20, 28]);
  const byClock = unkeyed(
    joined(rowsAt([1], [10]), rowsAt([0, 3], [20]), { time: 'processing' }, { end: 'hold' }),
  );
  const texts = [
    transcript(
      'Late but paired, late and dropped, and null keys',
      'join',
      joined(left, right, {}, { end: 'hold' }),
    ),
    transcript('By processing time, with no key', 'join', byClock),
  ];
  await expect(texts.join('\n')).toMatchFileSnapshot('sql-transcript.txt');
});

const side = disorderedRows.map((rows) =>
  rows.map((row, id) => ({ ...row, id, k: row.v % 7 === 0 ? null : row.k })),
);
const bound = fc.integer({ min: -6, max: 6 }).map((seconds) => seconds * 1000);
const pairsIn = (pipeline) =>
  resultFor(pipeline)
    .sinks.out.map(({ record }) => `${record.left.id} ${record.right.id}`)
    .sort();
const pairsWhere = (left, right, pairs) =>
  left.flatMap((l) => right.filter((r) => pairs(l, r)).map((r) => `${l.id} ${r.id}`)).sort();

it('pairs what two loops do when nothing is late, through a crash and a rescale, and in a batch', () => {
  const faults = [{ kind: 'crash', at: 25_000, downFor: 3000, parallelism: 3 }];
  const runs = fc.constantFrom({}, { engine: 'batch' }, { checkpointEvery: 4000, parallelism: 2, faults });
  const property = fc.property(
    side,
    side,
    bound,
    bound,
    fc.boolean(),
    runs,
    (left, right, lower, upper, keyed, run) => {
      const patient = ['left-wm', 'right-wm'].reduce(
        (pipeline, id) => withSettings(pipeline, id, { delay: '30s' }),
        withSettings(joined(left, right, { lower, upper }, run), 'out', { delivery: 'transactional' }),
      );
      const pairs = (l, r) =>
        (!keyed || (l.k !== null && l.k === r.k)) && r.ts >= l.ts + lower && r.ts <= l.ts + upper;
      expect(pairsIn(keyed ? patient : unkeyed(patient))).toEqual(pairsWhere(left, right, pairs));
    },
  );
  fc.assert(property, SEEDED);
});

it('pairs by arrival in processing time', () => {
  const property = fc.property(side, side, (left, right) => {
    const pairs = (l, r) => l.k !== null && l.k === r.k && r.at >= l.at - 2000 && r.at <= l.at + 3000;
    const pipeline = joined(left, right, { lower: -2000, upper: 3000, time: 'processing' });
    expect(pairsIn(pipeline)).toEqual(pairsWhere(left, right, pairs));
  });
  fc.assert(property, SEEDED);
});

it('holds the watermark back by its larger bound, and Why allows for that', () => {
  const pipeline = joined(
    rowsAt([1], [14]),
    rowsAt([2], [15]),
    { lower: '-2s', upper: '6s' },
    { end: 'hold' },
  );
  const window = { kind: 'tumbling', size: '10s' };
  pipeline.nodes.push({ id: 'win', type: 'window', window, aggregates: [] }, { id: 'panes', type: 'sink' });
  pipeline.edges.push({ from: 'join', to: 'win' }, { from: 'win', to: 'panes' });
  const run = runOf(pipeline);
  expect(run.of(run.node('win')).watermark.at(run.frames.last).value).toBe(13_999 - 6000);
  const causes = explanationsAt(run, run.node('win')).flatMap((why) => why.causes);
  expect(causes.map(({ sentence }) => plainText(sentence))).toContainEqual(
    expect.stringMatching(/needs a row of 00:00:16 or later.*6s further behind/),
  );
});

it('says so when only null keys are on both sides', () => {
  const rows = rowsAt([1, 1, null]);
  expect(findingIn(joined(rows, rows), 'no-matches').message).toMatch(
    /have a null, which in SQL equals nothing/,
  );
});

it.each([
  [{ upper: undefined }, 'needs a bound'],
  [{ dialect: 'classic', time: 'processing' }, 'goes only by event time'],
])('refuses %j', (settings, message) => {
  expect(() => runOf(joined(rowsAt([1]), rowsAt([1]), settings))).toThrow(message);
});
