import { expect, it } from 'vitest';
import { rowsAt } from '../../shared/testing/findings';
import { windowed } from '../../shared/testing/pipelines';
import { typesThatFit } from './loose-wire';

const KEYED = ['join', 'enrich', 'dedupe'];
const offered = (pipeline, from) => typesThatFit(pipeline, { from }).map(({ name }) => name);

it('offers the nodes that keep records by key only to a keyed wire, and a sort only to another', () => {
  const pipeline = windowed(rowsAt([1]));
  expect(offered(pipeline, 'key')).toEqual(expect.arrayContaining(KEYED));
  expect(offered(pipeline, 'wm').filter((name) => name !== 'sort')).toEqual(
    offered(pipeline, 'key').filter((name) => !KEYED.includes(name)),
  );
  expect(offered(pipeline, 'wm')).toContain('sort');
});

it('holds nothing back where an unfinished node hides what the wire carries', () => {
  const pipeline = windowed(rowsAt([1]));
  pipeline.edges = pipeline.edges.filter(({ from }) => from !== 'in');
  expect(offered(pipeline, 'wm')).toEqual(expect.arrayContaining(KEYED));
});
