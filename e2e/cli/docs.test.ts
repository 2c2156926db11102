import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { root } from '../../scripts/built.mjs';
import { tidemark } from './tidemark';

const PAGES = [
  'README.md',
  ...readdirSync(`${root}docs`)
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

const textOf = (page) => readFileSync(join(root, page), 'utf8');
const unwrapped = (text) => text.replace(/\s+/g, ' ').trim();

/** As GitHub names them. */
const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('each link in %s leads somewhere', (page) => {
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]);
});

test("the README's command prints what it shows", () => {
  const [, command, shown] = /^tidemark (check .*)\n```\n\n```\w*\n([^`]+)```/m.exec(textOf('README.md'));
  const args = command.split(' ').map((word) => word.replace('examples/', `${root}examples/`));
  expect(unwrapped(tidemark(scratch(), ...args).stdout)).toContain(unwrapped(shown));
});
