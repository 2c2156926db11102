import { BadInput } from '../base/problem';
import { finish } from '../base/work';
import { schemaOf } from '../schema/settings';
import { inMemory } from '../input/formats/format';
import { readTable } from '../input/formats/read-table';
import { inlineLoader } from '../input/inline-loader';
import { readEvents } from '../input/read-events';
import { sourceSettings } from '../input/source-settings';

export const settingsOf = (written) => schemaOf(sourceSettings).parse(written);

export const byteSource = (content) => inMemory('events', new Uint8Array(Buffer.from(content)));

export function tableOf(content, written = {}) {
  return finish(readTable(byteSource(content), settingsOf(written)));
}

export const allRows = (table) => Array.from({ length: table.length }, (_, row) => table.row(row));

export const rowsOf = (content, written = {}) => allRows(tableOf(content, written));

export function fileEvents(content, written = {}) {
  return finish(readEvents(tableOf(content, written), settingsOf({ eventTime: 'ts', ...written })));
}

export const inlineEvents = (written) => finish(inlineLoader.events(settingsOf(written)));

/** The problem that `action` is refused with. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof BadInput) return error.problem;
    throw error;
  }
  throw new Error('It was not refused.');
}
