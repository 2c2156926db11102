import { seriousFaults } from './axe';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

test.use({ viewport: { width: 1280, height: 720 } });

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no serious fault in the ${colorScheme} theme`, async ({ app, page }) => {
    test.setTimeout(240_000);
    const { tab, button, node, command, dropFile, tags } = screenOf(page);
    const faults = [];
    const look = async (where, sign) => {
      await sign?.first().waitFor();
      faults.push(...(await seriousFaults(page)).map((fault) => `${where}: ${fault}`));
    };
    await page.emulateMedia({ colorScheme });
    await app.open();
    await look('the first screen', tags);
    for (const id of ['payments', 'per-minute', 'three-or-more']) {
      await node(id).click();
      await look(`the settings of ${id}`);
    }
    for (const [inspector, view] of [
      ['State', 'Results'],
      ['Output', 'Health'],
      ['Findings', 'Subtasks'],
    ]) {
      await tab(inspector);
      await tab(view);
      await look(`${inspector} and ${view}`);
    }
    for (const [view, start, sign] of [
      ['Sweep', 'Sweep', 'table'],
      ['Compare', 'Compare all engines', 'table'],
      ['Reprocess', /^Kappa/, 'img'],
    ]) {
      await tab(view);
      await button(start).click();
      await look(view, page.getByRole('tabpanel', { name: view }).getByRole(sign));
    }
    for (const title of [
      'Start page',
      'Glossary',
      'Choose an engine',
      'Crash everywhere',
      'Mermaid',
      'Open…',
    ]) {
      await command(title);
      await look(title, page.getByRole('dialog', { name: /^(?!Commands)/ }));
      await page.keyboard.press('Escape');
    }
    await dropFile('rows.csv', 'ts,k\n2026-01-01T00:00:05Z,a\n2026-01-01T00:00:01Z,b\n');
    await look('the import', page.getByRole('region', { name: 'First rows' }));
    await page.keyboard.press('Escape');
    await button('Undo').click();
    await button('Lessons').click();
    await look('the course', button(/Panes/));
    await button(/Panes/).click();
    for (const view of ['Gist', 'Map', 'Questions', 'Sandbox']) {
      await tab(view);
      await look(view);
    }
    expect(faults).toEqual([]);
  });
}

test('a pipeline is built, set and replayed by keyboard alone', async ({ app, page }) => {
  const { narration, scrubber, inspector, node } = screenOf(page);
  const { keyboard } = page;
  await app.open();
  await scrubber.waitFor();
  await keyboard.press('Control+Alt+n');
  for (const [typed, id] of [
    ['source', 'source'],
    ['water', 'watermark'],
    ['window', 'window'],
    ['sink', 'sink'],
  ]) {
    await keyboard.press('/');
    await page.getByPlaceholder('Add a node').pressSequentially(typed);
    await keyboard.press('Enter');
    await node(id).waitFor();
  }
  await node('window').focus();
  await keyboard.press('Enter');
  const size = inspector.getByLabel('Size');
  await expect(async () => {
    await keyboard.press('Tab');
    await expect(size).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await keyboard.type('30s');
  await expect(node('window')).toContainText('30s tumbling');
  // The card has the new size before the run has.
  await expect(async () => {
    await scrubber.press('Home');
    await keyboard.press('Shift+ArrowRight');
    await expect(narration).toContainText('Window 12:00:00–12:00:30 fired on time', { timeout: 2000 });
  }).toPass();
});
