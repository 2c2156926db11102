import { expect, it } from 'vitest';
import { ENGINES } from '../schema/run-settings';
import { NODE_TYPES } from './types';

const transcripts = import.meta.glob('./*/transcript.txt', { query: '?raw', import: 'default', eager: true });

it.each(NODE_TYPES.map(({ name }) => name))('%s has a transcript on every engine', (name) => {
  const folder = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const headings = transcripts[`./${folder}/transcript.txt`]?.matchAll(/^## .+, on (\S+)$/gm) ?? [];
  expect(new Set([...headings].map(([, engine]) => engine))).toEqual(new Set(Object.keys(ENGINES)));
});
