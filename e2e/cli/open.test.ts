import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { dist, root } from '../../scripts/built.mjs';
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

  test.each(['HTTP_PROXY', 'npm_config_proxy'])(
    "Electron's own installer goes through %s, and its failure is shown",
    async (setting) => {
      const asked = [];
      const proxy = createServer().on('connect', ({ url }, socket) => {
        asked.push(url);
        socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void proxy.close());
      // It stands in for the download's host too, which only a direct request would find.
      proxy.on('request', (_, response) => response.writeHead(404).end());
      const address = `127.0.0.1:${proxy.address().port}`;

      const { files, script, env } = installedWith();
      for (const name of ['install.js', 'package.json', 'checksums.json'])
        cpSync(`${root}node_modules/electron/${name}`, files.path(`node_modules/electron/${name}`));
      symlinkSync(`${root}node_modules/@electron`, files.path('node_modules/@electron'));
      const inherited = Object.keys(process.env).filter((name) => /proxy|electron/i.test(name));
      const server = await serving(files, [], {
        script,
        env: {
          ...Object.fromEntries(inherited.map((name) => [name, undefined])),
          ...env,
          [setting]: `http://${address}`,
          ELECTRON_MIRROR: `http://${address}/`,
          electron_config_cache: files.path('cache'),
        },
      });
      expect(asked).toEqual([address]);
      await expect.poll(server.stderr).toMatch(/No connection: .*407[^]*could not be downloaded/);
    },
  );

  test('only serves where there is no display', async () => {
    const { files, script, env } = installedWith('exit 0');
    const server = await serving(files, [], { script, env: { ...env, DISPLAY: '' } });
    await expect.poll(server.stderr).toMatch(/no display/);
  });
});
