import { expect, test, vi } from 'vitest';
import { plainText, say } from '../base/sentence';
import { resultOf } from '../insight/result';
import { explainRow } from '../insight/why';
import { onAllEngines } from '../operator/plan';
import { rowsAt } from '../testing/faults';
import { chain, rowsSource, runOf } from '../testing/pipelines';
import { Closing, FiredBy } from '../trace/decisions';

// The readers must serve any operator that keeps to its context, so these stand in for the dedupe's.
const trial = vi.hoisted(() => ({}));

vi.mock('./dedupe/type', async (original) => {
  const { dedupe } = await original();
  return { dedupe: { ...dedupe, state: { ...dedupe.state, holds: 'record' } } };
});
vi.mock('./dedupe/behaviour', async (original) => {
  const { dedupeBehaviour } = await original();
  return {
    dedupeBehaviour: {
      ...dedupeBehaviour,
      operators: { flink: (node, job) => trial.operators.flink(node, job) },
      explainer: {
        ...dedupeBehaviour.explainer,
        arrival: () => say`came`,
        firing: () => say`It fired`,
        ending: ({ name }, _, { result }) => say`left with ${name.values(result.record, ['n'])}`,
      },
    },
  };
});

function tried(create) {
  trial.operators = onAllEngines((context) => create(context, context.shape('own', ['n'])));
  const nodes = [{ type: 'watermark' }, { type: 'keyBy', field: 'k' }, { type: 'dedupe' }, { type: 'sink' }];
  const run = runOf(chain([rowsSource(rowsAt(1, 2, 3)), ...nodes]));
  const [{ verdict, onward }] = explainRow(run, run.node('in'), 1);
  return {
    rows: resultOf(run).sinks.sink,
    second: [verdict, ...onward.map(({ sentence }) => sentence)].map(plainText),
  };
}

const FOR_EVER = { expires: Infinity };

test('a record that is folded into an entry is in what fires from it', () => {
  const { second } = tried((context, shape) => {
    let [entry, n] = [undefined, 0];
    return {
      onRecord(record, key, input) {
        entry ??= context.entries.keep(record, key, input, 0, FOR_EVER);
        context.entries.add(entry, record);
        n++;
        context.timers.set('event', 10_000, key);
      },
      onTimer() {
        const result = context.records.make(shape, 10_000, [entry.record], [n]);
        context.fire(result, entry, FiredBy.Watermark, Closing.Emitted);
      },
    };
  });
  expect(second[0]).toBe('It left with n = 3.');
});

test('a record is followed into a result of any number of parents', () => {
  const { second } = tried((context, shape) => {
    const kept = [];
    return {
      onRecord(record, key, input) {
        if (kept.push(context.entries.keep(record, key, input, 0, FOR_EVER)) < 3) return;
        const parents = kept.map((entry) => entry.record);
        context.emit(context.records.make(shape, 0, parents, [3]), key);
        for (const entry of kept) context.entries.close(entry, Closing.Emitted);
      },
    };
  });
  expect(second).toEqual([
    'It left with n = 3.',
    'The result of row 1, row 2 and row 3 was written to sink.',
  ]);
});

test('an update reaches the output with its kind, and a record is in its new half', () => {
  const { rows, second } = tried((context, shape) => {
    let n = 0;
    return {
      onRecord(record, key) {
        const send = (change) => context.emit(context.records.make(shape, 0, [record], [n], change), key);
        if (n > 0) send('-U');
        send(n++ > 0 ? '+U' : '+I');
      },
    };
  });
  expect(rows.map(({ change }) => change)).toEqual(['+I', '-U', '+U', '-U', '+U']);
  expect(rows.map(({ record }) => record.n)).toEqual([1, 1, 2, 2, 3]);
  expect(second).toEqual([
    'It left with n = 2.',
    'The retraction for row 2 was written to sink.',
    'Row 2 was written to sink.',
  ]);
});
