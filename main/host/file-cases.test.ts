import { test } from 'vitest';
import { finish } from '../../shared/base/work';
import { runPipeline } from '../../shared/engine/run';
import { resultOf } from '../../shared/insight/result';
import { CASES, expectCase, readCases } from '../../shared/testing/cases';
import { EventFiles } from './event-files';

test.each(['imports', 'dumps', 'mistakes', 'diagnoses'].flatMap(readCases))(
  '$name',
  ({ pipeline, expected }) => {
    const loader = new EventFiles().loader(`${CASES}case.tidemark.json`);
    expectCase(resultOf(finish(runPipeline(pipeline, loader))), expected);
  },
);
