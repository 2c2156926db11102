import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LinuxPackager, Packager } from 'app-builder-lib';
import AppImageTarget from 'app-builder-lib/out/targets/appimage/AppImageTarget.js';
import { LinuxTargetHelper } from 'app-builder-lib/out/targets/LinuxTargetHelper.js';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';
import { devDependencies } from '../../package.json';
import { root } from '../../scripts/built.mjs';

const config = await getConfig(root, 'electron-builder.yml', null);
const validate = (candidate) => validateConfiguration(candidate, { isEnabled: false });

test("the configuration passes electron-builder's own validation", async () => {
  await validate(config);
  await expect(validate({ ...config, mac: { tagret: 'dmg' } })).rejects.toThrow('configuration.mac');
  for (const system of ['mac', 'win', 'linux']) expect(config[system].target).toBeDefined();
});

test('the files that it names exist, and the icon is large enough for macOS', () => {
  expect(existsSync(join(root, config.nsis.include))).toBe(true);
  const png = readFileSync(join(root, config.icon));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1024, 1024]);
});

test("the AppImage's entry keeps the sandbox, and takes the type that it ships for *.tidemark.json", async () => {
  const packager = new Packager({ projectDir: root });
  await packager.validateConfig();
  const linux = new LinuxPackager(packager);
  const entry = await new AppImageTarget('', linux, new LinuxTargetHelper(linux), '').desktopEntry.value;
  expect(entry).toContain('\nExec=AppRun %U\n');

  const [, type] = /^MimeType=(.*);$/m.exec(entry);
  const { from } = config.linux.extraFiles.find(({ to }) => to.startsWith('usr/share/mime/packages/'));
  const shipped = readFileSync(join(root, from), 'utf8');
  expect(shipped).toContain(`<mime-type type="${type}">`);
  expect(shipped).toContain('<glob pattern="*.tidemark.json"/>');
});

test('the macOS app is signed ad hoc, in a way that can launch', () => {
  expect(config.mac).toMatchObject({ identity: '-', hardenedRuntime: false });
});

test('the runAsNode fuse is on, without which the worker cannot be forked', () => {
  expect(config.electronFuses?.runAsNode).not.toBe(false);
  const major = Number(/\d+/.exec(devDependencies.electron)[0]);
  expect(major, 'From Electron 46 it is off by default, under "npm start" too.').toBeLessThan(46);
});
