import { expect, test } from 'vitest';
import { BadInput } from '../../shared/base/problem';
import { Tasks } from './tasks';

function* failing(error) {
  yield { doing: 'Reading', done: 0 };
  throw error;
}

test('endless work reports, lets other work through, and tidies up when cancelled', async () => {
  const reports = [];
  const tasks = new Tasks((...report) => reports.push(report));
  let tidied = false;
  const endless = tasks.drive(1, function* () {
    try {
      for (;;) yield { doing: 'Running', done: 0.5 };
    } finally {
      tidied = true;
    }
  });
  const short = tasks.drive(2, function* () {
    yield { doing: 'Counting', done: 0 };
    return 42;
  });
  expect(await short).toEqual({ status: 'done', value: 42 });
  await expect.poll(() => reports, { timeout: 10_000 }).toContainEqual([1, { doing: 'Running', done: 0.5 }]);
  tasks.cancel(1);
  expect([await endless, tidied]).toEqual([{ status: 'cancelled' }, true]);
});

test('bad input is a refusal, and any other error a fault', async () => {
  const tasks = new Tasks(() => {});
  const problem = { message: 'No such column.' };
  expect(await tasks.drive(1, () => failing(new BadInput(problem)))).toEqual({
    status: 'refused',
    problems: [problem],
  });
  await expect(tasks.drive(2, () => failing(new TypeError('Oops')))).rejects.toThrow('Oops');
});
