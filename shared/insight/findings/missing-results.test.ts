import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { finish } from '../../base/work';
import { describeEdit, editInWords } from '../../graph/edit-words';
import { withAdded } from '../../graph/graph-edits';
import { inlineLoader } from '../../input/inline-loader';
import { withSettings } from '../../schema/edits';
import { findingIn, rowsAt } from '../../testing/findings';
import { chain, resultFor, rowsSource, runOf, twoSided, windowed } from '../../testing/pipelines';
import { fixesFor } from '../fixes';
import { explainSink } from '../why/sink';
import { findingsOf } from '.';

const codesIn = (pipeline) => findingsOf(runOf(pipeline)).map(({ code }) => code);
const fixesOf = (pipeline, code) =>
  finish(fixesFor(runOf(pipeline), findingIn(pipeline, code), inlineLoader));
const offered = (pipeline, code) => fixesOf(pipeline, code).map(({ title, gain }) => `${title} ${gain}`);

const steady = rowsAt([1], [12], [23]);
const filtered = (where, events = steady) =>
  chain([rowsSource(events), { id: 'only', type: 'filter', where }, { id: 'out', type: 'sink' }]);
const within5s = { type: 'join', lower: '-5s', upper: '5s' };

describe('empty-sink', () => {
  it('names the filter, and what the rows have instead', () => {
    expect(findingIn(filtered('k == "A"'), 'empty-sink')).toMatchObject({
      node: 'only',
      frame: 3,
      message: 'out is empty after 3 rows: at only, 3 rows did not pass k == "A", where k is always "a".',
    });
    expect(findingIn(filtered('ts > 23000'), 'empty-sink').message).toContain('ts runs from 1,000 to 23,000');
    expect(offered(filtered('k == "A"'), 'empty-sink')).toEqual([
      'Spell it as the rows do: k == "a" gives out 3 rows',
    ]);
  });

  it('is not raised when one row passes, for a late output, or where another finding says why', () => {
    expect(codesIn(filtered('ts >= 23000'))).toEqual([]);
    const late = {
      nodes: [{ id: 'late', type: 'sink' }],
      edges: [{ from: 'win', output: 'late', to: 'late' }],
    };
    expect(codesIn(withAdded(windowed(steady), late))).toEqual(['quiet-stream']);
    expect(codesIn(windowed(rowsAt([1], [2]), { run: { end: 'hold' } }))).toEqual(['quiet-stream']);
  });

  it('is raised when the other finding is about something else', () => {
    const pipeline = withSettings(filtered('false'), 'in', { replayable: false });
    expect(codesIn(pipeline)).toEqual(['empty-sink', 'no-replay']);
  });

  it('gives way to no-rows when there was nothing to read', () => {
    expect(codesIn(filtered('true', []))).toEqual(['no-rows']);
  });
});

describe('why a sink is empty', () => {
  const whyOf = (pipeline, sink = 'out') => explainSink(runOf(pipeline), sink);
  const counts = ({ way }) => way.map(({ node, received, sent }) => `${node} ${received} ${sent}`);

  it('counts at each node, back to the source', () => {
    const why = whyOf(windowed(rowsAt([1], [2, 2, 'b'], [3]), { run: { end: 'hold' } }));
    expect(counts(why)).toEqual(['out 0 0', 'win 3 0', 'key 3 3', 'wm 3 3', 'in 3 3']);
    expect(plainText(why.verdict)).toBe('Nothing got past win: 2 windows still wait for the watermark.');
    expect(why.findings.map(({ code }) => code)).toEqual(['quiet-stream']);
  });

  it('follows the side of a join that got nothing', () => {
    expect(whyOf(twoSided(steady, [], within5s)).stoppedAt).toBe('right');
    expect(findingIn(twoSided(steady, [], within5s), 'empty-sink').message).toContain('right has no rows');
  });

  it('stops at the sink itself when nothing is committed', () => {
    const why = whyOf(windowed(steady, { sink: { delivery: 'transactional' }, run: { end: 'hold' } }));
    expect(why.stoppedAt).toBe('out');
    expect(why.way[0]).toMatchObject({ received: 2, sent: 0, note: '2 writes were never committed' });
  });

  it('counts the rows that a source never read, with the warning about them', () => {
    const crash = { faults: [{ kind: 'crash', at: 5000, downFor: 10_000 }] };
    const why = whyOf(chain([rowsSource(steady, { replayable: false }), { id: 'out', type: 'sink' }], crash));
    expect(why.way[1]).toMatchObject({ received: 3, sent: 2, note: '1 row was never read' });
    expect(why).toMatchObject({ reread: false, findings: [{ code: 'no-replay' }] });
  });

  it('tells what was left behind on the way to one that is not', () => {
    const why = whyOf(filtered('ts > 1000'));
    expect(why).toMatchObject({ empty: false, title: 'out has 2 rows' });
    expect(why.way[1].ends).toEqual({ filtered: 1 });
  });
});

