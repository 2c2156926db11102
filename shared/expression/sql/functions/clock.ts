import { SECOND } from '../../../base/duration';
import { MAX_INSTANT } from '../../../base/zone';
import { INSTANT, type FieldType } from '../../../schema/field-type';
import { callOf, type Expression } from '../../tree';
import { casterOf } from '../casts';
import { operandsOf } from '../operands';
import { BIGINT, DATE, TIME, TIMESTAMP } from '../types';
import { special, type Definition } from './define';

function clockAs(usage: string, help: string, type: FieldType): Definition {
  return special(usage, help, (call) =>
    callOf(
      call.name,
      type,
      operandsOf(call, ''),
      (_, { clock, zone }) => {
        const cast = casterOf(INSTANT, type, zone.name);
        return () => cast(Math.floor(clock.now));
      },
      true,
    ),
  );
}

export const epochSecondsNow = (): Expression =>
  callOf(
    'UNIX_TIMESTAMP',
    BIGINT,
    [],
    (_, { clock }) =>
      () =>
        Math.floor(clock.now / SECOND),
    true,
  );

const NOW = 'The simulated clock, when the node takes the record.';

export const CLOCK: readonly Definition[] = [
  clockAs('PROCTIME()', `${NOW} As a table's column, it is that table's processing time.`, INSTANT),
  clockAs('NOW()', NOW, INSTANT),
  clockAs('CURRENT_TIMESTAMP', NOW, INSTANT),
  clockAs('CURRENT_ROW_TIMESTAMP()', NOW, INSTANT),
  clockAs('LOCALTIMESTAMP', "The clock in the session's zone, as a TIMESTAMP.", TIMESTAMP),
  clockAs('CURRENT_DATE', "The clock's date in the session's zone.", DATE),
  clockAs('CURRENT_TIME', "The clock's time of day in the session's zone.", TIME),
  clockAs('LOCALTIME', "The clock's time of day in the session's zone.", TIME),
  special(
    'CURRENT_WATERMARK(rowtime)',
    "The node's watermark, in the type of its operand. NULL before the first.",
    (call) => {
      const [time] = operandsOf(call, 'timestamp') as [Expression];
      return callOf(
        call.name,
        time.type,
        [time],
        (_, { clock }) =>
          () =>
            clock.watermark < -MAX_INSTANT ? null : Math.min(clock.watermark, MAX_INSTANT),
        true,
      );
    },
  ),
];
