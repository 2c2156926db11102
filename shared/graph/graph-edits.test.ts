import { describe, expect, it } from 'vitest';
import { filter } from '../nodes/filter/type';
import { join } from '../nodes/join/type';
import { chain } from '../testing/pipelines';
import { copyFor, edgeInto, fragmentOf, freshNode, withAdded, withInserted, without } from './graph-edits';

const wires = ({ edges }) =>
  edges.map(({ from, output, to, input }) => [from, output, to, input].filter(Boolean).join(' '));
const line = chain([{ type: 'source' }, { type: 'watermark' }, { type: 'window' }, { type: 'sink' }]);

describe('editing the graph', () => {
  it('closes the gap that deleted nodes leave', () => {
    expect(wires(without(line, ['watermark', 'window']))).toEqual(['source sink']);
    expect(wires(without(line, ['window', 'watermark']))).toEqual(['source sink']);
    expect(wires(without(line, ['source']))).toEqual(['watermark window', 'window sink']);
  });

  it('does not hand a late output on, or wire two nodes twice', () => {
    const late = withAdded(line, {
      nodes: [{ id: 'review', type: 'sink' }],
      edges: [
        { from: 'window', output: 'late', to: 'review' },
        { from: 'watermark', to: 'sink' },
      ],
    });
    expect(wires(without(late, ['window']))).toEqual(['source watermark', 'watermark sink']);
  });

  it('inserts a node in the place of the edge, which keeps its ports', () => {
    const edge = { from: 'window', output: 'late', to: 'other', input: 'right' };
    const node = freshNode(line, filter);
    const before = withAdded(line, { nodes: [{ id: 'other', type: 'join' }, node], edges: [edge] });
    expect(wires(withInserted(before, node, [edge])).slice(3)).toEqual([
      'window late filter',
      'filter other right',
    ]);
  });

  it('wires the free side of a join', () => {
    const node = freshNode(line, join);
    const first = edgeInto(line, { from: 'source' }, node);
    expect([
      first.input,
      edgeInto(withAdded(line, { edges: [first] }), { from: 'window' }, node).input,
    ]).toEqual(['left', 'right']);
  });

  it('pastes under fresh ids, with the edges among the copies', () => {
    const once = withAdded(line, copyFor(line, fragmentOf(line, ['watermark', 'window'])));
    expect(wires(copyFor(once, fragmentOf(once, ['watermark', 'window'])))).toEqual(['watermark-3 window-3']);
  });
});
