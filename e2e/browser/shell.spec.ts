import { expect, test } from './fixtures';

test('the page reaches its host, and again after a reload', async ({ app, page }) => {
  let answered = 0;
  page.on('websocket', async (socket) => {
    await socket.waitForEvent('framereceived', { timeout: 0 }).catch(() => answered--);
    answered++;
  });
  await app.open();
  await expect.poll(() => answered).toBe(1);
  await page.reload();
  await expect.poll(() => answered).toBe(2);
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
