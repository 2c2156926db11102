import { defineConfig } from 'vitest/config';

// The first run downloads Flink and Kafka. Files take turns, since Maven's local repository is not safe to share.
export default defineConfig({
  test: { include: ['e2e/real-engines/*.engine.ts'], testTimeout: 900_000, fileParallelism: false },
});
