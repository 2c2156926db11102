import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipeline, writeDump, writeWorkload } from '../../bench/workload.mjs';
import { scratch } from '../../main/testing/scratch';
import { cli } from '../../scripts/built.mjs';

/**
 * Gives the command so many cores, and says on standard error how many results came from other threads. With more
 * than one, it rests at its first claim until a helper has made one, so that some surely do.
 */
const withCores = (cores) => `
  import os from 'node:os';
  import { syncBuiltinESMExports } from 'node:module';
  import threads from 'node:worker_threads';
  const [{ receiveMessageOnPort }, { add }] = [threads, Atomics];
  let [helped, isRerun] = [0, false];
  os.availableParallelism = () => ${cores};
  const { postMessage } = threads.Worker.prototype;
  threads.Worker.prototype.postMessage = function (message, ...rest) {
    isRerun = message.name === 'reruns';
    return postMessage.call(this, message, ...rest);
  };
  Atomics.add = (cells, index, value) => {
    for (let waits = 0; isRerun && Atomics.load(cells, 0) === 0 && waits < 600; waits++) Atomics.wait(cells, 0, 0, 50);
    return add(cells, index, value);
  };
  threads.receiveMessageOnPort = (port) => {
    const got = receiveMessageOnPort(port);
    if (isRerun && got && 'result' in got.message) helped++;
    return got;
  };
  syncBuiltinESMExports();
  process.on('exit', () => process.stderr.write(String(helped)));`;

const SCRIPT = `CREATE TABLE payments (ts TIMESTAMP_LTZ(3), card STRING, amount INT, WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'kafka', 'topic' = 'payments', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601');
SELECT card, window_end, SUM(amount) AS total FROM TUMBLE(TABLE payments, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY card, window_start, window_end;`;

test.each([
  'check bench.tidemark.json',
  'check job.sql --table payments=dump.jsonl',
  'sweep dump.tidemark.json --set watermark.delay=0,1s,5s,1m',
  'crash-test checkpointed.json --crashes 4',
])('%s prints on three cores what it does on one', (command) => {
  const files = scratch();
  writeWorkload(files.folder, 80_000);
  writeDump(files.folder, 80_000);
  files.write('job.sql', SCRIPT);
  files.write('checkpointed.json', JSON.stringify({ ...pipeline, run: { checkpointEvery: '10s' } }));
  const [one, three] = [1, 3].map((cores) => {
    files.write('cores.mjs', withCores(cores));
    const args = ['--import', './cores.mjs', cli, ...command.split(' '), '--json'];
    const env = { ...process.env, TIDEMARK_HOME: join(files.folder, 'home') };
    return spawnSync(process.execPath, args, { cwd: files.folder, env, encoding: 'utf8' });
  });
  expect([one.stderr, three.stderr]).toEqual(['0', expect.stringMatching(/^[1-9]$/)]);
  expect([three.status, JSON.parse(three.stdout)]).toEqual([one.status, JSON.parse(one.stdout)]);
});
