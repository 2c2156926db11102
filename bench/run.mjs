// "npm run bench [-- --rows N --rounds N]": times "tidemark run" beside the bare loop, and checks that they agree.

import { deepStrictEqual } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cli, root } from '../scripts/built.mjs';
import { measure, summarise, totalsOf } from './measure.mjs';
import { writeWorkload } from './workload.mjs';

const { values } = parseArgs({
  options: { rows: { type: 'string', default: '1000000' }, rounds: { type: 'string', default: '3' } },
});
const [rows, rounds] = [Number(values.rows), Number(values.rounds)];
if (![rows, rounds].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--rows and --rounds take whole numbers above 0.');
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'tidemark-bench-'));
try {
  const paths = writeWorkload(folder, rows);
  const [bare, full] = [[], []];
  // By turns, so that a busy moment of the machine costs both.
  for (let round = 0; round < rounds; round++) {
    bare.push(measure(join(root, 'bench', 'bare-loop.mjs'), paths.events));
    full.push(measure(cli, 'run', paths.pipeline, '--json'));
    deepStrictEqual(totalsOf(full[round].printed), bare[round].printed);
  }
  report(bare[0].printed, { 'bare loop': summarise(bare), 'tidemark run': summarise(full) });
} finally {
  rmSync(folder, { recursive: true });
}

function report(totals, programs) {
  const number = (value) => value.toLocaleString('en-US');
  const line = (name, ...cells) =>
    console.log(name.padEnd(14) + cells.map((cell) => cell.padStart(13)).join(''));
  console.log(`${number(rows)} rows, whole process, median of ${rounds}`);
  console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0]?.model}\n`);
  line('', 'time', 'ratio', 'peak memory');
  for (const [name, { seconds, megabytes }] of Object.entries(programs)) {
    const ratio = seconds / programs['bare loop'].seconds;
    line(name, `${seconds.toFixed(2)} s`, `${ratio.toFixed(2)}×`, `${Math.round(megabytes)} MB`);
  }
  console.log(
    `\nThey agree: ${number(totals.panes)} panes, their counts and sums, and ${number(totals.late)} late rows.`,
  );
}
