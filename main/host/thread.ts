// A helper thread: it does parts of the tasks that `threads.ts` spreads.

import { help } from './helping';
import { watchMemory } from './memory';

watchMemory();
help({
  reruns: async (task) => (await import('./reruns')).partsOf(task),
});
