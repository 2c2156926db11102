import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';

test('a copy of the build reads Parquet on its own, and CSV without the libraries for that', () => {
  const files = scratch();
  const copy = join(files.folder, 'main');
  cpSync(dirname(cli), copy, { recursive: true });
  const guess = (file) => spawnSync(process.execPath, [join(copy, 'cli.js'), 'new', file, '--static']).status;
  const parquet = join(import.meta.dirname, '../../cases/imports/typed/orders-polars.parquet');
  expect(guess(parquet)).toBe(0);

  rmSync(join(copy, 'input-libraries.cjs'));
  expect(guess(files.write('rows.csv', 'shop,n\na,1\n'))).toBe(0);
  expect(guess(parquet)).not.toBe(0);
});
