import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getConfig, validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';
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
