import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BadInput } from '../base/problem';
import { parsePipeline, serialisePipeline } from './file';

const file = (fields) => JSON.stringify({ version: 1, nodes: [], edges: [], ...fields });
const sink = { id: 'out', type: 'sink' };

describe('reading', () => {
  test.each([
    ['', 'The file is empty.'],
    ['{\n  "version": 1\n  "nodes": []\n}', 'line 3, column 3: This is not valid JSON. A comma is missing.'],
    ['{"version": 1,}', /^line 1, column 15: .* comma too many/],
    ['{"version": 1, "nodes": [', /^line 1, column 26: .* ends too early/],
    ["{'version': 1}", /^line 1, column 2: .* double quotes/],
    ['// note\n{}', /^line 1, column 1: .* no comments/],
    ['{"file": "C:\\data"}', /^line 1, column 10: .* backslash/],
    ['['.repeat(200_000), /^line 1, column 101: .* nested more than 100/],
    ['['.repeat(200_000) + ']'.repeat(200_000), /nested more than 100/],
    ['[{"ts": 1}]', /must be a pipeline/],
    ['{"nodes": []}', /^version: This is missing/],
    [file({ version: 2, nodes: 'anything' }), /^version: .* version 2, which is newer .* Update Tidemark/],
    [file({ name: 7 }), 'name: This must be text, not 7.'],
    [file({ run: [] }), 'run: This must be an object, not [].'],
    [file({ nodes: {} }), 'nodes: This must be a list of nodes, not {}.'],
    [file({ nodes: [null] }), /^nodes\[0\]: This must be an object/],
    [file({ nodes: [sink, { type: 'sink' }] }), /^nodes\[1\].id: This is missing/],
    [file({ nodes: [sink, sink] }), /^nodes\[1\].id: Two nodes have the id "out"/],
    [file({ nodes: [{ id: 'w', type: 'windw' }] }), /^node "w", type: "windw" .* Did you mean "window"/],
    [file({ nodes: [{ id: 'w', type: 'constructor' }] }), /unknown node type/],
    [file({ nodes: [{ ...sink, position: { x: '1', y: 2 } }] }), /^node "out", position: /],
    [file({ nodes: [sink], edges: [{ from: 'out', to: 'oot' }] }), /^edges\[0\], to: .* Did you mean "out"/],
  ])('mistake %# is told with its place and cause', (text, message) => {
    expect(() => parsePipeline(text)).toThrow(BadInput);
    expect(() => parsePipeline(text)).toThrow(message);
  });

  test('unfinished work opens, after a byte order mark too', () => {
    const nodes = [{ id: 'w', type: 'window', window: { size: 'soon' } }, sink];
    const edges = [{ from: 'w', to: 'w' }];
    expect(parsePipeline(`\uFEFF${file({ nodes, edges })}`)).toEqual({ version: 1, nodes, edges });
  });

  test('any damage to a file gives a pipeline or bad input', () => {
    const text = file({
      nodes: [{ ...sink, position: { x: 1, y: 2 } }],
      edges: [{ from: 'out', to: 'out' }],
    });
    const patch = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom('null', '[]', '{}', '"', ','));
    const damaged = fc.property(fc.nat(text.length), fc.nat(8), patch, (at, cut, inserted) => {
      try {
        return Array.isArray(parsePipeline(text.slice(0, at) + inserted + text.slice(at + cut)).nodes);
      } catch (error) {
        return error instanceof BadInput;
      }
    });
    fc.assert(damaged, { seed: 1, numRuns: 3000 });
  });
});

describe('writing', () => {
  test('has a fixed order, and a line for each setting, row and edge', () => {
    const pipeline = {
      edges: [{ to: 'out', from: 'in' }],
      nodes: [
        {
          events: [{ ts: 1, card: 'A' }, { ts: 2 }],
          position: { y: 2, x: 1 },
          eventTime: 'ts',
          type: 'source',
          id: 'in',
        },
        { ...sink, label: undefined, idFields: ['b', 'a'] },
      ],
      run: { engine: 'flink', end: 'hold' },
      owner: { team: 'risk' },
      version: 1,
    };
    expect(serialisePipeline(pipeline)).toBe(`{
  "version": 1,
  "owner": { "team": "risk" },
  "run": {
    "end": "hold",
    "engine": "flink"
  },
  "nodes": [
    {
      "id": "in",
      "type": "source",
      "eventTime": "ts",
      "position": { "x": 1, "y": 2 },
      "events": [
        { "ts": 1, "card": "A" },
        { "ts": 2 }
      ]
    },
    {
      "id": "out",
      "type": "sink",
      "idFields": ["b", "a"]
    }
  ],
  "edges": [
    { "from": "in", "to": "out" }
  ]
}
`);
  });

  test('fields that this version does not know survive at every level', () => {
    const name = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'nodes', 'events', 'set', 'toString'));
    const unknown = fc
      .array(fc.tuple(name, fc.jsonValue({ maxDepth: 3 })), { maxLength: 4 })
      .map(Object.fromEntries);
    const survives = fc.property(unknown, (extra) => {
      const nodes = [{ ...extra, ...sink }];
      const edges = [{ ...extra, from: 'out', to: 'out' }];
      const text = JSON.stringify({ ...extra, version: 1, run: extra, nodes, edges });
      const saved = serialisePipeline(parsePipeline(text));
      expect(JSON.parse(saved)).toEqual(JSON.parse(text));
      expect(serialisePipeline(parsePipeline(saved))).toBe(saved);
    });
    fc.assert(survives, { seed: 2, numRuns: 300 });
  });
});
