// Loaded ahead of a measured program: tells its peak resident memory, in kilobytes, on descriptor 3.

import { readFileSync, writeSync } from 'node:fs';

// On Linux, maxRSS starts from the size of the parent process.
const peak = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;

process.on('exit', () => writeSync(3, `${peak()}\n`));
