// Drives the app's worker as the screen does, and prints how long each answer took, in milliseconds.
// Usage: node bench/session.mjs PIPELINE

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { createBirpc } from 'birpc';
import { cli } from '../scripts/built.mjs';
import { median, probe } from './measure.mjs';

const path = process.argv[2];
const pipeline = JSON.parse(readFileSync(path, 'utf8'));
// The worker inherits the memory probe, and tells its peak on the same descriptor.
const worker = fork(join(dirname(cli), 'worker.js'), {
  serialization: 'advanced',
  stdio: ['ignore', 'ignore', 'inherit', ...(process.execArgv.includes(probe) ? [3] : []), 'ipc'],
});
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

let ticket = 0;
const ask = (name, params) => host.query(ticket, name, params);
const node = 'minute';

async function timed(times, act) {
  const taken = [];
  for (let turn = 0; turn < times; turn++) {
    const started = performance.now();
    await act(turn);
    taken.push(performance.now() - started);
  }
  return median(taken);
}

const draw = (viewport) =>
  ask('picture', { node, lens: { ...viewport, width: 1000, height: 500 }, lanes: [0, 1, 2, 3] });
const moveTo = (frame) => Promise.all([ask('moment', frame), ask('lanes', { node, frame })]);

async function edit(turn) {
  const nodes = pipeline.nodes.map((each) =>
    each.type === 'watermark' ? { ...each, delay: 5000 + turn } : each,
  );
  await host.run(++ticket, { ...pipeline, nodes }, path);
  await ask('overview');
  await moveTo((await ask('cursorFor')).frame);
  await draw((await ask('extent', node)).usual);
}

await edit(0);
const times = { edit: await timed(5, edit) };
const { lastFrame } = await ask('overview');
const { usual } = await ask('extent', node);
const anywhere = (turn) => Math.floor(((turn * 0.618034) % 1) * lastFrame);
const shifted = ([from, to], turn) => [from, to].map((time) => time + ((to - from) * turn) / 2000);

times.step = await timed(400, (turn) => moveTo((lastFrame >> 1) + turn));
times.seek = await timed(400, (turn) => moveTo(anywhere(turn)));
times.pan = await timed(100, (turn) =>
  draw({ event: shifted(usual.event, turn), processing: shifted(usual.processing, turn) }),
);
times.why = await timed(400, (turn) => ask('explain', { frame: anywhere(turn) }));
console.log(JSON.stringify(times));
worker.disconnect();
await once(worker, 'exit');
