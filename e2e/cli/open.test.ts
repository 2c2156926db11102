import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { dist } from '../../scripts/built.mjs';
import { serving } from './tidemark';

/** The build beside an `electron` package whose download yields the shell script `binary`, or fails. */
function installedWith(binary?: string) {
  const files = scratch();
  cpSync(`${dist}/main`, files.path('dist/main'), { recursive: true });
  files.write('node_modules/electron/package.json', {});
  chmodSync(files.write('node_modules/electron/dist/electron', `#!/bin/sh\n${binary}\n`), 0o755);
  const download = "require('fs').writeFileSync(__dirname + '/path.txt', 'electron')";
  files.write('node_modules/electron/install.js', binary ? download : 'process.exit(1)');
  chmodSync(files.write('bin/xdg-open', '#!/bin/sh\necho "$1" > opened\n'), 0o755);
  const env = { DISPLAY: 'stand-in', WAYLAND_DISPLAY: '', PATH: files.path('bin') };
  return { files, env, script: files.path('dist/main/cli.js') };
}

// The stand-ins are shell scripts, and the browser is opened by xdg-open.
describe.runIf(process.platform === 'linux')('tidemark [FILE]', () => {
  test('downloads Electron, and starts it on the file', () => {
    const { files, env, script } = installedWith('echo "$@" "as node: $ELECTRON_RUN_AS_NODE"');
    const path = files.write('job.json', countByCard());
    const options = { cwd: files.folder, env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, stdio: 'pipe' };
    const printed = execFileSync(process.execPath, [script, 'job.json'], options).toString();
    expect(printed).toBe(`${files.path('dist/main/app.js')} ${path} as node: \n`);
  });

  test.each([
    [undefined, /could not be downloaded\. Tidemark opens in a browser/],
    [
      'echo "The SUID sandbox helper is not configured" >&2; exit 133',
      /sandbox\. Tidemark opens in a browser/,
    ],
    ['echo "libnss3.so: not found" >&2; exit 127', /did not start \(libnss3\.so: not found\)/],
  ])('says why it opens a browser instead (%#)', async (binary, reason) => {
    const { files, ...options } = installedWith(binary);
    const server = await serving(files, [], options);
    await expect.poll(() => files.read('opened'), { timeout: 20_000 }).toBe(`${server.url}\n`);
    expect(server.stderr()).toMatch(reason);
  });

  test('only serves where there is no display', async () => {
    const { files, script, env } = installedWith('exit 0');
    const server = await serving(files, [], { script, env: { ...env, DISPLAY: '' } });
    await expect.poll(server.stderr).toMatch(/no display/);
  });
});