describe('no-matches', () => {
  const keyed = (...keys) => rowsAt(...keys.map((key, index) => [index + 1, index + 1, key]));

  it.each([
    [[7, 8], ['7', '8'], 'Set k to "" + k before left-key makes 2 pairs'],
    [[7, 8], ['id=7', 'id=8'], 'Set k to "id=" + k before left-key makes 2 pairs'],
    [['ann', 'bo'], ['Ann', 'BO'], 'Set k to lower(k) before right-key makes 2 pairs'],
  ])('shows a key of each side, for %j and %j', (left, right, fix) => {
    const pipeline = twoSided(keyed(...left), keyed(...right), within5s);
    expect(findingIn(pipeline, 'no-matches').message).toContain(
      `on the left k is ${JSON.stringify(left[0])}, and on the right k is ${JSON.stringify(right[0])}`,
    );
    expect(offered(pipeline, 'no-matches')).toContain(fix);
    expect(codesIn(pipeline)).not.toContain('empty-sink');
  });

  it('offers the field that has the keys of the other side', () => {
    const right = keyed('x', 'y').map((row, index) => ({ ...row, customer: 7 + index }));
    expect(offered(twoSided(keyed(7, 8), right, within5s), 'no-matches')).toEqual([
      'Key right-key by customer makes 2 pairs',
    ]);
  });

  it('says how far apart the times are', () => {
    const pipeline = twoSided(rowsAt([1], [2]), rowsAt([62]), within5s);
    expect(findingIn(pipeline, 'no-matches').message).toContain(
      'row 1 of right happened 1m after row 2 of left, and the upper bound is 5s',
    );
    expect(offered(pipeline, 'no-matches')).toEqual([
      'Upper bound 5s → 1m 1s makes 2 pairs',
      'Upper bound 5s → 1m makes 1 pair',
    ]);
  });

  it('is raised for an enrichment that keeps its rows, whose table begins too late', () => {
    const pipeline = twoSided(rowsAt([1, 5]), rowsAt([4]), { type: 'enrich' });
    expect(findingIn(pipeline, 'no-matches').message).toContain(
      'row 1 of right happened 3s after row 1 of left',
    );
  });

  it('is not raised with one pair, or for rows that only wait', () => {
    expect(codesIn(twoSided(rowsAt([1], [2]), rowsAt([7]), within5s))).toEqual([]);
    expect(codesIn(twoSided(steady, rowsAt([0]), { type: 'enrich' }, { end: 'hold' }))).toEqual([
      'waiting-rows',
    ]);
  });
});

describe('null-key', () => {
  const rows = (nulls, others) =>
    Array.from({ length: nulls + others }, (_, i) => ({
      ts: i,
      at: i,
      k: i < nulls ? null : `k${i}`,
      after: { k: i % 9 },
    }));

  it('takes the place of hot-key when nearly every key is null', () => {
    const pipeline = windowed(rows(95, 5), { run: { parallelism: 2 } });
    expect(findingIn(pipeline, 'null-key').message).toMatch(
      /^95 of 100 rows at key, from row 1 on, have no k/,
    );
    expect(codesIn(pipeline)).not.toContain('hot-key');
    expect(offered(pipeline, 'null-key')).toEqual(['Key key by after.k gives a key to all 95 rows']);
  });

  it('is raised for a single row that the engine skips, and not where the engine takes it', () => {
    const pipeline = windowed(rows(1, 9), { run: { engine: 'kafka-streams' } });
    expect(findingIn(pipeline, 'null-key')).toMatchObject({ node: 'win', amount: 1 });
    const counted = ({ sinks }) => sinks.out.reduce((sum, { record }) => sum + record.n, 0);
    expect(counted(resultFor(pipeline))).toBe(9);
    expect(counted(resultFor(fixesOf(pipeline, 'null-key').at(-1).pipeline))).toBe(10);
    expect(codesIn(windowed(rows(1, 9)))).not.toContain('null-key');
  });
});

