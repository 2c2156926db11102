import { expect, test } from 'vitest';
import { finish } from '../base/work';
import { findingsOf } from '../insight/findings';
import { fixesFor } from '../insight/fixes';
import { withSetting } from '../schema/edits';
import { guessedPipeline, resultFor, runOf } from '../testing/pipelines';
import { inlineLoader } from './inline-loader';

/** 200 rows over some days of March 2019, in which New York's clocks change. */
function starter(days, timeZone) {
  const events = Array.from({ length: 200 }, (_, row) => ({
    ts: new Date(Date.UTC(2019, 2, 1) + (row * days * 86_400_000) / 200).toISOString().slice(0, 19),
  }));
  return guessedPipeline(inlineLoader, { events, eventTime: 'ts', timeZone });
}

function localStarts(pipeline, timeZone) {
  const clock = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  return new Set(resultFor(pipeline).sinks.results.map(({ record }) => clock.format(record.windowStart)));
}

test('daily windows run from midnight in the zone of the import', () => {
  expect(localStarts(starter(20, 'America/New_York'), 'America/New_York')).toEqual(new Set(['00:00']));
  expect(starter(20, undefined).nodes.at(-2).window).toEqual({ kind: 'tumbling', size: '1d' });
});

test.each([
  [5, 'America/New_York'],
  [1, 'Asia/Kolkata'],
])('over %d days, shorter windows also have a bound at midnight in %s', (days, zone) => {
  expect(localStarts(starter(days, zone), zone)).toContain('00:00');
});

test('a zone that is set on the source later raises a notice, whose fix moves the days', () => {
  const run = runOf(withSetting(starter(20, undefined), 'events', ['timeZone'], 'America/New_York'));
  const noticeIn = (each) => findingsOf(each).find(({ code }) => code === 'utc-days');
  expect(noticeIn(run).message).toContain('19:00 in America/New_York');
  const [fix] = finish(fixesFor(run, noticeIn(run), inlineLoader));
  expect(localStarts(fix.pipeline, 'America/New_York')).toEqual(new Set(['00:00']));
  expect(noticeIn(runOf(fix.pipeline))).toBeUndefined();
  expect(noticeIn(runOf(starter(20, undefined)))).toBeUndefined();
});
