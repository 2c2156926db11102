import type { Value } from '../../../base/values';
import type { FieldType } from '../../../schema/field-type';
import { callOf, type Expression } from '../../tree';
import type { Call } from '../calls';
import { JobFailure } from '../failure';
import { operandsOf } from '../operands';
import { DOUBLE, INT } from '../types';
import { hashOf } from './bytes';
import { special, type Definition } from './define';

/** Gives that many random bits, 31 at most. */
type Bits = (count: number) => number;

/** java.util.Random, so that a seed gives the numbers that it gives on Flink. */
function javaRandom(seed: bigint): Bits {
  let state = BigInt.asUintN(48, seed ^ 0x5deece66dn);
  return (count) => {
    state = BigInt.asUintN(48, state * 0x5deece66dn + 11n);
    return Number(state >> BigInt(48 - count));
  };
}

const nextDouble = (bits: Bits): number => (bits(26) * 2 ** 27 + bits(27)) / 2 ** 53;

function nextInteger(bits: Bits, bound: number): number {
  if (bound <= 0) throw new JobFailure('The bound of RAND_INTEGER must be above 0.');
  if ((bound & -bound) === bound) return Math.floor((bits(31) / 2 ** 31) * bound);
  for (;;) {
    const drawn = bits(31);
    if (drawn - (drawn % bound) + bound <= 2 ** 31) return drawn % bound;
  }
}

/** The same for a record in every run, so that a replay and a rerun agree. */
const digitsFor = (seed: string, record: number): string => hashOf('sha256', `${seed} ${record}`);

function drawn(
  call: Call,
  type: FieldType,
  seed: Expression | undefined,
  bound: Expression | undefined,
): Expression {
  const operands = [seed, bound].filter((operand) => operand !== undefined);
  return callOf(
    call.name,
    type,
    operands,
    (readers, context) => {
      const [readSeed, readBound] = [seed && readers[0], bound && readers.at(-1)];
      let sequence: Bits | undefined;
      return (record): Value => {
        const start = readSeed ? readSeed(record) : `0x${digitsFor(context.seed, record).slice(0, 12)}`;
        const most = readBound?.(record);
        if (start === null || most === null) return null;
        // A seed that is written out starts one sequence. Any other is used once.
        if (!sequence || seed?.kind !== 'literal') sequence = javaRandom(BigInt(start as number));
        return most === undefined ? nextDouble(sequence) : nextInteger(sequence, most as number);
      };
    },
    true,
  );
}

export const RANDOM: readonly Definition[] = [
  special('RAND(seed?)', "A number from 0 to below 1. With a seed they are Flink's own numbers.", (call) =>
    drawn(call, DOUBLE, operandsOf(call, 'int?')[0], undefined),
  ),
  special('RAND_INTEGER(seed?, bound)', 'A whole number from 0 to below the bound.', (call) => {
    const operands = operandsOf(call, 'int int?');
    return drawn(call, INT, operands.at(-2), operands.at(-1));
  }),
  special('UUID()', 'A version 4 UUID.', (call) =>
    callOf(
      'UUID',
      { kind: 'STRING', length: 36, fixed: true },
      operandsOf(call, ''),
      (_, { seed }) =>
        (record) =>
          digitsFor(seed, record).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5'),
      true,
    ),
  ),
];
