import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect as expectOnScreen } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../../scripts/chromium.mjs';
import { App } from '../../browser/fixtures';
import { screenOf } from '../../browser/screen';
import { tidemark } from '../../cli/tidemark';
import { createTopic, java, NOON, send, servers, startRelay, times } from './kafka';
import { SCRAM_PASSWORD } from './servers';

const see = expectOnScreen.configure({ timeout: 30_000 });
const click = (second) => ({
  partition: second % 2,
  ts: NOON + (second + 1) * 1000,
  key: `u${second % 3}`,
  value: JSON.stringify({ eventTime: new Date(NOON + second * 1000), user: `u${second % 3}` }),
});

async function launch() {
  const browser = await chromium.launch(launchOptions());
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  const app = new App(page);
  page.on('pageerror', (error) => app.faults.push(error.stack));
  onTestFinished(async () => {
    await browser.close();
    await app.dispose();
    expect(app.faults).toEqual([]);
  });
  const dialog = page.getByRole('dialog', { name: 'Import from Kafka' });
  return {
    app,
    page,
    dialog,
    ...screenOf(page),
    input: (label) => dialog.getByLabel(label, { exact: true }),
  };
}

test('from a topic with an empty partition to its finding, with no secret kept', async () => {
  await createTopic('clicks', 3, times(300, click));
  await java('allow', { topic: 'clicks', user: 'reader', operation: 'read' });
  const { app, page, dialog, input, button, command, choosePath, dropFile, inspector } = await launch();
  const properties = (password) =>
    app.write(
      'client.properties',
      `security.protocol=SASL_SSL\nsasl.mechanisms=SCRAM-SHA-512\nsasl.username=reader\nsasl.password=${password}\nssl.ca.location=${servers.folder}/authority.pem`,
    );
  await app.open();
  await dropFile('other.csv', 'time,user\n2026-01-01T12:00:00Z,ann');
  await page
    .getByRole('dialog', { name: 'Import other.csv' })
    .getByRole('button', { name: 'From Kafka…' })
    .click();
  await input('Brokers').fill(servers.secure);
  await input('Client properties').fill(properties('wrong-s3cret'));
  await input('Schema registry').fill(servers.registry.replace('//', '//ann:s3cret@'));
  await button('List topics').click();
  await see(dialog.getByRole('alert')).toContainText('refused the username or the password');
  properties(SCRAM_PASSWORD);
  await input('Brokers').press('Enter');
  await dialog.getByRole('radio', { name: 'clicks 3 partitions' }).check();
  await button('Capture…').click();
  await choosePath('clicks.jsonl');
  await see(dialog).toContainText('Saved 300 messages of 3 partitions to clicks.jsonl.');
  await button('Import it').click();
  await see(page.getByLabel('Event time', { exact: true })).toHaveValue('eventTime');
  await button('Build a pipeline').click();
  await see(inspector).toContainText('Partition 2 never had data');

  await command('Save as');
  await choosePath('clicks.tidemark.json');
  await see(page.locator('.files-state')).toHaveText('Saved');
  const { findings } = JSON.parse(tidemark(app, 'check', 'clicks.tidemark.json', '--json').stdout);
  const stalled = findings.find(({ code }) => code === 'stalled-partition');
  expect(stalled.message).toMatch(/^Partition 2 never had data/);

  const kept = readdirSync(app.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join();
  expect(kept).toContain(servers.secure);
  expect(kept + app.read('clicks.tidemark.json') + app.read('clicks.jsonl')).not.toContain('s3cret');
});

test("a script's table is fed by a live capture that is stopped, and nothing connects unasked", async () => {
  await createTopic('pages', 2);
  const relay = await startRelay();
  const { app, page, dialog, input, button, choosePath } = await launch();
  await app.open(
    app.write(
      'job.sql',
      `CREATE TABLE pages (\`user\` STRING) WITH ('connector' = 'kafka', 'topic' = 'pages', 'format' = 'json', 'properties.bootstrap.servers' = '${servers.relay}');
       SELECT \`user\` FROM pages;`,
    ),
  );
  await page.getByRole('region', { name: 'Tables' }).getByRole('button', { name: 'From Kafka…' }).click();
  await input('Brokers').fill(servers.relay);
  await see(input('Topic')).toHaveValue('pages');
  await button('Live').click();
  await input('Listen for').fill('1h');
  expect(relay.apiKeys.size).toBe(0);
  await button('Capture…').click();
  await choosePath('pages.jsonl');
  await see(dialog).toContainText('Listening: 0 messages');
  await send('pages', times(4, click));
  await see(dialog).toContainText('Listening: 4 messages');
  await button('Stop').click();
  await see(dialog).toContainText('Stopped early, and saved 4 messages');
  await button('Import it').click();
  await see(page.getByRole('region', { name: 'Tables' })).toContainText(/pages\.jsonl.*4 rows/);
});

test('closing the dialog stops a capture and shows the outcome, and a reload asks first', async () => {
  await createTopic('halted', 1);
  const { app, page, dialog, input, button, command, choosePath } = await launch();
  await app.open();
  await command('Import from Kafka');
  await input('Brokers').fill(servers.broker);
  await input('Topic').fill('halted');
  const { y } = await dialog.boundingBox();
  await input('Client properties').fill('missing.properties');
  await button('List topics').click();
  await see(input('Client properties')).toHaveAccessibleDescription(/could not be read/);
  expect((await dialog.boundingBox()).y).toBe(y);
  await input('Client properties').fill('');
  await see(dialog.getByRole('alert')).toHaveCount(0);
  await button('Capture…').click();
  await choosePath('halted.jsonl');
  await see(dialog.getByRole('alert')).toHaveText('The topic "halted" is empty.');

  await button('Live').click();
  await input('Listen for').fill('1h');
  const listen = async (name, value) => {
    await button('Capture…').click();
    await choosePath(name);
    await see(dialog).toContainText('Listening: 0 messages');
    await send('halted', [{ value }]);
    await see(dialog).toContainText('Listening: 1 message');
  };
  await listen('escaped.jsonl', '{}');
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe('beforeunload');
  await (await asked).dismiss();
  await page.keyboard.press('Escape');
  await see(dialog).toContainText('Stopped early, and saved 1 message of 1 partition to escaped.jsonl.');
  await see(button('Import it')).toBeFocused();

  await button('Back').click();
  await listen('closed.jsonl', [255, 254]);
  await dialog.getByRole('button', { name: 'Close' }).click();
  await see(dialog).toContainText('No value could be decoded');
  await see(button('Back')).toBeFocused();
});

test("a capture over the open pipeline's file runs it again", async () => {
  await createTopic('again', 2, times(40, click));
  const { app, page, input, button, command, choosePath, node } = await launch();
  tidemark(app, 'capture', '--brokers', servers.broker, '--topic', 'again', '--out', 'again.jsonl');
  const pipeline = tidemark(app, 'new', 'again.jsonl').stdout;
  const source = node(JSON.parse(pipeline).nodes[0].id);
  await app.open(app.write('again.tidemark.json', pipeline));
  await see(source).toContainText('of 40 read');
  await command('Import from Kafka');
  await input('Brokers').fill(servers.broker);
  await input('Topic').fill('again');
  await input('Messages').fill('30');
  await button('Capture…').click();
  await choosePath('again.jsonl');
  await button('Replace').click();
  await page
    .getByRole('dialog', { name: 'Import again.jsonl' })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await see(source).toContainText('of 30 read');
});

test('values that cannot be decoded are offered one way to skip them', async () => {
  await createTopic('spoilt', 2, [...times(10, click), { ts: NOON + 20_000, value: [255, 254] }]);
  const { app, page, input, button, command, choosePath } = await launch();
  await app.open();
  await command('Import from Kafka');
  await input('Brokers').fill(servers.broker);
  await input('Topic').fill('spoilt');
  await button('Capture…').click();
  await choosePath('spoilt.jsonl');
  await button('Import it').click();
  await see(page.getByRole('alert').getByRole('button')).toHaveText('Skip such rows');
  await see(page.getByRole('alert')).not.toContainText('Turn on');
});
