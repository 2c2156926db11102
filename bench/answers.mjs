// What users wait for: a run, a dump, fixes, a sweep and a crash test, each as a whole process.

import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli, root } from '../scripts/built.mjs';
import { measure, summarise, totalsOf } from './measure.mjs';
import { pipeline as workload } from './workload.mjs';

const DELAYS = ['0', '1s', '2s', '5s', '10s', '30s', '1m', '2m'];

/** By name, the median time and the peak memory. The commands take turns, so that a busy moment of the machine costs each. */
export function answers({ events, pipeline }, dump, rounds) {
  const checkpointed = join(dirname(pipeline), 'checkpointed.tidemark.json');
  writeFileSync(checkpointed, JSON.stringify({ ...workload, run: { checkpointEvery: '10s' } }));
  const tidemark = (...args) => [cli, ...args, '--json'];
  const commands = Object.entries({
    bare: [join(root, 'bench', 'bare-loop.mjs'), events],
    run: tidemark('run', pipeline),
    parse: [join(root, 'bench', 'parse-only.mjs'), dump.file],
    dump: tidemark('run', dump.pipeline),
    check: tidemark('check', pipeline),
    sweep: tidemark('sweep', pipeline, '--set', `watermark.delay=${DELAYS.join()}`),
    crash: tidemark('crash-test', checkpointed, '--crashes', '10'),
    crashFromNothing: tidemark('crash-test', pipeline, '--crashes', '10'),
  });
  const all = Array.from({ length: rounds }, () => {
    const round = Object.fromEntries(commands.map(([name, command]) => [name, measure(...command)]));
    holdToBareLoop(round);
    const { printed: totals } = round.bare;
    return {
      totals,
      ...Object.fromEntries(commands.map(([name]) => [name, { ...round[name], printed: null }])),
    };
  });
  return {
    totals: all[0].totals,
    ...Object.fromEntries(commands.map(([name]) => [name, summarise(all.map((round) => round[name]))])),
  };
}

/** A quick answer counts only if it is the right one. */
function holdToBareLoop({ bare, run, dump, check, sweep, crash, crashFromNothing }) {
  const { late, panes } = bare.printed;
  for (const { printed } of [run, dump]) deepStrictEqual(totalsOf(printed), bare.printed);
  const fixes = check.printed.findings.find(({ code }) => code === 'late-records')?.fixes ?? [];
  ok(late === 0 || fixes.length > 0, 'The late rows have no fix.');
  strictEqual(sweep.printed[DELAYS.indexOf('5s')].late, late);
  for (const { printed } of [crash, crashFromNothing])
    deepStrictEqual([printed.tried, printed.sinks.out.results], [10, panes]);
}
