// Gets a fresh clone ready. It may import nothing that has to be installed.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cli, dist, root } from './built.mjs';
import { onPath, systemChromium } from './chromium.mjs';

export function succeeds(command, args, env = process.env) {
  return (
    spawnSync(command, args, { cwd: root, env, stdio: ['inherit', process.stderr, 'inherit'] }).status === 0
  );
}

/** Runs npm, and ends this process if that fails. */
export function npm(args, env = process.env) {
  // The npm that started us: Windows cannot start npm.cmd without a shell.
  const script = process.env.npm_execpath;
  const [command, ...first] = script?.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm'];
  if (!succeeds(command, [...first, ...args], env)) fail(`"npm ${args.join(' ')}" failed.`);
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function readJson(...path) {
  const file = join(root, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** Reads a range such as "^20.19.0 || >=22.12.0", as no library is installed yet. */
function ensureNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  const ranges = [...readJson('package.json').engines.node.matchAll(/(\^|>=)(\d+)\.(\d+)/g)];
  const fits = ([, kind, from, fromMinor]) =>
    major === Number(from) ? minor >= Number(fromMinor) : kind === '>=' && major > Number(from);
  if (ranges.some(fits)) return;
  const words = ([, kind, from, fromMinor]) =>
    `${from}.${fromMinor} or ${kind === '^' ? `a later ${from}` : 'later'}`;
  fail(`Tidemark needs Node ${ranges.map(words).join(', or ')}. This is ${process.versions.node}.`);
}

export function ensurePackages() {
  ensureNode();
  const { packages } = readJson('package-lock.json');
  const isInstalled = (name) =>
    readJson('node_modules', name, 'package.json')?.version === packages[`node_modules/${name}`].version;
  if (Object.keys(packages[''].devDependencies).every(isInstalled)) return;
  console.error('Installing packages…');
  // Under "npm install --global" from git, npm's own settings would send these elsewhere.
  const here = ['--global=false', '--location=project', `--prefix=${root}`];
  // npm advises --allow-scripts for a global install, and refuses it for this one, which runs no scripts.
  const { npm_config_allow_scripts: _, ...env } = process.env;
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  npm(['ci', ...here, '--include=dev', '--include=peer', '--ignore-scripts', ...quietly], env);
}

const SOURCES = [
  'shared',
  'main',
  'renderer',
  'examples',
  'lessons',
  'jvm/flink',
  'package.json',
  'package-lock.json',
  'vite.config.ts',
];

function lastChange(path) {
  const info = statSync(path, { throwIfNoEntry: false });
  const inner = info?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(info?.mtimeMs ?? 0, ...inner);
}

export function ensureBuilt() {
  const built = Math.min(lastChange(cli), lastChange(join(dist, 'renderer', 'index.html')));
  if (SOURCES.every((source) => lastChange(join(root, source)) < built)) return;
  console.error('Building…');
  npm(['run', '--silent', 'build']);
}

/** For each package manager, the commands that install Chromium. */
const INSTALLERS = {
  'apt-get': [['update'], ['install', '--yes', '--no-install-recommends', 'chromium']],
  dnf: [['install', '--assumeyes', 'chromium']],
  pacman: [['--sync', '--noconfirm', 'chromium']],
  apk: [['add', 'chromium']],
};

export async function ensureChromium() {
  const { chromium } = await import('@playwright/test');
  if (systemChromium() || existsSync(chromium.executablePath())) return;
  console.error('Installing Chromium for the browser tests…');
  const playwright = join(root, 'node_modules', '@playwright', 'test', 'cli.js');
  if (succeeds(process.execPath, [playwright, 'install', 'chromium'])) return;

  const manager = Object.keys(INSTALLERS).find((name) => onPath(name));
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const args of INSTALLERS[manager] ?? []) {
    const [command, ...rest] = [...(process.getuid() === 0 ? [] : ['sudo']), manager, ...args];
    console.error(`Playwright's download failed, so: ${[command, ...rest].join(' ')}`);
    succeeds(command, rest, env);
  }
  if (!systemChromium()) fail('Chromium could not be installed. Put one on PATH, and run "npm test" again.');
}
