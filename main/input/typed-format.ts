import { BadInput } from '../../shared/base/problem';
import { isRow, type Value } from '../../shared/base/values';
import { formatNumber } from '../../shared/base/words';
import type { Work } from '../../shared/base/work';
import { badFile, readingProgress, type ByteSource, type Format } from '../../shared/input/formats/format';
import { Records } from '../../shared/input/formats/records';
import {
  addNumberTypes,
  isInstantType,
  numberTypesUnder,
  type NumberTypes,
} from '../../shared/input/number-types';
import { libraries } from './libraries';

export const ROWS_PER_BATCH = 2048;

export class EndsEarly extends Error {}

/** Gives a file's values in batches, each with the share of the file that is done, and at last what its whole numbers stand for. */
export type Decode = (source: ByteSource) => Generator<{ values: Value[]; done: number }, NumberTypes>;

/** A format with a schema, which a library decodes. Whatever the library throws is the file's fault. */
export function typedFormat(name: string, start: RegExp, decode: Decode): Format {
  return {
    fits: (head) => start.test(head.start),

    *read(source, builder, settings): Work<void> {
      // A failure to load them is not the file's.
      libraries();
      builder.begin(source, name, 'row');
      builder.facts.isDecoded = true;
      const records = new Records(builder, settings);
      const batches = decode(source);
      let number = 0;
      const next = (): ReturnType<typeof batches.next> => {
        try {
          return batches.next();
        } catch (error) {
          if (error instanceof BadInput) throw error;
          const fault = error instanceof EndsEarly ? 'cut short' : 'damaged';
          const where = number > 0 ? ` after row ${formatNumber(number)}` : '';
          throw badFile(source, `This ${name} file is ${fault}${where}. Copy or download it again.`);
        }
      };
      let batch = next();
      for (; !batch.done; batch = next()) {
        for (const value of batch.value.values) {
          if (!isRow(value))
            throw badFile(
              source,
              `Row ${formatNumber(number + 1)} of this ${name} file is not a record, so it has no fields to read.`,
            );
          records.add(value, ++number);
        }
        yield readingProgress(source, batch.value.done);
      }
      records.end();
      // What the schema says of an envelope's `timestamp` does not hold for a `timestamp` in its value.
      const prefix = records.holder === undefined ? '' : `${records.holder}.`;
      const types = numberTypesUnder(batch.value, prefix);
      addNumberTypes(builder.numberTypes, types);
      for (const [path, type] of types) if (isInstantType(type)) builder.instants.add(path);
    },
  };
}
