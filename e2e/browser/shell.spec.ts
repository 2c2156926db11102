import { expect, test } from './fixtures';

test('the page reaches its host, and again after a reload', async ({ app, page }) => {
  const answered = new Set();
  page.on('websocket', (socket) => socket.on('framereceived', () => answered.add(socket)));
  await app.open();
  await expect.poll(() => answered.size).toBe(1);
  await page.reload();
  await expect.poll(() => answered.size).toBe(2);
});

test('the content policy stops a script that was put into the page', async ({ app, page }) => {
  await app.open();
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
  });
  await expect.poll(() => app.faults).toEqual([expect.stringContaining('script-src')]);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  app.faults.length = 0;
});
