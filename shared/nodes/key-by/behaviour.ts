import { memo } from '../../base/memo';
import { say } from '../../base/sentence';
import type { FieldReader } from '../../base/values';
import { count } from '../../base/words';
import { fieldCode } from '../../codegen/expressions';
import type { Flow } from '../../codegen/job-writer';
import { operandAt, valueOf } from '../../codegen/sql/relation';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import { onAllEngines } from '../../operator/plan';
import { ints, type ReadonlyColumn } from '../../trace/column';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { UNSEEN_KEY, type Stretch } from '../../trace/stretch';
import type { BehaviourOf } from '../behaviour';
import type { keyBy } from './type';

class KeyBy implements Operator {
  readonly onStretch: Operator['onStretch'];
  private readonly readers: FieldReader[];
  /** A number for the text of the key's one field, and the key that each such number has had. */
  private readonly textId: (record: number) => number;
  private readonly keyOfText: number[] = [];

  constructor(
    names: readonly string[],
    isKeyedAlready: boolean,
    private readonly context: OperatorContext,
  ) {
    this.textId = names.length === 1 ? context.records.textIds(names[0]!) : () => -1;
    this.readers = names.map((name) => context.records.reader(name));
    // A stretch has room for one key a row.
    if (names.length === 1 && !isKeyedAlready)
      this.onStretch = (stretch) => {
        if (!stretch.isKeyed) this.fillKeys(stretch, context.records.numbers(names[0]!));
        return context.emitStretch(stretch);
      };
  }

  onRecord(record: number): void {
    const text = this.textId(record);
    const key = text < 0 ? this.lookUp(record) : (this.keyOfText[text] ??= this.lookUp(record));
    this.context.assignKey(key);
    this.context.emit(record, key);
  }

  private fillKeys(stretch: Stretch, numbers: Float64Array): void {
    const { records, keys, length } = stretch;
    for (let place = 0; place < length; place++) {
      const record = records[place]!;
      const key =
        record < numbers.length ? this.context.keys.ofNumber(numbers[record]!) : this.seenWithText(record);
      keys[place] = key ?? UNSEEN_KEY;
    }
    stretch.isKeyed = true;
  }

  private seenWithText(record: number): number | undefined {
    const text = this.textId(record);
    return text < 0 ? undefined : this.keyOfText[text];
  }

  private lookUp(record: number): number {
    return this.context.keys.of(this.readers, record);
  }
}

/** The frame in which a node first saw each key. */
const newKeyFrames = memo(({ received }: NodeReader, run: Run): ReadonlyColumn => {
  const [seen, frames] = [new Uint8Array(run.keys.count), ints()];
  received.key.view().forEach((key, index) => {
    if (seen[key] === 0) frames.push(received.frame.at(index));
    seen[key] = 1;
  });
  return frames;
});

export const keyByBehaviour: BehaviourOf<typeof keyBy> = {
  operators: onAllEngines(
    (context, { settings, inputs }) =>
      new KeyBy(settings.field, inputs[0]!.stream.key !== undefined, context),
  ),
  explainer: {
    arrival: ({ name }, { node, key }) => say`was keyed by ${name.key(node, key)} at ${node.name}`,
    status: (run, node, { frame }) => [count(newKeyFrames(run.of(node), run).countUpTo(frame), 'key')],
  },
  java(job, node) {
    const [input] = job.inputsOf(node) as [Flow];
    job.output(node, { ...input, key: node.settings.field.map((field) => fieldCode(input.type, field)) });
  },
  sql(script, node) {
    const input = script.inputsOf(node)[0]!;
    script.output(node, {
      ...input,
      key: node.stream.key!.map((field) => valueOf(operandAt(input.record, field))),
    });
  },
};
