import type { Page } from '@playwright/test';
import { codec } from '../../shared/protocol/codec';
import { chain } from '../../shared/testing/pipelines';

export const START = Date.parse('2026-03-14T12:00:00Z');

/** Over 4 MB. Rows come 100 ms apart and up to 900 ms after their time, but the last is an hour late. */
export function largeCsv(rows = 60_000): string {
  const row = (index) => {
    const at = START + index * 100;
    const delay = index === rows - 1 ? 3_600_000 : (index * 370) % 900;
    return `${at - delay},${at},shop-${index % 5},${index % 90},${'x'.repeat(40)}\n`;
  };
  return `event_time,arrival_time,shop,amount,note\n${Array.from({ length: rows }, (_, index) => row(index)).join('')}`;
}

export const onLargeCsv = (file = 'large.csv') =>
  chain([
    { id: 'orders', type: 'source', file, eventTime: 'event_time', arrivalTime: 'arrival_time' },
    { id: 'wm', type: 'watermark', delay: '2s' },
    {
      id: 'win',
      type: 'window',
      window: { kind: 'tumbling', size: '1m' },
      aggregates: [{ fn: 'count', as: 'n' }],
    },
    { id: 'out', type: 'sink' },
  ]);

/** Stands between the page and its host, and can keep runs and imports of whole files from starting. */
export async function gateOf(page: Page) {
  let waiting;
  /** How often the host gave a first picture. */
  const gate = {
    pictures: 0,
    close: () => void (waiting ??= []),
    open() {
      const calls = waiting ?? [];
      waiting = undefined;
      for (const send of calls) send();
    },
    holds: () => waiting?.length ?? 0,
  };
  await page.routeWebSocket(/\/host\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => {
      const { m: method, a: args } = codec.deserialize(text);
      // A cancellation keeps its place behind the run that it is for.
      const waits = method === 'run' || method === 'cancel' || (method === 'job' && args[1] === 'import');
      if (waiting && waits) waiting.push(() => server.send(text));
      else server.send(text);
    });
    server.onMessage((text) => {
      if (codec.deserialize(text).r?.twoClocks) gate.pictures++;
      socket.send(text);
    });
  });
  return gate;
}