describe('waiting-rows', () => {
  const enriched = (tableUntil) =>
    twoSided(rowsAt([1], [2], [3], [4]), rowsAt([0], [tableUntil]), { type: 'enrich' }, { end: 'hold' });

  it('warns only when most rows wait', () => {
    expect(findingIn(enriched(2), 'waiting-rows')).toMatchObject({ severity: 'warning', amount: 3 });
    expect(findingIn(enriched(3), 'waiting-rows')).toMatchObject({ severity: 'notice', amount: 2 });
  });

  it('counts a row that is due, but came after the last move of the watermark', () => {
    const pipeline = twoSided(
      rowsAt([9], [2, 12, 'b']),
      rowsAt([0], [10]),
      { type: 'enrich' },
      { end: 'hold' },
    );
    expect(resultFor(pipeline).sinks.out).toEqual([]);
    expect(findingIn(pipeline, 'waiting-rows').message).toMatch(
      /^All 2 rows .* has stood at 00:00:08.999 since/,
    );
  });
});

describe('changes-read-as-rows', () => {
  const changes = (...marks) => windowed(marks.map((mark, i) => ({ ts: i, at: i, k: 'a', ...mark })));
  const debezium = (op) => ({ op, before: null, after: { v: 1 } });

  it.each([
    [debezium('c'), debezium('u')],
    [{ payload: debezium('r') }, { payload: debezium('d') }],
    [{ __deleted: 'false' }, { __deleted: 'true' }],
    [{ __deleted: false }, { __deleted: true }],
    [
      { database: 'shop', type: 'insert' },
      { database: 'shop', type: 'update' },
    ],
  ])('is raised for %j and %j, and its fix counts one row', (insert, change) => {
    const pipeline = changes(insert, change);
    expect(findingIn(pipeline, 'changes-read-as-rows').message).toContain(
      'row 2 reached win as one more row',
    );
    const [fix] = fixesOf(pipeline, 'changes-read-as-rows');
    expect(resultFor(fix.pipeline).sinks.out[0].record.n).toBe(1);
    expect(findingIn(fix.pipeline, 'changes-read-as-rows').severity).toBe('notice');
  });

  it('is a notice where an update replaces its row, and offers no fix that would freeze a table', () => {
    const table = (op) =>
      rowsAt([0], [5]).map((row, index) => ({ ...row, ...debezium(index === 0 ? 'c' : op) }));
    const lookUp = (op) => twoSided(steady, table(op), { type: 'enrich' });
    expect(findingIn(lookUp('u'), 'changes-read-as-rows').severity).toBe('notice');
    expect(findingIn(lookUp('d'), 'changes-read-as-rows').message).toContain('a delete removes nothing');
    expect(offered(lookUp('d'), 'changes-read-as-rows')).toEqual([]);
  });

  it("is not raised for inserts alone, or for a field of the user's that is named op", () => {
    expect(codesIn(changes(debezium('c'), debezium('r')))).not.toContain('changes-read-as-rows');
    expect(codesIn(changes({ op: 'u' }, { op: 'd', type: 'update' }))).not.toContain('changes-read-as-rows');
  });
});

