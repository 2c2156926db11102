import { say, toned } from '../../base/sentence';
import { count } from '../../base/words';
import type { Narrator } from './step';

export const batch: Narrator = ({ run, subject }) => {
  const { number, rows } = run.batches[subject]!;
  return say`${toned('strong', `Batch ${number}`)} began, with ${count(rows, 'row')} to read.`;
};

export const batchEnd: Narrator = ({ run, subject }) =>
  say`${toned('strong', `Batch ${run.batches[subject]!.number}`)} is complete.`;
