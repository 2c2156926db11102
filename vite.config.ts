import { builtinModules } from 'node:module';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const here = (path: string): string => resolve(import.meta.dirname, path);
const dist = resolve(process.env.TIDEMARK_DIST || here('dist'));

/** Node then reads the bundle as ES modules wherever it lies, as when it is unpacked from an asar. */
const markAsModules: Plugin = {
  name: 'mark-as-modules',
  applyToEnvironment: ({ name }) => name === 'main',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "module" }\n' });
  },
};

/**
 * Folders whose `libraries.ts` gives out what their `bundled-libraries.ts` exports. Node loads each
 * such set from a file of its own, on first use.
 */
const DEFERRED = Object.entries({
  'sql-libraries': 'shared/expression/sql',
  'input-libraries': 'main/input',
});

const deferLibraries: Plugin = {
  name: 'defer-libraries',
  applyToEnvironment: ({ name }) => name === 'main',
  load(id) {
    const [name] = DEFERRED.find(([, folder]) => id.endsWith(`/${folder}/libraries.ts`)) ?? [];
    if (!name) return null;
    return `import { deferred } from ${JSON.stringify(here('main/host/deferred-libraries.ts'))};
      export const libraries = deferred('${name}.cjs');`;
  },
};

export default defineConfig(({ mode }) => ({
  root: here('renderer'),
  base: './',
  logLevel: 'warn',
  plugins: [react(), markAsModules, deferLibraries],
  // The Kafka client's WebAssembly, in the form that needs no file beside it.
  resolve: {
    alias: [{ find: /^@platformatic\/wasm-utils$/, replacement: '@platformatic/wasm-utils/bundled' }],
  },
  build: { emptyOutDir: true, reportCompressedSize: false },
  environments: {
    client: {
      build: {
        outDir: resolve(dist, 'renderer'),
        // The content policy allows no fonts or scripts from data URLs.
        assetsInlineLimit: 0,
        // It is read from the local disk, so size costs little.
        chunkSizeWarningLimit: 4000,
        // Libraries carry directives for React's server and compiler, neither of which is in use.
        rolldownOptions: {
          onwarn: (warning, warn) => warning.code !== 'MODULE_LEVEL_DIRECTIVE' && warn(warning),
        },
      },
    },
    main: {
      consumer: 'server',
      resolve: { noExternal: true, builtins: [...builtinModules, /^node:/, 'electron'] },
      build: {
        outDir: resolve(dist, 'main'),
        target: 'node20.19',
        copyPublicDir: false,
        rolldownOptions: {
          input: {
            cli: here('main/cli/main.ts'),
            app: here('main/electron/main.ts'),
            worker: here('main/host/worker.ts'),
            thread: here('main/host/thread.ts'),
            'maven-keeper': here('main/flink/maven-keeper.ts'),
          },
          // Native add-ons that `ws` uses if they happen to be there.
          external: ['bufferutil', 'utf-8-validate'],
          // One flat folder, so that any chunk finds its neighbours: see main/host/places.ts.
          output: {
            entryFileNames: '[name].js',
            chunkFileNames: '[name]-[hash].js',
            // All that a run needs, with what it imports, is one file: dozens take longer to load.
            codeSplitting: {
              groups: [
                {
                  name: 'base',
                  test: /(base.(problem|words|listing)|(engine|host).memory)\.ts$/,
                  priority: 1,
                },
                { name: 'replay', test: /(insight.result|engine.run|host.event-files)\.ts$/ },
              ],
            },
            minify: { compress: false, mangle: { keepNames: true } },
          },
        },
      },
    },
    libraries: {
      consumer: 'server',
      resolve: { noExternal: true },
      build: {
        outDir: resolve(dist, 'main'),
        emptyOutDir: false,
        target: 'node20.19',
        copyPublicDir: false,
        rolldownOptions: {
          input: Object.fromEntries(
            DEFERRED.map(([name, folder]) => [name, here(`${folder}/bundled-libraries.ts`)]),
          ),
          output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
        },
      },
    },
    preload: {
      consumer: 'server',
      resolve: { noExternal: true, builtins: ['electron'] },
      build: {
        outDir: resolve(dist, 'preload'),
        copyPublicDir: false,
        rolldownOptions: {
          input: here('main/electron/preload.ts'),
          output: { format: 'cjs', entryFileNames: 'preload.cjs' },
        },
      },
    },
  },
  builder: {
    async buildApp(builder) {
      for (const name of ['main', 'libraries', ...(mode === 'cli' ? [] : ['preload', 'client'])]) {
        await builder.build(builder.environments[name]!);
      }
    },
  },
}));
