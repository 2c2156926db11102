import { Operator } from '../../operator/operator';
import { merged } from '../../schema/stream';
import { NO_KEY } from '../../trace/keys';
import { defineNode } from '../../schema/node-type';

class Union extends Operator {
  override onRecord(record: number): void {
    this.context.emit(record, NO_KEY);
  }
}

export const union = defineNode({
  name: 'union',
  title: 'Union',
  group: 'Transform',
  purpose:
    'Merges streams into one. Its watermark is the lowest of theirs, so the slowest input sets the pace for all.',
  inputs: 'many',
  outputs: 'main',
  scales: false,
  settings: {},
  starter: {},
  summary: () => 'merges its inputs',
  stream: (_settings, inputs) => merged(inputs),
  operator: (_settings, context) => new Union(context),
});
