// Asks the app's worker for a dump's pictures as the screen does, and times them.
// Usage: node bench/first-picture.mjs PIPELINE

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { createBirpc } from 'birpc';
import { cli } from '../scripts/built.mjs';
import { median } from './measure.mjs';

/** Gives `act` a worker that has loaded, as the app's does while its page loads, and has run nothing yet. */
async function withWorker(act) {
  const worker = fork(join(dirname(cli), 'worker.js'), { serialization: 'advanced', execArgv: [] });
  const host = createBirpc(
    { progress() {} },
    {
      serialize,
      deserialize,
      post: (message) => worker.send(message),
      on: (listener) => worker.on('message', listener),
      timeout: -1,
    },
  );
  try {
    await host.ping();
    const started = performance.now();
    return await act(host, () => (performance.now() - started) / 1000);
  } finally {
    worker.kill();
    await once(worker, 'exit');
  }
}

async function draw(host, ticket, { node, viewport, frame }) {
  const { lanes } = await host.query(ticket, 'lanes', { node, frame, most: 4 });
  const lens = { ...viewport, width: 1000, height: 500 };
  const { summary } = await host.query(ticket, 'picture', {
    node,
    lens,
    lanes: lanes.map(({ index }) => index),
  });
  if (summary.receptions === 0) throw new Error('The picture has no rows.');
}

async function drawFirst(host, pipeline, path) {
  const first = await host.firstPicture(1, pipeline, { path });
  if (!first) throw new Error('These files give no first picture.');
  await draw(host, 1, { node: first.node, viewport: first.delays, frame: first.cursor.frame });
  return first.rows;
}

async function drawWhole(host, pipeline, path) {
  const outcome = await host.run(2, pipeline, path);
  if (outcome.status !== 'done') throw new Error(`The run was ${outcome.status}.`);
  const [{ focus: node, view }, { frame }] = await Promise.all([
    host.query(2, 'overview'),
    host.query(2, 'cursorFor'),
  ]);
  const [extent] = await Promise.all([host.query(2, 'extent', node), host.query(2, 'moment', frame)]);
  await draw(host, 2, { node, viewport: view === 'delay' ? extent.delays : extent.usual, frame });
}

const opening = (pipeline, path) => async (host, now) => {
  const rows = await drawFirst(host, pipeline, path);
  const first = now();
  await drawWhole(host, pipeline, path);
  return { rows, first, whole: now() };
};

/** The import dialog shows the first rows and their disorder, and "Build a pipeline" is pressed at once. */
const dropping = (file) => async (host, now) => {
  const request = { source: { file } };
  const { rows, profile } = await host.firstPreview(3, request, {});
  if (!profile) throw new Error('The first rows have no profile.');
  const first = now();
  const { pipeline } = (await host.job(4, 'import', request)).value;
  await drawFirst(host, pipeline);
  await drawWhole(host, pipeline);
  return { rows, first, whole: now() };
};

/**
 * For a pipeline file that reads a large dump: the seconds until the `first` picture, of so many `rows`, and until that
 * of the `whole` run, when the pipeline is `opened` and when its dump is `dropped`. Each is a median.
 */
export async function firstPicture(path, rounds = 3) {
  const pipeline = JSON.parse(readFileSync(path, 'utf8'));
  const dump = resolve(dirname(path), pipeline.nodes.find(({ file }) => file).file);
  const times = {};
  for (const [name, act] of Object.entries({ opened: opening(pipeline, path), dropped: dropping(dump) })) {
    const all = [];
    while (all.length < rounds) all.push(await withWorker(act));
    const [first, whole] = ['first', 'whole'].map((part) => median(all.map((each) => each[part])));
    times[name] = { rows: all[0].rows, first, whole };
  }
  return times;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log(JSON.stringify(await firstPicture(resolve(process.argv[2]), 1)));
