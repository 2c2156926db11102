// "npm run bench [-- --rows N --rounds N --quick --shapes --large --flink]": see docs/performance.md.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { cli, root } from '../scripts/built.mjs';
import { answers } from './answers.mjs';
import { firstPicture } from './first-picture.mjs';
import { buildForFlink } from './flink.mjs';
import { measure, median } from './measure.mjs';
import { onScreen } from './screen.mjs';
import { SHAPES } from './shapes.mjs';
import { besideFlink, drawnAndSql, keystroke } from './sql.mjs';
import { tableJobs } from './tables.mjs';
import { writeDump, writeWorkload } from './workload.mjs';

const flag = { type: 'boolean' };
const { values } = parseArgs({
  options: {
    rows: { type: 'string', default: '1000000' },
    rounds: { type: 'string', default: '5' },
    quick: flag,
    shapes: flag,
    large: flag,
    flink: flag,
  },
});
const [rows, rounds] = [Number(values.rows), Number(values.rounds)];
if (![rows, rounds].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--rows and --rounds take whole numbers above 0.');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'tidemark-bench-'));
const number = (value) => value.toLocaleString('en-US');
const ratio = (a, b) => `${(a / b).toFixed(2)}×`;
const line = (name, ...cells) =>
  console.log(name.padEnd(26) + cells.map((cell) => cell.padStart(17)).join(''));
const run = (pipeline) => measure(cli, 'run', pipeline, '--json');
const session = ({ pipeline }) => measure(join(root, 'bench', 'session.mjs'), pipeline);

function workload(size) {
  const folder = join(scratch, String(size));
  mkdirSync(folder, { recursive: true });
  return writeWorkload(folder, size);
}

function waits(paths, dump) {
  const all = answers(paths, dump, rounds);
  const { panes, late } = all.totals;
  console.log(
    `${number(rows)} rows, median of ${rounds}. Node ${process.versions.node} on ${availableParallelism()} × ${cpus()[0]?.model}`,
  );
  console.log(
    `Tidemark and the bare loop agree: ${number(panes)} panes, their counts and sums, and ${number(late)} late rows.\n`,
  );
  line('', 'time', 'ratio', 'against', 'goal', 'peak memory');
  for (const [title, name, yardstick, goal] of [
    ['bare loop', 'bare'],
    ['run', 'run', 'bare', 1.5],
    ['parsing a dump', 'parse'],
    ['run on that dump', 'dump', 'parse', 1.2],
    ['check, with its fixes', 'check', 'run', 2],
    ['a sweep of 8 values', 'sweep', 'run', 3],
    ['10 crashes', 'crash', 'run', 4],
    ['the same, no checkpoints', 'crashFromNothing', 'run'],
  ]) {
    const [{ seconds, megabytes }, against] = [all[name], all[yardstick]?.seconds];
    const verdict = goal ? `${goal}×, ${seconds <= goal * against ? 'met' : 'MISSED'}` : '';
    const beside = against ? [ratio(seconds, against), yardstick, verdict] : ['', '', ''];
    line(title, `${seconds.toFixed(2)} s`, ...beside, `${Math.round(megabytes)} MB`);
  }
  return all;
}

async function pictures(dump) {
  line('\nthe first picture', 'rows', 'time', 'the whole run', 'share', 'at most 10%');
  for (const [name, { rows: shown, first, whole }] of Object.entries(
    await firstPicture(dump.pipeline, rounds),
  )) {
    const times = [first, whole].map((seconds) => `${seconds.toFixed(2)} s`);
    const share = first / whole;
    line(
      `of a dump that is ${name}`,
      number(shown),
      ...times,
      `${(100 * share).toFixed(1)}%`,
      share <= 0.1 ? 'met' : 'MISSED',
    );
  }
}

function onFlink({ pipeline }) {
  const folder = () => mkdtempSync(join(scratch, 'flink-'));
  const timeExport = buildForFlink(pipeline, folder());
  const turns = Array.from({ length: rounds }, () => [run(pipeline).seconds, timeExport()]);
  line('\nbeside local Flink', 'Tidemark', 'Flink', 'ratio');
  for (const [name, [own, flink]] of Object.entries({
    'the exported job': [0, 1].map((side) => median(turns.map((turn) => turn[side]))),
    'a SQL script': besideFlink(folder(), rows, rounds),
  }))
    line(name, `${own.toFixed(2)} s`, `${flink.toFixed(2)} s`, ratio(flink, own));
}

function shapes(paths) {
  const quarter = Math.ceil(rows / 4);
  const folders = [workload(quarter), paths].map(({ pipeline }) => dirname(pipeline));
  line('\nother graphs', `${number(quarter)} rows`, `${number(rows)} rows`, 'ratio', 'peak memory');
  for (const [name, pipeline] of Object.entries(SHAPES)) {
    const [small, large] = folders.map((folder) => {
      writeFileSync(join(folder, 'shape.json'), JSON.stringify(pipeline));
      return run(join(folder, 'shape.json'));
    });
    line(
      name,
      `${small.seconds.toFixed(2)} s`,
      `${large.seconds.toFixed(2)} s`,
      ratio(large.seconds, small.seconds),
      `${Math.round(large.megabytes)} MB`,
    );
  }
}

function tables(paths) {
  line('\ntables', 'time', 'to the bare loop', 'to a tenth', 'peak memory');
  for (const { name, bare, few, many } of tableJobs(workload(Math.ceil(rows / 10)), paths, rounds))
    line(
      name,
      `${many.seconds.toFixed(2)} s`,
      ratio(many.seconds, bare.seconds),
      ratio(many.seconds, few.seconds),
      `${Math.round(many.megabytes)} MB`,
    );
}

async function inSql(paths) {
  const [drawn, sql, bare] = drawnAndSql(paths, rounds);
  line('\nin SQL', 'time', 'to the drawn job');
  line('the same job', `${sql.toFixed(2)} s`, ratio(sql, drawn));
  line('its script, with --table', `${bare.toFixed(2)} s`, ratio(bare, drawn));
  const { lines, nodes, milliseconds } = await keystroke();
  console.log(
    `A script of ${lines} lines and ${nodes} nodes is planned and checked in ${milliseconds.toFixed(1)} ms.`,
  );
}

async function others(paths, { bare, run: full }) {
  const report = (name, { seconds, megabytes }) =>
    line(name, `${seconds.toFixed(2)} s`, ratio(seconds, bare.seconds), `${Math.round(megabytes)} MB`);
  const few = workload(10_000);
  const [large, small] = [session(paths), session(few)];
  line('\nin the app, and larger', 'time', 'to the bare loop', 'peak memory');
  report('an edit, to its picture', { seconds: large.printed.edit / 1000, megabytes: large.megabytes });
  if (values.large) {
    const tenfold = run(workload(10 * rows).pipeline);
    report(`${number(10 * rows)} rows`, tenfold);
    console.log(
      `Ten times the rows take ${ratio(tenfold.seconds, full.seconds)} the time and ${ratio(tenfold.megabytes, full.megabytes)} the memory.`,
    );
  }

  await inSql(paths);
  tables(paths);

  line('\nan answer of the worker', '10,000 rows', `${number(rows)} rows`, 'ratio');
  for (const name of ['step', 'seek', 'pan', 'why']) {
    line(
      name,
      ...[small, large].map(({ printed }) => `${printed[name].toFixed(2)} ms`),
      ratio(large.printed[name], small.printed[name]),
    );
  }
  line('\non screen, with drawing', '10,000 rows', `${number(rows)} rows`, 'ratio', 'at most 2×');
  for (const [name, times] of Object.entries(await onScreen([few.pipeline, paths.pipeline])))
    line(
      name,
      ...times.map((time) => `${time.toFixed(1)} ms`),
      ratio(times[1], times[0]),
      times[1] <= 2 * times[0] ? 'met' : 'MISSED',
    );
}

try {
  const paths = workload(rows);
  const dump = writeDump(dirname(paths.pipeline), rows);
  const all = waits(paths, dump);
  await pictures(dump);
  if (!values.quick) await others(paths, all);
  if (values.flink) onFlink(paths);
  if (values.shapes) shapes(paths);
} finally {
  rmSync(scratch, { recursive: true });
}
