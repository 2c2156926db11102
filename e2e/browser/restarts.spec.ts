import { readFileSync } from 'node:fs';
import { expect, test } from './fixtures';
import { screenOf } from './screen';

const example = JSON.parse(
  readFileSync(new URL('../../examples/backpressure.tidemark.json', import.meta.url), 'utf8'),
);

test('the backpressure example ends in a restart loop, which is told as no crash', async ({ app, page }) => {
  const { toEnd, narration, scrubber, inspector, tab } = screenOf(page);
  await app.open(example);
  await toEnd();
  await expect(narration).toContainText('in a restart loop');
  await tab('Health');
  const restarts = page.getByRole('figure').filter({ hasText: 'for failed checkpoints' });
  await expect(restarts.locator('b.numeric')).toHaveText('3');
  await scrubber.press('Home');
  await page.keyboard.press('c');
  await expect(inspector).toContainText('That restarted the job');
});

test('with unaligned checkpoints it ends, and they hold the queued records', async ({ app, page }) => {
  const { toEnd, narration, scrubber, inspector } = screenOf(page);
  await app.open({ ...example, run: { ...example.run, unaligned: true } });
  await toEnd();
  await expect(narration).toContainText('The last checkpoint');
  await scrubber.press('Home');
  await page.keyboard.press('c');
  await expect(inspector).toContainText(/Queued records saved\s*[1-9]/);
});
