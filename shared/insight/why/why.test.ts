import { describe, expect, it } from 'vitest';
import { plainText } from '../../base/sentence';
import { readCases } from '../../testing/cases';
import { rowsAt } from '../../testing/findings';
import { runOf, windowed } from '../../testing/pipelines';
import { explain, explainRow } from '.';
import { search } from './search';

const causesOf = ({ causes }) => causes.map(({ sentence }) => plainText(sentence));

describe('why', () => {
  const rows = rowsAt(
    [1, 1, 'a', 0],
    [2, 2, 'a', 1],
    [14, 14, 'a', 0],
    [12, 20, 'a', 1],
    [3, 21, 'a', 0],
    [35, 35, 'b', 0],
  );
  const run = runOf(windowed(rows, { run: { end: 'hold' } }));

  it('names the watermark that dropped a row, and the row that pushed it there', () => {
    const [dropped] = explainRow(run, run.node('in'), 4);
    expect(dropped.title).toBe('Row 5 was dropped as late');
    expect(causesOf(dropped)[0]).toBe(
      'At 00:00:20, row 4 (event time 00:00:12) moved partition 1, the slower one, and with it the watermark to 00:00:11.999.',
    );
  });

  it('names the partition that kept a window waiting, then and now', () => {
    const window = (entry) =>
      explain(run, { mark: { kind: 'entry', node: 'win', entry }, frame: run.frames.last });
    expect(causesOf(window(0))).toContain(
      'At 00:00:14, partition 0 had passed its end, but partition 1 kept it waiting 6s more.',
    );
    expect(plainText(window(1).verdict)).toContain('stands at 00:00:11.999, 8s short');
    expect(causesOf(window(1)).at(-1)).toMatch(
      /^Partition 1 holds the watermark back. It needs a row of 00:00:20 or later, and cannot go idle/,
    );
  });

  it('searches by row, key and time', () => {
    const titles = (text) => search(run, { node: 'win', text }).map(({ title }) => title);
    expect(titles('row 5')).toEqual(['Row 5 was dropped as late']);
    expect(titles('b')).toEqual(['Window 00:00:30–00:00:40 of k b', 'Row 6, 00:00:35']);
    expect(titles('00:00:14')).toEqual(['Window 00:00:10–00:00:20 of k a', 'Row 3, 00:00:14']);
  });

  it.each([
    'flink-windows',
    'flink-graphs',
    'flink-sql',
    'flink-crashes',
    'operators',
    'streaming-systems',
    'sinks',
    'spark',
    'fraud-models',
    'kafka-streams',
  ])('has sound words for every frame and every entry of %s', (file) => {
    for (const { name, pipeline } of readCases(file).filter((_, index) => index % 7 === 0)) {
      const each = runOf(pipeline);
      const frames = Array.from({ length: each.frames.last + 1 }, (_, frame) => ({ frame }));
      const entries = each.graph.nodes.flatMap(({ id, index }) =>
        [...each.of({ index }).entries.opened.view()].flatMap((opened, entry) =>
          [opened, each.frames.last].map((frame) => ({ frame, mark: { kind: 'entry', node: id, entry } })),
        ),
      );
      const texts = [...frames, ...entries]
        .flatMap((request) => explain(each, request) ?? [])
        .flatMap((why) => [
          why.title,
          plainText(why.verdict),
          ...causesOf(why),
          ...why.figures.map(({ value, note = '' }) => plainText([value, note])),
        ]);
      expect(texts.length, name).toBeGreaterThan(0);
      expect(
        texts.filter((text) => /undefined|NaN|Infinity|forever/.test(text)),
        name,
      ).toEqual([]);
    }
  });
});
