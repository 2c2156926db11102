// What the app remembers of the screen. The host keeps it, since a browser's own storage goes with the port.

import { z } from 'zod';
import { create } from 'zustand';
import type { Value } from '../../shared/base/values';
import { acrossReload } from './across-reload';
import { useDocument } from './document';
import { host } from './host';
import { latestOnly } from './query';

const SETTING = 'screen';
const MAX_DOCUMENTS = 50;
/** A drag or a wheel sets a value many times a second. */
const REST_MS = 200;

const valuesSchema = z.record(z.string(), z.unknown()).catch({});
const keptSchema = z
  .object({
    app: valuesSchema,
    /** The one that was last changed comes first. */
    documents: z.array(z.object({ path: z.string(), values: valuesSchema })).catch([]),
  })
  .catch({ app: {}, documents: [] });

type Values = z.infer<typeof valuesSchema>;
type Kept = z.infer<typeof keptSchema>;
type Scope = 'app' | 'document';

const useValues = create<Record<Scope, Values>>(() => ({ app: {}, document: {} }));

/** One value. It is undefined until it is set, and if what was kept does not fit its schema. */
export interface Remembered<T> {
  get: () => T | undefined;
  /** Undefined forgets it. */
  set: (value: T | undefined) => void;
}

/** A value for the whole app, such as the size of a panel. It must survive JSON. */
export function forApp<T>(name: string, schema: z.ZodType<T>): Remembered<T> {
  return remembered('app', name, schema);
}

/** A value of the open document, such as a zoom. It changes in the same moment as `opening` does. */
export function forDocument<T>(name: string, schema: z.ZodType<T>): Remembered<T> {
  return remembered('document', name, schema);
}

/** Like `useState`, for a value that `forApp` or `forDocument` has declared. */
export function useRemembered<T>({ get, set }: Remembered<T>): [T | undefined, Remembered<T>['set']] {
  return [useValues(get), set];
}

function remembered<T>(scope: Scope, name: string, schema: z.ZodType<T>): Remembered<T> {
  // A selector must give the same object until the value changes.
  let last: { kept?: unknown; value?: T } = {};
  return {
    get() {
      const kept = useValues.getState()[scope][name];
      if (kept !== last.kept) last = { kept, value: schema.safeParse(kept).data };
      return last.value;
    },
    set(value) {
      if (value === useValues.getState()[scope][name]) return;
      useValues.setState((values) => ({ [scope]: { ...values[scope], [name]: value } }));
      if (scope === 'document') keepDocument();
      else keep({ app: { [name]: value }, documents: [] });
    },
  };
}

const NOTHING: Kept = { app: {}, documents: [] };
let known = NOTHING;
let unwritten = NOTHING;
const enqueue = latestOnly();

function merged(older: Kept, newer: Kept): Kept {
  const others = older.documents.filter(({ path }) => newer.documents.every((each) => each.path !== path));
  return {
    app: { ...older.app, ...newer.app },
    documents: [...newer.documents, ...others].slice(0, MAX_DOCUMENTS),
  };
}

const read = async (): Promise<Kept> => keptSchema.parse(await host.readSetting(SETTING));

/** Writes only this window's changes over what is there, since other windows write too. */
async function write(): Promise<void> {
  const changes = unwritten;
  await host.writeSetting(SETTING, merged(await read(), changes) as Value);
  if (unwritten === changes) unwritten = NOTHING;
  await new Promise((resolve) => setTimeout(resolve, REST_MS));
}

function keep(changes: Kept): void {
  known = merged(known, changes);
  unwritten = merged(unwritten, changes);
  // A home folder that cannot be written costs the sizes, which is not worth a message at every drag.
  enqueue(() => write().catch(() => {}));
}

function keepDocument(): void {
  const { path } = useDocument.getState();
  const values = useValues.getState().document;
  if (path !== undefined && Object.keys(values).length > 0) keep({ app: {}, documents: [{ path, values }] });
}

/** Tells a document from others across a reload, also one that has no file. */
function identity(): string {
  const { path, pipeline } = useDocument.getState();
  return path ?? JSON.stringify([pipeline.name, pipeline.nodes.map(({ id }) => id)]);
}

/** Reads what was kept, and from then on follows the open document. Call it before the first one opens. */
export async function recall(): Promise<void> {
  const handed = acrossReload('screen', () => ({
    unwritten: unwritten === NOTHING ? undefined : unwritten,
    of: identity(),
    values: useValues.getState().document,
  }));
  let left = handed;
  useDocument.subscribe((now, before) => {
    if (now.opening === before.opening) return now.path === before.path ? undefined : keepDocument();
    const isBack = left?.of === identity();
    const values = isBack ? left?.values : known.documents.find(({ path }) => path === now.path)?.values;
    if (isBack) left = undefined;
    useValues.setState({ document: valuesSchema.parse(values) });
  });

  known = merged(await read().catch(() => NOTHING), known);
  if (handed?.unwritten) keep(keptSchema.parse(handed.unwritten));
  useValues.setState({ app: known.app });
}
