import { useMemo } from 'react';
import type { Problem, TextRange } from '../../shared/base/problem';
import { problemInWords } from '../../shared/graph/problem-words';
import type { Pipeline } from '../../shared/schema/pipeline';
import { rangeOf, readScript } from '../../shared/sql';
import { useChecked } from '../state/checked';
import { useDocument } from '../state/document';
import { asEdited } from './script-text';

/** What stops a script from running, and the SQL at fault in the editor's offsets. */
export interface Mistake {
  /** Only for an error of the script itself, such as "line 3, column 5". Any other is of the run, at a node. */
  place?: string;
  cause: string;
  ranges: readonly TextRange[];
}

function mistakeIn(pipeline: Pipeline, ofRun: Problem | undefined): Mistake | undefined {
  if (!pipeline.script?.trim()) return undefined;
  const script = asEdited(pipeline.script);
  const { problem, ranges } = readScript(script);
  if (problem)
    return {
      place: problem.place ?? '',
      cause: problem.message,
      ranges: problem.inScript ? [problem.inScript] : [],
    };
  if (ofRun?.node === undefined) return undefined;
  const column = ofRun.column === undefined ? undefined : rangeOf(script, ofRun);
  const own = column ? [column] : ranges.get(ofRun.node);
  return own && { cause: problemInWords(ofRun, pipeline), ranges: own };
}

export function useMistake(): Mistake | undefined {
  const pipeline = useDocument((state) => state.pipeline);
  const ofRun = useChecked((checked) => checked.problems[0]);
  return useMemo(() => mistakeIn(pipeline, ofRun), [pipeline, ofRun]);
}
