import { expect, test } from 'vitest';
import { describeProblem } from '../base/problem';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { compare } from '../insight/compare/comparison';
import { findingsOf } from '../insight/findings';
import { reprocess } from '../insight/reprocess';
import { NODE_TYPES } from '../nodes/types';
import { rowsAt } from '../testing/findings';
import { chain, resultFor, rowsSource, runOf, windowed } from '../testing/pipelines';
import { refusal } from '../testing/sources';
import { withSetting } from '../schema/edits';
import { checkPipeline } from './check';
import { causeInWords, problemInWords } from './problem-words';
import { frozen } from './reprocess-settings';

const rows = rowsAt([1], [2]);
const minute = (window, more = {}) => windowed(rows, { window: { label: 'Minute', ...window }, ...more });
const problemIn = (pipeline) => refusal(() => runOf(pipeline));
const planProblemIn = (pipeline) =>
  refusal(() => finish(reprocess({ loader: inlineLoader, hold: () => {} }, { pipeline, tickets: [0, 1] })));

test.each([
  [withSetting(minute(), 'key', ['field'], undefined), 'key: “Key” needs a field.', 'node "key", field: '],
  [
    minute({ window: { kind: 'session', gap: 0 } }),
    'Minute: “Gap” must be longer than 0, such as "5s".',
    'node "win", window.gap: This must be longer',
  ],
  [
    minute({
      aggregates: [
        { fn: 'count', as: 'n' },
        { fn: 'sum', as: 'total' },
      ],
    }),
    'Minute: “Of” in Aggregates no. 2 needs the field that the function reads.',
    'aggregates[1].field',
  ],
  [
    minute({}, { run: { checkpointEvery: 0 } }),
    '“Checkpoint every” must be longer than 0, such as "5s".',
    'run.checkpointEvery: ',
  ],
  [
    minute({ window: { kind: 'session', gap: '5s' } }, { run: { engine: 'spark', emit: 'updates' } }),
    "Minute, “Window”: Spark has no update mode for session windows. Set “Emit” in the run's settings to Final results.",
    'Set run.emit to "final".',
  ],
  [
    windowed([...rows, { ts: null, at: 0 }]),
    'in, “Event time”, row 3: "ts" is empty, so the row has no time. The run can go on without this row. Turn on “Skip unreadable rows”.',
    'Set skipUnreadable to true.',
  ],
])('the screen names labels, and the command line paths: %#', (pipeline, onScreen, inFile) => {
  expect(problemInWords(problemIn(pipeline), pipeline)).toBe(onScreen);
  expect(describeProblem(problemIn(pipeline))).toContain(inFile);
});

test('with no pipeline, as in an import, a setting still has its label and its remedy', () => {
  const problem = problemIn(windowed([{ ts: '01/02/2026', at: '01/02/2026', k: 'a' }]));
  expect(problem.remedy).toEqual({ setting: ['timeFormat'], values: ['day-first', 'month-first'] });
  expect(causeInWords(problem)).toMatch(
    /^“Time format”, row 1: .* Set “Time format” to day-first or month-first\.$/,
  );
});

test('what no form shows keeps its path, and what is wrong in an event file names the file', () => {
  expect(problemInWords({ file: 'a.json', setting: ['nodes', 1, 'id'], message: 'This is missing.' })).toBe(
    'a.json: nodes[1].id is missing.',
  );
  expect(causeInWords({ file: 'a', setting: ['file'], message: 'This is a folder.' })).toBe(
    'a: This is a folder.',
  );
});

test("a plan's problems name its settings, and v1", () => {
  const planned = (plan, pipeline = minute()) => ({ ...pipeline, reprocess: plan });
  const words = (pipeline) => problemInWords(planProblemIn(pipeline), pipeline);
  expect(words(planned({ kind: 'kappa' }))).toMatch(/^“v2 starts” needs a time/);
  expect(words(planned({ kind: 'savepoint', at: 0 }, minute({}, { run: { engine: 'spark' } })))).toMatch(
    /^“Engine”: Only Flink has savepoints/,
  );
  const broken = planned({ kind: 'lambda', before: frozen(minute({ allowedLateness: -1 })) });
  expect(words(broken)).toBe('v1, Minute: “Allowed lateness” must be at least 0s.');
  expect(describeProblem(planProblemIn(broken))).toMatch(/^reprocess.before: node "win", allowedLateness: /);
});

test('no setting of any node is named as the file names it', () => {
  for (const { name: type, settings } of NODE_TYPES) {
    for (const [name, { about }] of Object.entries(settings)) {
      const pipeline = chain([rowsSource(rows), { type, id: 'node', [name]: null }]);
      const problem = checkPipeline(pipeline).problems.find(({ setting }) => setting?.[0] === name);
      expect(causeInWords(problem, pipeline)).toMatch(new RegExp(`^“${about.label}” must be `));
    }
  }
});

test('settings that are set aside have their labels on the screen, and their names in JSON', () => {
  const pipeline = minute({ allowedLateness: '1s' }, { run: { engine: 'batch' } });
  const note = (findings) => findings.find(({ code }) => code === 'set-aside').message;
  expect(note(findingsOf(runOf(pipeline)))).toContain('“Allowed lateness” of Minute');
  expect(note(resultFor(pipeline).findings)).toContain('allowedLateness of Minute');
  const context = { loader: inlineLoader, run: () => undefined, hold: () => {} };
  expect(finish(compare(context, [{ title: '', ticket: 0, pipeline }])).sides).toMatchObject([
    {
      score: { setAside: ['“Allowed lateness” of Minute'] },
      inFile: { setAside: ['allowedLateness of Minute'] },
    },
  ]);
});
