import { expect, test } from 'vitest';
import { BadInput } from '../base/problem';
import { plainText } from '../base/sentence';
import { finish } from '../base/work';
import { runPipeline } from '../engine/run';
import { inlineLoader } from '../input/inline-loader';
import { narrate } from '../query/narration';
import { momentOf } from '../query/replay/moment';
import { stateOf } from '../query/replay/state';
import { withScript } from '../sql';
import { canonical, readCases } from '../testing/cases';
import { sqlJob } from '../testing/sql';
import { comparisonOf } from './compare/comparison';
import { findingsOf } from './findings';
import { fixesFor } from './fixes';
import { resultOf } from './result';
import { explain, explainRow } from './why';
import { explainSink } from './why/sink';

const cases = [
  ...readCases('sql/streams'),
  ...readCases('sql/queries').filter(({ name }) => /-then-|three-way|order-|failing|the-sink/.test(name)),
].filter(({ expected }) => expected.sinks);
const run = (pipeline, settings = {}) =>
  finish(runPipeline({ ...pipeline, run: { ...pipeline.run, ...settings } }, inlineLoader));

function textsIn(value) {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value) && value.some((part) => part?.tone))
    return [plainText(value.filter((part) => typeof part === 'string' || part.text))];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

test.each(cases.map((each) => [each.name, each]))(
  'every question about %s has an answer that SQL can act on',
  (name, { sql, tables }) => {
    const job = sqlJob(sql, tables);
    const calm = run(job);
    const [first, last] = calm.arrivals;
    const settings = "SET 'execution.checkpointing.interval' = '7 s';\n";
    const faults = [{ at: Math.round((first + last) / 2), downFor: '3s', parallelism: 3 }];
    const crashed = run(withScript(job, settings + sql), { faults });
    const others = ['batch', 'spark', 'kafka-streams'].flatMap((engine) => {
      try {
        return run(job, { engine });
      } catch (error) {
        if (error instanceof BadInput && engine !== 'batch') return [];
        if (error instanceof BadInput && /processing|watermark/i.test(error.message)) return [];
        throw error;
      }
    });
    const answers = [calm, crashed].flatMap((each) => [
      Array.from({ length: each.frames.last + 1 }, (_, frame) => [
        narrate(each, frame),
        frame % 5 === 0 && [explain(each, { frame }), momentOf(each, frame)],
      ]),
      each.sourceNodes.map((source) =>
        Array.from(each.sources.get(source.index).order, (row) => explainRow(each, source, row)),
      ),
      each.graph.nodes.map(({ id }) => [
        explainSink(each, id),
        stateOf(each, { node: id, frame: each.frames.last >> 1, offset: 0, limit: 5 }),
      ]),
      findingsOf(each).map((finding) => [
        finding.message,
        finish(fixesFor(each, finding, inlineLoader)).map(
          ({ title, gain, cost }) => `${title} ${gain}: ${cost}`,
        ),
      ]),
    ]);
    const comparison = finish(
      comparisonOf(
        [calm, crashed, ...others].map((each, ticket) => ({ title: `side ${ticket}`, ticket, run: each })),
      ),
    );
    const texts = textsIn([answers, comparison]);
    expect(texts.length).toBeGreaterThan(20);
    expect(
      texts.filter((text) => /undefined|NaN|\[object|allowed lateness|late output|early pane/i.test(text)),
    ).toEqual([]);

    // With nothing late, a stream gives what a batch over all its rows does.
    const batch = others.find(({ graph }) => graph.run.engine === 'batch');
    const rowsOf = (each) =>
      Object.values(resultOf(each).sinks).map((rows) =>
        rows.map(({ record }) => canonical(record)).toSorted(),
      );
    const isClean =
      findingsOf(calm).every(({ severity }) => severity === 'notice') && !sql.includes('CURRENT_WATERMARK');
    if (isClean) expect(rowsOf(calm)).toEqual(rowsOf(batch));
  },
);
