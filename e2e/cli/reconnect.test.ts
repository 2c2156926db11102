import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { CHANGED_ON_DISK } from '../../shared/protocol/host';
import { serving } from './tidemark';

test("the renderer's calls outlast a lost connection, and so does what the host knew of its file", async () => {
  const files = scratch();
  const path = files.write('job.json', countByCard());
  const sockets = [];
  vi.stubGlobal('location', { href: (await serving(files, ['serve', path])).url });
  vi.stubGlobal(
    'WebSocket',
    class extends WebSocket {
      constructor(url) {
        super(url);
        sockets.push(this.on('error', () => {}));
      }
    },
  );
  const { host, onConnection, pathOfDropped } = await import('../../renderer/state/host');
  const changes = [];
  onConnection((connected) => changes.push(connected));
  const { document } = await host.start();

  files.write('job.json', 'changed meanwhile');
  sockets[0].terminate();
  expect(await host.save(document, path)).toMatchObject({ problems: [{ place: CHANGED_ON_DISK }] });
  expect(changes).toEqual([false, true]);

  const dropped = await pathOfDropped(new File(['ts\n1\n'], 'events.csv'));
  expect(files.read(dropped.value.slice(files.folder.length))).toBe('ts\n1\n');
});
