// A helper thread: it does parts of the tasks that `threads.ts` spreads.

import { help } from './helping';

help({
  reruns: async (task) => (await import('./reruns')).partsOf(task),
});
