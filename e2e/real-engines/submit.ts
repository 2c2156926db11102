import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { harness } from '../../main/flink/harness';
import { root } from '../../scripts/built.mjs';
import { sessionOf } from '../../shared/export/verify/statements';
import { succeed } from './kafka-broker';
import './scripts-on-flink';

/** Starts a script as it is, in a scratch folder, on Flink's own connectors. `ended` fails if the job does. */
export async function submit(files, script) {
  const connectors = `${root}jvm/flink-connectors`;
  succeed(
    connectors,
    'mvn',
    '-B',
    '-q',
    'dependency:build-classpath',
    `-Dmdep.outputFile=${files.path('jars')}`,
  );
  const { java, classpath } = await harness({ onProgress: () => {} });
  const { steps } = sessionOf(script, () => true);
  const statements = steps.map((step) => step.map(({ from, to }) => script.slice(from, to)));
  const jars = [...classpath, files.read('jars')].join(delimiter);
  const options = ['-XX:TieredStopAtLevel=1', `-Djava.io.tmpdir=${files.folder}`, '-cp', jars];
  const job = spawn(
    java,
    [...options, `${connectors}/Submit.java`, files.write('statements.json', statements)],
    {
      cwd: files.folder,
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const closed = Promise.all([once(job, 'close'), text(job.stderr)]);
  onTestFinished(async () => {
    job.kill('SIGKILL');
    await closed;
  });
  const ended = closed.then(([[status], said]) => {
    if (status)
      throw new Error(
        `Flink failed.\n${said
          .split('\n')
          .filter((line) => !line.startsWith('\t'))
          .join('\n')}`,
      );
  });
  return { ended };
}
