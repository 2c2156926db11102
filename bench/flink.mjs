import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cli, root } from '../scripts/built.mjs';

const inFolder =
  (cwd) =>
  (program, ...args) =>
    execFileSync(program, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

/** Builds the Maven project in a folder. Gives a function that times one of its classes, in seconds. */
function built(folder, ...main) {
  const run = inFolder(folder);
  run('mvn', '-B', '-q', 'compile', 'dependency:build-classpath', '-Dmdep.outputFile=target/classpath.txt');
  const jars = readFileSync(join(folder, 'target', 'classpath.txt'), 'utf8');
  const classpath = ['target/classes', jars].join(delimiter);
  return () => {
    const started = performance.now();
    run('java', '-Dorg.slf4j.simpleLogger.defaultLogLevel=error', '-cp', classpath, ...main);
    return (performance.now() - started) / 1000;
  };
}

/** Exports and builds a pipeline. Gives a function that times its job on a local cluster, from files to files. */
export function buildForFlink(pipeline, folder) {
  inFolder(folder)(process.execPath, cli, 'export', pipeline, '--to', 'flink', '--out', '.');
  return built(folder, 'job.Main');
}

const FILE_CONNECTOR = `<dependency>
  <groupId>org.apache.flink</groupId><artifactId>flink-connector-files</artifactId><version>\${flink.version}</version>
</dependency>`;

/** The same for a script, with the libraries that `tidemark verify` has, and Flink's own connector for files. */
export function scriptOnFlink(script, folder) {
  const pom = readFileSync(join(root, 'jvm', 'flink-script', 'pom.xml'), 'utf8');
  writeFileSync(
    join(folder, 'pom.xml'),
    pom
      .replace('<dependencies>', (tag) => tag + FILE_CONNECTOR)
      .replace('job/replay/ScriptMain', 'RunScript'),
  );
  const sources = join(folder, 'src', 'main', 'java');
  mkdirSync(sources, { recursive: true });
  copyFileSync(join(root, 'bench', 'RunScript.java'), join(sources, 'RunScript.java'));
  return built(folder, 'RunScript', script);
}
