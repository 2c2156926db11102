import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { engines } from '../../package.json';
import { root } from '../../scripts/built.mjs';

// The stand-ins for the package manager are shell scripts.
test.skipIf(process.platform === 'win32')(
  "Chromium comes from the system when Playwright's download fails",
  async () => {
    let downloads = 0;
    const server = createServer((_, response) => {
      downloads++;
      response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const files = scratch();
    chmodSync(files.write('sudo', '#!/bin/sh\n"$@"\n'), 0o755);
    chmodSync(
      files.write(
        'apt-get',
        '#!/bin/sh\necho "$@" >> "$PATH/asked"\n[ $1 = update ] || : > "$PATH/chromium"\n',
      ),
      0o755,
    );
    const env = {
      PATH: files.folder,
      PLAYWRIGHT_BROWSERS_PATH: files.path('browsers'),
      PLAYWRIGHT_DOWNLOAD_HOST: `http://127.0.0.1:${server.address().port}`,
    };
    const script = 'import("./scripts/setup.mjs").then((setup) => setup.ensureChromium())';
    for (let time = 0; time < 2; time++)
      await promisify(execFile)(process.execPath, ['-e', script], { cwd: root, env });
    expect(downloads).toBeGreaterThan(0);
    expect(files.read('asked')).toBe('update\ninstall --yes --no-install-recommends chromium\n');
  },
);

test('Tidemark asks for the Node versions that Vite does', () => {
  const vite = JSON.parse(readFileSync(`${root}node_modules/vite/package.json`, 'utf8'));
  expect(engines.node).toBe(vite.engines.node);
});

test.each([
  ['18.20.8', false],
  ['20.18.3', false],
  ['20.19.0', true],
  ['21.7.3', false],
  ['22.11.0', false],
  ['22.12.0', true],
  ['24.0.0', true],
])('set-up on Node %s goes on: %s', (version, accepted) => {
  const script = `
    Object.defineProperty(process.versions, 'node', { value: '${version}' });
    import('./scripts/setup.mjs').then((setup) => setup.ensurePackages());`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', script], {
    cwd: root,
    env: { PATH: '' },
    encoding: 'utf8',
  });
  const refusal = `Tidemark needs Node 20.19 or a later 20, or 22.12 or later. This is ${version}.\n`;
  expect([status, stderr]).toEqual(accepted ? [0, ''] : [1, refusal]);
});
