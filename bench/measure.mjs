import { spawnSync } from 'node:child_process';

export const probe = new URL('peak-memory.mjs', import.meta.url).href;

/** Runs a Node script as a process of its own, from its start to its end. */
export function measure(script, ...args) {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', probe, script, ...args], {
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  // With 1, a command says that it found something.
  if (status !== 0 && (status !== 1 || output[1].length === 0))
    throw new Error(`${script} ended with status ${status}.`);
  // One line for each of its processes.
  const peaks = output[3].toString().trim().split('\n');
  return {
    seconds,
    megabytes: peaks.reduce((sum, peak) => sum + Number(peak), 0) / 1024,
    printed: JSON.parse(output[1].toString()),
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median time and the highest peak of several measurements. */
export function summarise(measurements) {
  return {
    seconds: median(measurements.map(({ seconds }) => seconds)),
    megabytes: Math.max(...measurements.map(({ megabytes }) => megabytes)),
  };
}

/** What `tidemark run --json` printed for the workload, in the bare loop's terms. */
export function totalsOf({ sinks, late }) {
  const sum = (field) => sinks.out.reduce((total, { record }) => total + record[field], 0);
  return { panes: sinks.out.length, rows: sum('n'), amount: sum('total'), late: late.minute };
}
