import { useEffect, useEffectEvent, useState } from 'react';
import type { Problem } from '../../shared/base/problem';
import type { Progress } from '../../shared/base/work';
import type { ImportPreview, ImportRequest } from '../../shared/insight/import-preview';
import { useDocument } from '../state/document';
import { host, type Arriving } from '../state/host';
import { useJob } from '../state/query';
import { newTicket } from '../state/tickets';

interface Previewing {
  /** Its head, while it is arriving. */
  file: string;
  /** The latest that there is, which may be for earlier settings. */
  preview?: ImportPreview;
  /** Whether that is of a large file's first rows, and the rest is being read. */
  isPartial: boolean;
  /** Of all the rows, for these settings. */
  result?: ImportPreview;
  progress?: Progress;
  failure?: Problem;
}

/** Changes when the user comes back from a program that wrote the file. */
function useVersionOf(file: string): string | undefined {
  const [known, setKnown] = useState<{ file: string; version: string }>();
  useEffect(() => {
    const look = (): void =>
      void host
        .versionOfFiles([file], useDocument.getState().path)
        .then((version) => setKnown({ file, version }));
    look();
    addEventListener('focus', look);
    return () => removeEventListener('focus', look);
  }, [file]);
  return known?.file === file ? known.version : undefined;
}

interface Arrival {
  file: string;
  /** Set while `file` is only the head. */
  head?: string;
  isLost?: boolean;
}

function useArrival(given: string | Arriving, isHeadRead: boolean): Arrival {
  const [arrived, setArrived] = useState<{ whole?: string }>();
  useEffect(() => {
    if (isHeadRead && typeof given !== 'string') void given.whole().then((whole) => setArrived({ whole }));
  }, [given, isHeadRead]);
  if (typeof given === 'string') return { file: given };
  if (arrived?.whole !== undefined) return { file: arrived.whole };
  return { file: given.head, head: given.head, isLost: arrived !== undefined };
}

const LOST: Problem = {
  message: 'The file did not reach Tidemark whole. Choose it from its folder instead.',
};

/** Reads a file with the chosen settings, and again when they or the file change. */
export function usePreview(
  given: string | Arriving,
  chosen: Record<string, unknown>,
  before: ImportRequest['before'],
): Previewing {
  const [first, setFirst] = useState<{ found?: ImportPreview }>();
  const { file, head, isLost } = useArrival(given, first !== undefined);
  const version = useVersionOf(file);
  const { start, cancel, result, progress, problem } = useJob('import');
  const [whole, setWhole] = useState(result);
  if (result && result !== whole) setWhole(result);
  const isRead = useEffectEvent(() => whole !== undefined);

  useEffect(() => {
    if (version === undefined) return undefined;
    const { key, ...source } = chosen;
    const request = { source: { file, ...source }, key: key as string | null | undefined, before };
    if (isRead()) return start(request);
    let isLatest = true;
    cancel();
    void host
      .firstPreview(newTicket(), request, { path: useDocument.getState().path, head })
      .catch(() => undefined)
      .then((found) => {
        if (!isLatest) return;
        setFirst({ found });
        if (head === undefined) start(request);
      });
    return () => void (isLatest = false);
  }, [start, cancel, file, head, version, before, chosen]);

  const failure = isLost ? LOST : problem;
  const partial = whole || failure ? undefined : first?.found;
  return { file, preview: whole ?? partial, isPartial: partial !== undefined, result, progress, failure };
}
