import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHANGED_ON_DISK } from '../../shared/protocol/host';
import { countByCard } from '../testing/pipelines';
import { scratch } from '../testing/scratch';
import { Documents } from './documents';
import { Workspace } from './workspace';

let windows = 0;
/** A new process, with the same home as those before it. */
const launch = (files, asked?) =>
  new Documents(new Workspace(files.path('home'), asked), `window-${windows++}`);
const renamed = (document, name) => ({
  ...document,
  pipeline: { ...document.pipeline, name },
  unsaved: true,
});

describe('opening', () => {
  const text = JSON.stringify({ ...countByCard(), name: 'Zürich 💳' });
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16LE without a mark', Buffer.from(text, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ])('reads %s', async (_, bytes) => {
    const files = scratch();
    expect((await launch(files).open(files.write('a.json', bytes))).pipeline.name).toBe('Zürich 💳');
  });

  test('refuses an encoding that a save would corrupt', async () => {
    const files = scratch();
    const path = files.write('a.json', Buffer.from('{\n"name": "Zürich"}', 'latin1'));
    await expect(launch(files).open(path)).rejects.toThrow('a.json, line 2: This is not UTF-8');
  });

  test('starts on the example, and later on the last file that still exists', async () => {
    const files = scratch();
    expect((await launch(files).start()).document).toMatchObject({
      pipeline: { name: 'Card fraud' },
      unsaved: false,
    });
    const [a, b] = ['a.json', 'b.json'].map((name) => files.write(name, countByCard()));
    for (const path of [a, b, a, b]) await launch(files).open(path);
    expect(await new Workspace(files.path('home')).recentFiles()).toEqual([b, a]);
    rmSync(b);
    expect((await launch(files).start()).document.path).toBe(a);
  });

  test('says why the file asked for did not open', async () => {
    const files = scratch();
    const path = files.write('a.json', '{');
    const { document, problem } = await launch(files, path).start();
    expect([document.path, problem]).toMatchObject([undefined, { file: path, place: 'line 1, column 2' }]);
  });
});

describe('saving', () => {
  test("does not undo another program's change unless told to", async () => {
    const files = scratch();
    const documents = launch(files);
    const path = files.write('a.json', countByCard());
    const mine = await documents.save(renamed(await documents.open(path), 'Mine'), path);
    expect(await documents.changedOnDisk(path)).toBe(false);
    files.write('a.json', 'theirs');
    await expect(documents.save(mine, path)).rejects.toMatchObject({ problem: { place: CHANGED_ON_DISK } });
    expect(files.read('a.json')).toBe('theirs');
    await documents.save(mine, path, true);
    expect(JSON.parse(files.read('a.json')).name).toBe('Mine');
  });

  test('of two windows at once succeeds for one, and tells the other', async () => {
    const files = scratch();
    const path = files.write('a.json', countByCard());
    const workspace = new Workspace(files.path('home'));
    const windows = ['first', 'second'].map((name) => new Documents(workspace, name));
    const opened = await Promise.all(windows.map((window) => window.open(path)));
    const [first, second] = await Promise.allSettled(
      windows.map((window, index) => window.save(renamed(opened[index], `Window ${index}`), path)),
    );
    expect([first.status, second.reason?.problem.place]).toEqual(['fulfilled', CHANGED_ON_DISK]);
    expect(JSON.parse(files.read('a.json')).name).toBe('Window 0');
  });

  test("does not take a window's own save for another program's", async () => {
    const files = scratch();
    const path = files.write('a.json', countByCard());
    const window = launch(files);
    const opened = await window.open(path);
    await window.save(renamed(opened, 'First'), path);
    await window.save(renamed(opened, 'Second'), path);
    files.write('a.json', countByCard());
    await expect(window.save(renamed(opened, 'Third'), path)).rejects.toThrow(CHANGED_ON_DISK);
  });

  test('goes by the revision of the document, which outlasts the host', async () => {
    const files = scratch();
    const path = files.write('a.json', countByCard());
    const mine = renamed(await launch(files).open(path), 'Mine');
    await launch(files).save(mine, path);
    // The same save again, as after a lost answer.
    await launch(files).save(mine, path);
    await expect(launch(files).save(renamed(mine, 'Stale'), path)).rejects.toThrow(CHANGED_ON_DISK);
  });

  test('keeps a source pointing at its file from the new folder', async () => {
    const files = scratch();
    const documents = launch(files);
    files.write('moved/keep', '');
    const savedFile = async (file) => {
      const document = await documents.open(files.write('first/a.json', countByCard({ file })));
      return (await documents.save(document, files.path('moved/a.json'))).pipeline.nodes[0].file;
    };
    expect(await savedFile('data/events.csv')).toBe('../first/data/events.csv');
    expect(await savedFile(files.path('moved/data/events.csv'))).toBe('data/events.csv');
    expect(await savedFile(files.path('events.csv'))).toBe(files.path('events.csv'));
  });
});

