// The Java that runs scripts. Maven builds it once, and after that it starts without Maven.

import { createHash } from 'node:crypto';
import { access, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import { onDisk } from '../host/disk';
import { writeFolder } from '../host/writing';
import { homeFolder } from '../host/places';
import { causeIn, following, maven, requireJava, type Watching } from './maven';

const SOURCES = import.meta.glob<string>(
  ['../../jvm/flink-script/pom.xml', '../../jvm/{flink,flink-script}/src/*/java/**/*.java'],
  { eager: true, query: '?raw', import: 'default' },
);

const FILES = Object.fromEntries(
  Object.entries(SOURCES).map(([path, text]) => [
    path.replace(/^.*?jvm\/[\w-]+\//, '').replace(/^src\/test\//, 'src/main/'),
    text,
  ]),
);

export interface Harness {
  java: string;
  classpath: string[];
}

/** Undefined if it was never built, or if Java or a jar has gone since. */
async function builtIn(folder: string): Promise<Harness | undefined> {
  try {
    const { java, jars } = JSON.parse(await readFile(join(folder, 'built.json'), 'utf8')) as {
      java: string;
      jars: string[];
    };
    const classpath = [join(folder, 'target', 'classes'), ...jars];
    await Promise.all([java, ...classpath].map((path) => access(path)));
    return { java, classpath };
  } catch {
    return undefined;
  }
}

/** Builds it beside `folder` and then moves it there, since two runs may do so at once. */
async function build(folder: string, { onProgress, signal }: Watching): Promise<void> {
  const home = await requireJava(signal);
  if (home === undefined) throw new BadInput({ message: '"mvn --version" does not say where its Java is.' });
  const draft = await onDisk('The folder could not be written.', folder, async () => {
    await mkdir(join(folder, '..'), { recursive: true, mode: 0o700 });
    return mkdtemp(`${folder}-`);
  });
  try {
    await writeFolder(draft, FILES);
    onProgress({ doing: 'Building the harness, which is needed once', done: 0 });
    const { ok, lines } = await maven(
      draft,
      ['compile', 'dependency:build-classpath'],
      following(onProgress),
      signal,
    );
    if (!ok) throw new BadInput({ message: `Maven could not get Flink or build on it: ${causeIn(lines)}` });
    const jars = (await readFile(join(draft, 'target', 'classpath.txt'), 'utf8')).trim().split(delimiter);
    const java = join(home, 'bin', process.platform === 'win32' ? 'java.exe' : 'java');
    await writeFile(join(draft, 'built.json'), JSON.stringify({ java, jars }));
    if (await builtIn(folder)) return;
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder).catch(() => {});
  } finally {
    await rm(draft, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function harness(watching: Watching): Promise<Harness> {
  const version = createHash('sha256').update(JSON.stringify(FILES)).digest('hex').slice(0, 12);
  const folder = join(homeFolder(), 'flink', version);
  const found = (await builtIn(folder)) ?? (await build(folder, watching).then(() => builtIn(folder)));
  if (!found)
    throw new BadInput({ file: folder, message: 'The harness was built, but could not be put here.' });
  return found;
}
