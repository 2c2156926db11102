import { defineConfig } from 'vitest/config';

// The first run downloads Flink and Kafka. Files take turns, since Maven's local repository is not safe to share.
export default defineConfig({
  test: {
    fileParallelism: false,
    projects: [
      {
        test: {
          name: 'flink',
          include: ['e2e/real-engines/*.engine.ts'],
          testTimeout: 900_000,
          fileParallelism: false,
        },
      },
      {
        test: {
          name: 'capture',
          include: ['e2e/real-engines/capture/*.engine.ts'],
          globalSetup: 'e2e/real-engines/capture/servers.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
