import { describe, expect, test } from 'vitest';
import { withValue } from '../schema/edits';
import { ENGINES } from '../schema/run-settings';
import { direct, rowsAt } from '../testing/faults';
import { chain, rowsSource, runOf, twoSided, windowed } from '../testing/pipelines';
import { refusal } from '../testing/sources';

const ROWS = rowsAt(1, 2);
const COUNT = [{ fn: 'count', as: 'n' }];
const MINUTE_WINDOW = { type: 'window', window: { kind: 'tumbling', size: '1m' }, aggregates: COUNT };

const withWindow = (window) => (run) => windowed(ROWS, { window, run });
const shaped = (shape) => withWindow({ window: shape });
const sided = (node) => (run) => twoSided(ROWS, ROWS, node, run);
const through =
  (...nodes) =>
  (run) =>
    chain([rowsSource(ROWS), ...nodes, { id: 'out', type: 'sink' }], run);
const keyed = (...nodes) => through({ type: 'watermark' }, { type: 'keyBy', field: 'k' }, ...nodes);
const afterWindow = (node) =>
  keyed(MINUTE_WINDOW, { id: 'again', type: 'keyBy', field: 'k' }, { id: 'next', ...node });

const [SPARK, STREAMS, BATCH] = ['spark', 'kafka-streams', 'batch'];
const UPDATES = 'updates';

// What is refused, by which engines, at which node and setting, and in what words. Every other engine runs it.
const REFUSALS = [
  [
    'a processing-time window',
    withWindow({ time: 'processing' }),
    [SPARK, STREAMS, BATCH],
    'win',
    ['time'],
    /no processing-time windows/,
  ],
  [
    'a final result of a global window',
    shaped({ kind: 'global' }),
    [SPARK, STREAMS],
    'win',
    ['window', 'kind'],
    /never closes/,
  ],
  [
    'hops with gaps',
    shaped({ kind: 'hopping', size: '1s', slide: '2s' }),
    [SPARK, STREAMS],
    'win',
    ['window', 'slide'],
    /slide by more than their size/,
  ],
  [
    'local days',
    shaped({ kind: 'tumbling', size: '1d', timeZone: 'Europe/Berlin' }),
    [SPARK, STREAMS],
    'win',
    ['window', 'timeZone'],
    /clock changes/,
  ],
  [
    'an offset',
    shaped({ kind: 'tumbling', size: '1m', offset: '5s' }),
    [STREAMS],
    'win',
    ['window', 'offset'],
    /no window offset/,
  ],
  [
    'updates of sessions',
    shaped({ kind: 'session', gap: '1s' }),
    [SPARK],
    'win',
    ['window', 'kind'],
    /no update mode for session/,
    UPDATES,
  ],
  [
    'a final result with no watermark',
    through(MINUTE_WINDOW),
    [SPARK],
    'window',
    undefined,
    /only when a watermark has passed/,
  ],
  [
    'a second watermark',
    through({ type: 'watermark' }, { id: 'second', type: 'watermark' }),
    [SPARK],
    'second',
    undefined,
    /cannot redefine/,
  ],
  [
    'updates into a window',
    afterWindow(MINUTE_WINDOW),
    [SPARK],
    'next',
    undefined,
    /updates to a window/,
    UPDATES,
  ],
  [
    'updates into a dedupe',
    afterWindow({ type: 'dedupe', ttl: '1m' }),
    [SPARK],
    'next',
    undefined,
    /updates to a dedupe/,
    UPDATES,
  ],
  [
    'a join in update mode',
    sided({ type: 'join', lower: 0, upper: 0 }),
    [SPARK],
    'node',
    undefined,
    /no update mode for a join/,
    UPDATES,
  ],
  [
    'a lookup in update mode',
    sided({ type: 'enrich', time: 'processing' }),
    [],
    undefined,
    undefined,
    undefined,
    UPDATES,
  ],
  [
    'a distinct count',
    withWindow({ aggregates: [...COUNT, { fn: 'countDistinct', field: 'ts', as: 'times' }] }),
    [SPARK],
    'win',
    ['aggregates', 1, 'fn'],
    /distinct aggregates/,
  ],
  [
    'sessions without a key',
    through({ type: 'watermark' }, { ...MINUTE_WINDOW, window: { kind: 'session', gap: '1s' } }),
    [SPARK],
    'window',
    ['window', 'kind'],
    /without a key/,
  ],
  [
    'a time to live with no watermark',
    through({ type: 'keyBy', field: 'k' }, { type: 'dedupe', ttl: '1m' }),
    [SPARK],
    'dedupe',
    ['ttl'],
    /needs a watermark/,
  ],
  [
    'commits further apart than the transaction timeout',
    (run) =>
      direct(
        ROWS,
        { delivery: 'transactional', transactionTimeout: '5s' },
        { ...run, checkpointEvery: '6s' },
      ),
    [STREAMS],
    'out',
    ['transactionTimeout'],
    /commit interval \(6s\) above its transaction timeout \(5s\)/,
  ],
  [
    'a trailing aggregate',
    keyed({ type: 'trailing', size: '1m', aggregates: COUNT }),
    [SPARK, STREAMS],
    'trailing',
    undefined,
    /Spark has no trailing aggregate|Kafka Streams has SlidingWindows/,
  ],
  ['a temporal join', sided({ type: 'enrich' }), [SPARK], 'node', ['time'], /no temporal join/],
  [
    'a join with no lower bound',
    sided({ type: 'join', upper: '1s' }),
    [STREAMS],
    'node',
    ['lower'],
    /no unbounded join/,
  ],
  [
    'a join with no upper bound',
    sided({ type: 'join', lower: 0 }),
    [STREAMS],
    'node',
    ['upper'],
    /no unbounded join/,
  ],
  [
    'a time before 1970',
    (run) => direct(rowsAt(-1), {}, run),
    [STREAMS],
    'in',
    ['eventTime'],
    /before 1970, and row 1/,
  ],
];

describe.each(REFUSALS)('%s', (_what, pipelineFor, refusing, node, setting, words, emit) => {
  test.each(Object.keys(ENGINES))('on %s', (engine) => {
    const pipeline = pipelineFor({ engine, emit });
    if (!refusing.includes(engine)) return expect(runOf(pipeline).recordsRead).toBeGreaterThan(0);
    const problem = refusal(() => runOf(pipeline));
    expect([problem.node, problem.setting]).toEqual([node, setting]);
    expect(problem.message).toMatch(words);
    // Where a setting is offered as the cure, it is one.
    const cured = problem.remedy && withValue(pipeline, problem.remedy.setting, problem.remedy.values[0]);
    if (cured) expect(runOf(cured).recordsRead).toBeGreaterThan(0);
  });
});
