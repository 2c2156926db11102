import { expect, test } from 'vitest';
import { checkPipeline } from '../../shared/graph/check';
import { rowsAt } from '../../shared/testing/findings';
import { chain, rowsSource, windowed } from '../../shared/testing/pipelines';
import { lackOf } from './next-step';

const whole = windowed(rowsAt([1]));
const source = rowsSource(rowsAt([1]));
const file = chain([{ id: 'in', type: 'source', file: 'rows.csv', eventTime: 'ts' }, { type: 'sink' }]);
const onlyLate = { ...whole, edges: whole.edges.with(-1, { from: 'win', to: 'out', output: 'late' }) };

test.each([
  ['nothing', chain([]), 'source', undefined],
  ['a sink alone', chain([{ type: 'sink' }]), 'source', undefined],
  ['a misspelt source', chain([{ type: 'sorce' }]), 'mending', undefined],
  ['a source alone', chain([source]), 'reader', 'in'],
  ['no inline rows', windowed([]), 'rows', 'in'],
  ['an empty file', file, 'rows', 'in'],
  ['an unwired node', { ...whole, edges: whole.edges.slice(1) }, 'mending', undefined],
  ['no sink', chain([source, { type: 'watermark' }]), 'sink', 'watermark'],
  ['a sink for late rows only', onlyLate, 'sink', 'win'],
  ['all it needs', whole, undefined, undefined],
])('a pipeline with %s', (_, pipeline, lacks, node) => {
  const lack = lackOf(pipeline, checkPipeline(pipeline).problems, () => 0);
  expect([lack?.lacks, lack?.node?.id]).toEqual([lacks, node]);
});
