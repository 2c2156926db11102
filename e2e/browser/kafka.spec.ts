import { expect, test } from './fixtures';
import { screenOf } from './screen';

// Nothing here connects. The tests with a broker are in e2e/real-engines/capture.
test('each way to Kafka opens its dialog, which names a mistake before it connects', async ({
  app,
  page,
}) => {
  const { button, node, tab } = screenOf(page);
  const dialog = page.getByRole('dialog', { name: 'Import from Kafka' });
  const fromKafka = () => button('From Kafka…').click();
  await app.open();
  const ways = [
    () => button('Start page').click().then(fromKafka),
    () =>
      node('payments')
        .click()
        .then(() => tab('Settings'))
        .then(fromKafka),
    () =>
      button(/^File:/)
        .click()
        .then(() => page.getByRole('menuitem', { name: 'Import from Kafka…' }).click()),
  ];
  for (const way of ways) {
    await way();
    await dialog.getByRole('button', { name: 'Cancel' }).click();
  }
  await button('Import events').click();
  await page.getByRole('dialog').getByRole('button', { name: 'From Kafka…' }).click();
  await expect(button('Capture…')).toBeDisabled();
  await dialog.getByLabel('Client properties').fill(app.write('client.properties', 'group.id=a'));
  await button('List topics').click();
  await expect(dialog.getByRole('alert')).toContainText('No broker is named');
  await dialog.getByLabel('Topic', { exact: true }).fill('orders');
  await dialog.getByLabel('Messages', { exact: true }).fill('many');
  await button('Capture…').click();
  await expect(dialog.getByRole('alert')).toContainText('"many" is not a number of messages');
});