describe('drafts', () => {
  test('come back after every crash until the work is saved', async () => {
    const files = scratch();
    const unsaved = { pipeline: countByCard(), unsaved: true };
    await launch(files).keepDraft(unsaved);
    expect(await launch(files).start()).toEqual({ document: unsaved, drafts: [] });
    const documents = launch(files);
    expect(await documents.start()).toEqual({ document: unsaved, drafts: [] });
    await documents.keepDraft(await documents.save(unsaved, files.path('a.json')));
    expect(await launch(files).start()).toMatchObject({ document: { unsaved: false }, drafts: [] });
  });

  test('are offered, and outlast other work, when another file is asked for', async () => {
    const files = scratch();
    await launch(files).keepDraft({ pipeline: countByCard(), unsaved: true });
    const documents = launch(files, files.write('a.json', countByCard()));
    const { document, drafts } = await documents.start();
    await documents.keepDraft(document);
    expect([document.unsaved, drafts]).toMatchObject([false, [{ name: 'Count by card' }]]);
    expect((await launch(files).openDraft(drafts[0].id)).pipeline).toEqual(countByCard());
  });

  test('of other work do not take the place of a script or an unfiled pipeline at a reload', async () => {
    const files = scratch();
    await launch(files).keepDraft({ pipeline: countByCard(), unsaved: true });
    const drafts = [{ name: 'Count by card' }];
    const documents = launch(files, files.write('b.sql', '-- first'));
    await documents.keepDraft((await documents.start()).document);
    files.write('b.sql', '-- second');
    expect(await documents.start()).toMatchObject({
      document: { pipeline: { script: '-- second' } },
      drafts,
    });
    const unfiled = { pipeline: { ...countByCard(), name: 'Dropped' }, unsaved: false };
    await documents.keepDraft(unfiled);
    expect(await documents.start()).toMatchObject({ document: unfiled, drafts });
  });

  test('remember what the file held, so that a change made meanwhile is noticed', async () => {
    const files = scratch();
    const path = files.write('a.json', countByCard());
    const before = launch(files);
    await before.keepDraft(renamed(await before.open(path), 'Mine'));
    files.write('a.json', { ...countByCard(), name: 'Theirs' });
    const after = launch(files, path);
    const { document } = await after.start();
    expect(document.pipeline.name).toBe('Mine');
    await expect(after.save(document, path)).rejects.toThrow(CHANGED_ON_DISK);
  });

  test('of another Tidemark that still runs are offered, and only copied', async () => {
    const files = scratch();
    files.write('home/drafts/theirs.json', { pipeline: countByCard(), process: process.ppid });
    const documents = launch(files);
    expect(await documents.start()).toMatchObject({
      document: { unsaved: false },
      drafts: [{ id: 'theirs' }],
    });
    expect((await documents.openDraft('theirs')).pipeline).toEqual(countByCard());
    await expect(documents.discardDraft('theirs')).rejects.toThrow('it stays');
    expect(await documents.drafts()).toMatchObject([{ id: 'theirs' }]);
  });

  test('of a page from an earlier server do not displace the file asked for', async () => {
    const files = scratch();
    const workspace = new Workspace(files.path('home'), files.write('a.json', countByCard()));
    await new Documents(workspace, 'old').keepDraft({ pipeline: countByCard(), unsaved: true });
    expect((await new Documents(workspace, 'new').start()).document.path).toBe(files.path('a.json'));
  });

  test('of a window that is still open are left alone', async () => {
    const workspace = new Workspace(scratch().folder);
    workspace.openWindows.add('first');
    await new Documents(workspace, 'first').keepDraft({ pipeline: countByCard(), unsaved: true });
    expect(await new Documents(workspace, 'second').start()).toMatchObject({
      document: { unsaved: false },
      drafts: [],
    });
  });
});