describe('what is lost without counting as late', () => {
  const hopping = { window: { window: { kind: 'hopping', size: '10s', slide: '5s' } } };
  const dedupe = (events) =>
    chain([
      rowsSource(events),
      { type: 'watermark' },
      { type: 'keyBy', field: 'k' },
      { type: 'dedupe', ttl: '5s' },
      { type: 'sink' },
    ]);
  const partitions = rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [20, 20, 'a', 0], [30, 30, 'a', 0]);
  const drifting = (maxDrift) => windowed(partitions, { watermark: { maxDrift }, run: { end: 'hold' } });
  const batches = (every) =>
    windowed(rowsAt([1], [7]), { run: { engine: 'batch', scope: 'interval', every } });
  const byClock = (end) => windowed(steady, { window: { time: 'processing' }, run: { end } });
  const streams = (late) =>
    twoSided(rowsAt([1], [30, 30, 'b']), rowsAt([2, late ? 31 : 2]), within5s, { engine: 'kafka-streams' });
  const straggled = (came) =>
    twoSided(rowsAt([1], [30, 30, 'b'], [0, 40]), rowsAt([2, came], [60, 60, 'b']), within5s, {
      engine: 'kafka-streams',
    });
  const lookUp = (came) =>
    twoSided(rowsAt([5], [9]), rowsAt([0], [6, 6, 'b'], [4, came]), { type: 'enrich' });
  const hooked = (idFields) => windowed(steady, { sink: { delivery: 'webhook', idFields } });
  const trailed = (other) =>
    chain([
      ...windowed(rowsAt([1], [other, other, 'b'], [2, 31])).nodes.slice(0, 3),
      { type: 'trailing', size: '5s', aggregates: [{ fn: 'count', as: 'n' }] },
      { type: 'sink' },
    ]);
  // The checkpoint falls between the rows that come at 30s and 31s, and the crash just after it.
  const restarted = (pipeline) => ({
    ...pipeline,
    run: { checkpointEvery: '30100ms', faults: [{ kind: 'crash', at: 30_500, downFor: 0 }] },
  });
  const chained = (engine, window) =>
    chain(
      [
        ...windowed(steady, { window }).nodes.slice(0, 4),
        { ...windowed(steady).nodes[3], id: 'next' },
        { type: 'sink' },
      ],
      { engine },
    );

  it.each([
    [
      'missed-windows',
      'row 3 is missing from window 00:00:00–00:00:10',
      windowed(rowsAt([6], [11], [7, 12]), hopping),
      windowed(rowsAt([6], [9], [7, 12]), hopping),
    ],
    [
      'missed-matches',
      'its partner row 1 of left had been let go at 00:00:30',
      streams(true),
      streams(false),
    ],
    ['missed-matches', 'its partner row 1 of left had been let go', straggled(31), straggled(2)],
    ['missed-matches', 'its version, row 3 of right, came only at 00:00:10', lookUp(10), lookUp(7)],
    [
      'repeats-by-arrival',
      'row 2 happened 8s after row 1',
      dedupe(rowsAt([1], [9])),
      dedupe(rowsAt([1], [6])),
    ],
    [
      'missed-repeats',
      'row 3 has the key of row 1 and happened within 5s of it, but came at 00:00:31',
      dedupe(rowsAt([1], [30, 30, 'b'], [1, 31])),
      dedupe(rowsAt([1], [30, 30, 'b'], [7, 31])),
    ],
    ['unread-rows', 'never read 1 of 4 rows, from row 4 on', drifting('5s'), drifting('1m')],
    ['split-by-batch', '1 window came out in parts', batches('5s'), batches('10s')],
    ['colliding-ids', 'loses 2 results', hooked(['k']), hooked(['k', 'windowEnd'])],
    ['missed-matches', 'row 1 had been forgotten at 00:00:30', trailed(30), trailed(4)],
    ['missed-matches', 'row 1 had been forgotten at 00:00:30', restarted(trailed(30)), restarted(trailed(4))],
    [
      'reopened-window',
      'window 00:00:00–00:00:10 of k a had been removed at 00:00:30, but an old row opened it at 00:00:31',
      restarted(windowed(rowsAt([1], [30, 30, 'b'], [2, 31]))),
      restarted(windowed(rowsAt([1], [4, 30, 'b'], [2, 31]))),
    ],
    ['lost-results', 'win lost 1 open window', byClock('drain'), byClock('hold')],
    [
      'provisional-panes',
      'next adds up 3 panes',
      chained('flink', { early: { count: 1 } }),
      chained('flink', { early: { count: 1 }, mode: 'retracting' }),
    ],
    ['result-time', 'to be of 00:00:01', chained('kafka-streams'), chained('flink')],
  ])('%s: %s', (code, words, pipeline, nearMiss) => {
    expect(findingIn(pipeline, code).message).toContain(words);
    expect(codesIn(nearMiss)).not.toContain(code);
  });
});

