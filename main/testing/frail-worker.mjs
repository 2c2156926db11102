// A worker that meets the end which the pipeline's name asks for.

import { deserialize, getHeapStatistics, serialize } from 'node:v8';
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
  // In a thread, one allocation far past the limit aborts the whole process.
  gulp: () => 'x'.repeat(4e8).split(''),
  abort: () => process.abort(),
  killed: () => process.kill(process.pid, 'SIGKILL'),
  rejection: () => new Promise(() => void Promise.reject(new TypeError('Unheard'))),
  hang() {
    void host.progress.asEvent(0, { doing: 'Hanging', done: 0 });
    for (;;);
  },
};

const host = createBirpc(
  {
    run: (_ticket, { name }) => ENDS[name]?.() ?? { status: 'done' },
    query: (_ticket, name) => (name === 'heap' ? getHeapStatistics().heap_size_limit : 'an answer'),
    cancel() {},
    ping() {},
  },
  {
    serialize,
    deserialize,
    post: (message) => process.send(message),
    on: (listener) => process.on('message', listener),
  },
);
