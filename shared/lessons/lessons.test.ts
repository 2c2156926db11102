import { describe, expect, it, test } from 'vitest';
import { formatDuration, roughDuration } from '../base/duration';
import { plainText } from '../base/sentence';
import { asText } from '../base/values';
import { list } from '../base/words';
import { finish } from '../base/work';
import { inlineLoader } from '../input/inline-loader';
import { resultsOf } from '../insight/compare/results';
import { subtasksOf } from '../insight/faults/subtasks';
import { findingsOf } from '../insight/findings';
import { metricsOf } from '../insight/metrics';
import { reprocess } from '../insight/reprocess';
import { sinkRows } from '../insight/result';
import { tallyOf } from '../insight/what-if/tally';
import { narrate } from '../replay/narration';
import { runOf } from '../testing/pipelines';
import { namingOf } from '../trace/naming';
import { judge } from './judge';
import { courseOf, FACT, pipelineOf, settingOf } from './lesson';
import { sceneCursor } from './scene-cursor';

const course = courseOf(import.meta.glob('../../lessons/*/*.json', { eager: true, import: 'default' }));

const rowsOf = (run, sink) =>
  sinkRows(run, run.node(sink))
    .filter(({ pane }) => !pane?.retraction)
    .map(({ record }) => record);
const within = (text, value) => (text.includes(value) ? value : text);
const outcomeOf = ({ pipeline }) =>
  finish(reprocess({ loader: inlineLoader, hold: () => {} }, { pipeline, tickets: [0, 1] }));

/** What a text may state. Each gets the run, the frame, the value that the text claims, and its own arguments. */
const FACTS = {
  late: (run) => tallyOf(run).late,
  reads: (run) => metricsOf(run).recordsRead,
  peak: (run) => tallyOf(run).peakState,
  open: (run) => tallyOf(run).open,
  timeouts: (run) => metricsOf(run).checkpoints.timedOut,
  lag: (run) => Object.values(metricsOf(run).consumerLag)[0].maxRecords,
  lagTime: (run) => roughDuration(Object.values(metricsOf(run).consumerLag)[0].maxTime),
  rows: (run, _frame, _value, sink) => rowsOf(run, sink).length,
  values: (run, _frame, _value, sink, field) => list(rowsOf(run, sink).map((row) => asText(row[field]))),
  sum: (run, _frame, _value, sink, field) => rowsOf(run, sink).reduce((sum, row) => sum + row[field], 0),
  latencies: (run) => list([...resultsOf(run).values()].map(({ latency }) => formatDuration(latency))),
  finding: (run, _frame, _value, code) => findingsOf(run).some((finding) => finding.code === code),
  set: (run, _frame, _value, name) => settingOf(run.pipeline, name),
  says: (run, frame, value) => within(plainText(narrate(run, frame)), value),
  time: (run, frame) => namingOf(run).at(frame),
  held: (run, frame, _value, node) => run.logs[run.node(node).index].entries.countAt(frame),
  subtasks: (run, frame, value) => within(plainText(subtasksOf(run, { frame }).sentence), value),
  plan: (run, _frame, value) => within(outcomeOf(run).sentences.map(plainText).join(' '), value),
  differing: (run) => outcomeOf(run).differing,
};

/** `given` is what the fact `is` may quote. */
function expectTrue(lesson, text, scene, given = []) {
  const run = runOf(pipelineOf(lesson, scene));
  const cursor = sceneCursor(run, scene);
  expect.soft(cursor, `a frame that says "${scene.at}"`).toBeDefined();
  expect
    .soft(text.replace(FACT, '').replace(/\bv[12]\b/g, ''), 'a number that is tied to no run')
    .not.toMatch(/\d/);
  expect.soft(run.graph.notices).toEqual([]);
  if (scene.watch) expect.soft(run.node(scene.watch), scene.watch).toBeDefined();
  for (const [fact, head, , value] of cursor ? text.matchAll(FACT) : []) {
    const [name, ...args] = head.split(' ');
    expect
      .soft(
        String(
          name === 'is'
            ? within(JSON.stringify(given), value)
            : FACTS[name](run, cursor.frame, value, ...args),
        ),
        fact,
      )
      .toBe(value);
  }
}

const judged = (lesson, challenge, scene) =>
  finish(judge({ loader: inlineLoader }, { lesson, challenge, pipeline: pipelineOf(lesson, scene) }));
const failures = (judgements) => judgements.flatMap(({ failure }) => failure?.message ?? []);

test('the course has thirteen lessons', () => {
  expect(course).toHaveLength(13);
});

describe.each(course)('$title', (lesson) => {
  it('says only what its runs show', () => {
    for (const { text, scene } of [...lesson.gist, ...lesson.questions]) expectTrue(lesson, text, scene);
    for (const { ask, scene } of lesson.questions) expectTrue(lesson, ask, scene);
    const predictions = lesson.gist.filter(({ predict }) => predict);
    expect(predictions.length).toBeGreaterThan(0);
    for (const { predict } of predictions)
      expectTrue(lesson, [predict.ask, ...predict.options].join(' '), predict.scene);
    expect(pipelineOf(lesson, lesson.map.scene).nodes.map(({ id }) => id)).toEqual(
      expect.arrayContaining(Object.keys(lesson.map.notes)),
    );
  });

  it.each(lesson.challenges)(
    'has a challenge that fails as given and passes when solved: $title',
    (challenge) => {
      expectTrue(
        lesson,
        [challenge.text, challenge.hint, ...challenge.requirements.map(({ text }) => text)].join(' '),
        challenge.scene,
        challenge.requirements,
      );
      expect(failures(judged(lesson, challenge, challenge.scene))).not.toEqual([]);
      expect(failures(judged(lesson, challenge, challenge.solution))).toEqual([]);
    },
  );
});

describe('the judge', () => {
  const lessonOf = (id) => course.find((each) => each.id === id);

  it('passes any solution that works, and names the frame at which a wrong one fails', () => {
    const lesson = lessonOf('watermarks');
    const [challenge] = lesson.challenges;
    expect(failures(judged(lesson, challenge, { set: { 'window.allowedLateness': '20s' } }))).toEqual([]);
    const [{ failure }] = judged(lesson, challenge, challenge.scene);
    expect(plainText(narrate(runOf(pipelineOf(lesson, challenge.scene)), failure.frame))).toContain(
      'was dropped',
    );
    expect(failures(judged(lesson, challenge, { set: { 'watermark.delay': '30s' } }))).toEqual([
      expect.stringContaining('takes'),
    ]);
  });

  it('does not let the rows be changed', () => {
    const lesson = lessonOf('watermarks');
    expect(failures(judged(lesson, lesson.challenges[0], { set: { 'clicks.arrivalTime': 'ts' } }))).toEqual([
      'Put back clicks.arrivalTime.',
    ]);
  });

  it.each([
    [{ 'pager.idFields': null }, 'shows again'],
    [{ 'payments-only.where': 'true' }, 'card F, which it should not'],
    [{ 'watermark.delay': '5s' }, 'takes'],
  ])('finds the flaw of the design with %o', (set, flaw) => {
    const lesson = lessonOf('design-exercise');
    const [alerts] = lesson.challenges;
    expect(failures(judged(lesson, alerts, { ...alerts.solution, set })).join()).toContain(flaw);
  });
});