describe('counted-twice', () => {
  const crashing = (at, window) =>
    windowed(rowsAt([1], [2], [25]), {
      window,
      sink: { delivery: 'idempotent', idFields: ['k', 'windowStart'] },
      run: { engine: 'kafka-streams', checkpointEvery: '5s', faults: [{ kind: 'crash', at, downFor: 0 }] },
    });

  it('is raised though the sink overwrites, and transactions mend the count', () => {
    expect(resultFor(crashing(3000)).sinks.out[0].record.n).toBe(4);
    expect(findingIn(crashing(3000), 'counted-twice').message).toMatch(/took 2 records again.* row 1 again/);
    const [fix] = fixesOf(crashing(3000), 'counted-twice');
    expect(resultFor(fix.pipeline).sinks.out[0].record.n).toBe(2);
  });

  it('is not raised after a commit, or where a repeat changes nothing', () => {
    expect(codesIn(crashing(6000))).not.toContain('counted-twice');
    const aggregates = [{ fn: 'max', field: 'ts', as: 'newest' }];
    expect(codesIn(crashing(3000, { aggregates }))).not.toContain('counted-twice');
  });
});

describe('what makes results late', () => {
  const busy = rowsAt(...Array.from({ length: 60 }, (_, second) => [second, second, `k${second}`, 0]));
  const silent = (idleAfter) => windowed([...busy, ...rowsAt([1, 1, 'a', 1])], { watermark: { idleAfter } });

  it('slow-idleness: a partition that may go idle, but not for long', () => {
    // Partition 0 passed the first window at 10s, and the input ends at 59s.
    expect(findingIn(silent('1h'), 'slow-idleness').message).toMatch(
      /goes idle only after 1h, .* the first for 49s/,
    );
    expect(offered(silent('1h'), 'slow-idleness')[0]).toMatch(
      /^Let a silent partition go idle after 5s frees all/,
    );
    expect(codesIn(silent('25s'))).not.toContain('slow-idleness');
  });

  it('lagging-watermark: a partition whose clock stands still, which idleness would not help', () => {
    const other = (timeOf) => busy.map(({ at }) => ({ ts: timeOf(at), at, k: 'a', p: 1 }));
    const frozen = windowed([...busy, ...other((at) => Math.min(at, 5000))], { run: { end: 'hold' } });
    expect(findingIn(frozen, 'lagging-watermark').message).toContain('its last, row 120, is dated 00:00:05');
    expect(offered(frozen, 'quiet-stream').join()).not.toContain('idle');
    expect(codesIn(windowed([...busy, ...other((at) => at - 12_000)]))).not.toContain('lagging-watermark');
  });

  it('lagging-watermark: rows that max ahead ignores, though not a single one', () => {
    const ahead = (isAhead) =>
      windowed(
        busy.map((row, index) => ({ ...row, ts: row.ts + (isAhead(index) ? 7_200_000 : 0) })),
        { watermark: { maxAhead: '1m' } },
      );
    expect(
      offered(
        ahead((index) => index > 15),
        'lagging-watermark',
      )[0],
    ).toMatch(/\(no max ahead\) frees all/);
    expect(codesIn(ahead((index) => index === 59))).not.toContain('lagging-watermark');
  });

  it('a stall is why a sink is empty, and not the filter that its few results fail', () => {
    const { nodes } = windowed([...busy, ...rowsAt([11, 11, 'a', 1])]);
    const pipeline = chain(nodes.toSpliced(4, 0, { type: 'filter', where: 'windowStart > 0' }), {
      end: 'hold',
    });
    expect(codesIn(pipeline)).not.toContain('empty-sink');
    expect(explainSink(runOf(pipeline), 'out').findings[0].code).toBe('stalled-partition');
  });

  it('a subtask that a filter starves is told so, and the watermark can go before the filter', () => {
    const rows = [...busy, ...busy.map((row) => ({ ...row, p: 1 }))];
    const { nodes } = windowed(rows, { source: { parallelism: 2 } });
    const pipeline = chain(nodes.toSpliced(1, 0, { id: 'f', type: 'filter', where: 'p == 0' }));
    expect(findingIn(pipeline, 'stalled-partition').message).toMatch(
      /^Subtask 1 never had data that got past f/,
    );
    expect(offered(pipeline, 'stalled-partition')[0]).toMatch(/straight after the source frees all/);
  });

  it('a watermark that a restart reset did move before', () => {
    const run = { end: 'hold', checkpointEvery: '1s', faults: [{ kind: 'crash', at: 30_000 }] };
    expect(findingIn(windowed(steady, { run }), 'quiet-stream').message).toContain(
      'since the restart at 00:00:30',
    );
  });

  it('falling-behind: an overload that the buffer hides, at the rate that reaches the node', () => {
    const { nodes } = windowed(busy);
    const halved = (cost) =>
      chain([
        ...nodes.slice(0, 3),
        { type: 'filter', where: 'ts % 2000 == 0' },
        { ...nodes[3], cost },
        nodes[4],
      ]);
    // 30 rows take 4s each from 0s on, and the last row arrives at 59s.
    expect(findingIn(halved('4s'), 'falling-behind').message).toMatch(
      /at work 1m 1s after .* rows arrive at 0.49 a second/,
    );
    expect(codesIn(halved('1.5s'))).not.toContain('falling-behind');
    expect(fixesOf(halved('4s'), 'falling-behind')[0].edits.map(describeEdit)).toContain(
      'Set in.parallelism to 1',
    );
  });
});

