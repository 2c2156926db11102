// Dropped files that a browser is still handing over. They are not in the document yet, so they are shown and taken back here.

import { create } from 'zustand';

export interface Upload {
  readonly name: string;
  /** Its place among all files given, by drop or by choice. */
  readonly turn: number;
  /** How many steps Undo could take back when it began. */
  readonly steps: number;
  readonly controller: AbortController;
}

interface UploadState {
  uploads: readonly Upload[];
  /** The large ones, by the id of the table that waits for each. */
  awaited: ReadonlyMap<string, Upload>;
}

/** The reason for an abort that the user did not ask for. The other files of its drop then go on. */
export const NOT_NEEDED = 'not needed';

export const useUploads = create<UploadState>(() => ({ uploads: [], awaited: new Map() }));

let turns = 0;
/** By table, the turn of the last file that it was given. */
const lastTurns = new Map<string, number>();

export const nextTurn = (): number => ++turns;

export function beginUpload(name: string, turn: number, steps: number): Upload {
  const upload = { name, turn, steps, controller: new AbortController() };
  useUploads.setState(({ uploads }) => ({ uploads: [...uploads, upload] }));
  return upload;
}

/** It has arrived, or a dialog shows it from now on. */
export function endUpload(upload: Upload): void {
  useUploads.setState(({ uploads, awaited }) => ({
    uploads: uploads.filter((other) => other !== upload),
    awaited: new Map([...awaited].filter(([, other]) => other !== upload)),
  }));
}

export function cancelUpload(upload: Upload, reason?: typeof NOT_NEEDED): void {
  upload.controller.abort(reason);
  endUpload(upload);
}

/** Whether a file may go to this table: the last one given wins, whichever arrives first. The table waits for `large`. */
export function claimTable(table: string, turn: number, large?: Upload): boolean {
  if (turn < (lastTurns.get(table) ?? 0)) return false;
  lastTurns.set(table, turn);
  const { awaited } = useUploads.getState();
  const earlier = awaited.get(table);
  if (large) useUploads.setState({ awaited: new Map(awaited).set(table, large) });
  if (earlier) cancelUpload(earlier, NOT_NEEDED);
  return true;
}

export const useUploadFor = (table: string): Upload | undefined =>
  useUploads(({ awaited }) => awaited.get(table));

/** The latest that a table waits for. */
export const useAwaitedUpload = (): Upload | undefined =>
  useUploads(({ awaited }) => [...awaited.values()].at(-1));

export const readingInWords = ({ name }: Upload): string => `Reading ${name}…`;
