import { createRequire } from 'node:module';
import type { libraries as eager } from '../../shared/expression/sql/libraries';

type Libraries = ReturnType<typeof eager>;

let loaded: Libraries | undefined;

/** Takes the place of shared/expression/sql/libraries.ts, so that a command does not start by parsing what it may never use. */
export function libraries(): Libraries {
  return (loaded ??= createRequire(import.meta.url)('./sql-libraries.cjs') as Libraries);
}