describe('a fix', () => {
  it('copes with a watermark that is not wired on yet', () => {
    const rows = rowsAt([1, 1, 'a', 0], [2, 2, 'a', 1], [20, 20, 'a', 0], [30, 30, 'a', 0]);
    const pipeline = chain([rowsSource(rows), { type: 'watermark', maxDrift: '5s' }], { end: 'hold' });
    expect(fixesOf(pipeline, 'unread-rows')[0].gain).toBe('reads the row');
  });

  const crashed = { end: 'hold', faults: [{ kind: 'crash', at: 15_000 }] };

  it('says that it turns checkpoints on', () => {
    const [{ title, edits, pipeline }] = fixesOf(windowed(steady, { run: crashed }), 'duplicate-effects');
    expect(title).toBe('Write in transactions, with a checkpoint every 10s');
    expect(edits.map(describeEdit)).toEqual([
      'Set out.delivery to "transactional"',
      'Set run.checkpointEvery to "10s"',
    ]);
    expect(edits.map((edit) => editInWords(edit, pipeline))).toEqual([
      '“Delivery” of out: Append → Transactional',
      '“Checkpoint every” of the run: never → 10s',
    ]);
  });

  it('names each watermark whose delay it changes', () => {
    const pipeline = withSettings(twoSided(rowsAt([9], [5, 10]), rowsAt([9]), within5s), 'right-wm', {
      delay: '1s',
    });
    expect(fixesOf(pipeline, 'late-records')[0].title).toBe(
      'Watermark delay of left-wm 0s → 3s and that of right-wm 1s → 4s',
    );
  });

  it('brings the watermark that a time to live needs', () => {
    const pipeline = chain([
      rowsSource(steady),
      { type: 'keyBy', field: 'k' },
      { type: 'dedupe' },
      { type: 'sink' },
    ]);
    const [fix] = fixesOf(pipeline, 'unbounded-state');
    expect(fix.edits.map(describeEdit)).toEqual([
      expect.stringMatching(/^Set dedupe.ttl to /),
      'Add the node {"id":"watermark","type":"watermark","delay":"0s"}',
      'Wire in → watermark',
      'Wire watermark → keyBy, in place of in → keyBy',
    ]);
    expect(codesIn(fix.pipeline)).not.toContain('no-watermark');
  });

  it('counts the equal rows that it would merge as a cost', () => {
    const pipeline = chain([rowsSource(rowsAt([1], [1], [20])), { id: 'out', type: 'sink' }], crashed);
    expect(fixesOf(pipeline, 'duplicate-effects').at(-1).cost).toContain('out shows 1 result fewer');
  });

  it('is not offered when it gains nothing', () => {
    const estimated = (events) => windowed(events, { source: { arrivalTime: undefined } });
    expect(offered(estimated(steady), 'estimated-arrival')).toEqual([]);
    expect(offered(estimated(rowsAt([1], [12], [3])), 'estimated-arrival')[0]).toMatch(
      /1 late row, against 0 now$/,
    );
  });
});
