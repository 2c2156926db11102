// The dialogs, menus and states that access.spec.ts and the specs of SQL, tables and modes do not come to.

import type { Page } from '@playwright/test';
import { codec } from '../../shared/protocol/codec';
import { seriousFaults } from './axe';
import { expect, test } from './fixtures';
import { gateOf, largeCsv, onLargeCsv } from './large-files';
import { screenOf } from './screen';
import { dumpOf, TWO_TABLES } from './sql-jobs';

test.use({ viewport: { width: 1280, height: 720 } });

/** Takes the calls that would reach Kafka or start Flink. Gives the function that answers the latest. */
async function standIn(page: Page) {
  let reply;
  await page.routeWebSocket(/\/host\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => {
      const { m: method, i } = codec.deserialize(text);
      if (!['listTopics', 'capture', 'verify'].includes(method)) server.send(text);
      else reply = (value) => socket.send(codec.serialize({ t: 's', i, r: { status: 'done', value } }));
    });
  });
  return async (value) => {
    await expect.poll(() => reply !== undefined).toBe(true);
    reply(value);
    reply = undefined;
  };
}

function tourOf(page: Page) {
  const dialog = (name) => page.getByRole('dialog', { name });
  const look = async (where, sign) => {
    await sign.first().waitFor();
    expect.soft(await seriousFaults(page), where).toEqual([]);
  };
  const lookAndLeave = async (where, sign) => {
    await look(where, sign);
    await page.keyboard.press('Escape');
  };
  return { ...screenOf(page), dialog, look, lookAndLeave };
}

for (const colorScheme of ['light', 'dark']) {
  test.describe(`axe finds no serious fault in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });
    test.beforeEach(() => test.setTimeout(240_000));

    test('in menus, questions and a crash', async ({ app, page }) => {
      const { button, node, tab, command, dialog, look, lookAndLeave, inspector } = tourOf(page);
      await app.open();
      await button('Your SQL or data…').click();
      await lookAndLeave(
        'the way to an own job',
        dialog('Start').getByRole('button', { name: 'Open a script…' }),
      );
      for (const menu of [/^File:/, /^Engine/, 'Export', 'Jump']) {
        await button(menu).click();
        await lookAndLeave(`the menu ${menu}`, page.getByRole('menu'));
      }
      await button(/^Commands/).click();
      await lookAndLeave('the commands', dialog('Commands'));
      await button('Crash here').click();
      await command('Open the latest checkpoint');
      await look('a checkpoint', inspector.getByText(/^Checkpoint \d/));
      await node('payments').click();
      await tab('Settings');
      await button(/^Edit \d+ rows/).click();
      await lookAndLeave('the rows', dialog(/^Rows of/));
      await command('Save as…');
      await lookAndLeave('saving', page.getByRole('dialog').getByRole('combobox'));
      await command('New pipeline');
      await lookAndLeave('unsaved changes', dialog(/^Save the changes/));
      await app.stop();
      await look('a lost host', button('Not checked yet'));
    });

    test('on the way to Kafka and Flink', async ({ app, page }) => {
      const { button, command, choosePath, dialog, look, lookAndLeave, scrubber } = tourOf(page);
      const answer = await standIn(page);
      await app.open();
      await scrubber.waitFor();
      await command('Import from Kafka…');
      await page.getByLabel('Brokers').fill('kafka.invalid:9092');
      await button('List topics').click();
      await answer(['orders', 'refunds'].map((name) => ({ name, partitions: 3 })));
      await look('the topics', page.getByText('refunds'));
      await page.getByLabel('Topic', { exact: true }).fill('orders');
      await button('Capture…').click();
      await choosePath('orders.jsonl');
      await look('a capture', button('Stop'));
      const captured = {
        file: 'orders.jsonl',
        messages: 12,
        partitions: 3,
        stopped: false,
        undecodable: false,
      };
      await answer({ ...captured, failure: 'The broker went away.', notes: ['Partition 2 has no message.'] });
      await lookAndLeave('what was captured', button('Import it'));
      await command('Verify on real Flink…');
      await look('verifying', dialog(/^Verify/).getByRole('progressbar'));
      await answer({ flink: '2.2.0', results: 3, agreed: 3, surplus: 0, notes: [] });
      await lookAndLeave('a verdict', page.getByRole('status', { name: 'Verdict' }));
    });

    test('in a SQL job that is given its dumps, broken and detached', async ({ app, page }) => {
      const { button, tab, dropFile, command, dialog, look, lookAndLeave } = tourOf(page);
      await app.open(app.write('job.sql', TWO_TABLES));
      await look('made-up rows', page.getByRole('note', { name: 'Made-up rows' }));
      await dropFile('dump.jsonl', dumpOf(20));
      await lookAndLeave('which table', dialog(/^Which table/));
      await command('Add Filter');
      await lookAndLeave('detaching', dialog(/^Detach/));
      await page.getByRole('textbox', { name: 'Script' }).press('Control+End');
      await page.keyboard.insertText('SELEC');
      await look('an error in the SQL', button('Cannot run'));
      for (const [inspector, view] of [
        ['State', 'Table'],
        ['Why', 'Health'],
        ['Output', 'Subtasks'],
        ['Findings', 'Results'],
      ]) {
        await tab(inspector);
        await tab(view);
        await look(`${inspector} and ${view}, out of date`, button('Cannot run'));
      }
    });

    test('in the first rows of a large file', async ({ app, page }) => {
      const { command, choosePath, look, lookAndLeave } = tourOf(page);
      const gate = await gateOf(page);
      gate.close();
      const file = app.write('large.csv', largeCsv());
      await app.open(onLargeCsv());
      await look('the first picture', page.locator('svg.plot[data-drawn]'));
      await command('Import events…');
      await choosePath(file);
      await lookAndLeave('the first rows', page.getByRole('dialog').getByRole('note', { name: 'Partial' }));
    });
  });
}
