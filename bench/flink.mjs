import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cli } from '../scripts/built.mjs';

/** Exports and builds a pipeline. Gives a function that times its job on a local cluster, from files to files. */
export function buildForFlink(pipeline, folder) {
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  run(process.execPath, cli, 'export', pipeline, '--to', 'flink', '--out', '.');
  run('mvn', '-B', '-q', 'compile', 'dependency:build-classpath', '-Dmdep.outputFile=classpath');
  const classpath = ['target/classes', readFileSync(join(folder, 'classpath'), 'utf8')].join(delimiter);
  return () => {
    const started = performance.now();
    run('java', '-Dorg.slf4j.simpleLogger.defaultLogLevel=error', '-cp', classpath, 'job.Main');
    return (performance.now() - started) / 1000;
  };
}
