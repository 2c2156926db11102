// A worker that meets the end which the pipeline's name asks for.

import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';

const ENDS = {
  exit: () => process.exit(1),
  fault: () =>
    new Promise(() => {
      setImmediate(() => {
        throw new Error('Oops');
      });
    }),
  hoard() {
    const hoard = [];
    for (;;) hoard.push(Array.from({ length: 1000 }, () => ({})));
  },
  hang() {
    void host.progress.asEvent(0, { doing: 'Hanging', done: 0 });
    for (;;);
  },
};

const host = createBirpc(
  {
    run: (_ticket, { name }) => ENDS[name]?.() ?? { status: 'done' },
    query: () => 'an answer',
    cancel() {},
    ping() {},
  },
  {
    post: (message) => parentPort.postMessage(message),
    on: (listener) => parentPort.on('message', listener),
  },
);
