// The least that reading a kcat dump with JSON.parse can cost: each line and its payload, on one thread, keeping nothing.
// Usage: node bench/parse-only.mjs DUMP.jsonl

import { createReadStream } from 'node:fs';

let [rows, unfinished] = [0, ''];
for await (const text of createReadStream(process.argv[2], { encoding: 'utf8' })) {
  const lines = (unfinished + text).split('\n');
  unfinished = lines.pop();
  for (const line of lines) if (JSON.parse(JSON.parse(line).payload)) rows++;
}
process.stdout.write(JSON.stringify({ rows }));
