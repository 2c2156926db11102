import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadInput } from '../../base/problem';
import { fileEvents, inlineEvents, refusal } from '../../testing/sources';

const csv = (cells) => `ts\tk\n${cells.map((cell) => `${cell}\ta\n`).join('')}`;
const times = (cells, written = {}) => [...fileEvents(csv(cells), written).eventTimes];
const iso = (cells, written = {}) => times(cells, written).map((time) => new Date(time).toISOString());
const notes = (cells, written = {}) =>
  fileEvents(csv(cells), written).notes.map((note) => `${note.code} ${note.severity}`);

test.each([
  '2026-03-14T13:05:09Z',
  '2026-03-14 13:05:09',
  '2026-03-14t13:05:09z',
  '2026-03-14 13:05:09,000',
  '2026-03-14T13:05:09.000999999Z',
  '2026-03-14T18:35:09+05:30',
  '2026-03-14 14:05:09+01',
  '2026-03-14 08:05:09 -0500',
  '2026-03-14 13:05:09 UTC',
  '2026-03-14 13:05:09 +0000 UTC',
  '2026-03-14T14:05:09+01:00[Europe/Berlin]',
  '2026-03-14 14:05:09 Europe/Berlin',
  '20260314T130509Z',
  '2026/3/14 13:05:09',
  '14/03/2026 13:05:09',
  '3/14/26, 1:05:09\u202fPM',
  '14.03.2026 13:05:09',
  '14-Mar-26 13:05:09',
  'March 14th, 2026 at 1:05:09 p.m.',
  'Mar 14, 2026 @ 13:05:09.000',
  'Sat, 14 Mar 2026 13:05:09 GMT',
  'Sat Mar 14 06:05:09 PDT 2026',
  'Sat Mar 14 2026 14:05:09 GMT+0100 (Central European Standard Time)',
  '14/Mar/2026:13:05:09 +0000',
  '1773493509',
  '1773493509.0009',
  '1773493509000',
  '1.773493509e12',
  '1773493509000999',
  '1773493509000999999',
])('%s', (cell) => expect(iso([cell])).toEqual(['2026-03-14T13:05:09.000Z']));

test.each([
  '2026-02-29',
  '2026-13-01 00:00:00',
  '2026-03-14 25:00:00',
  '2026-03-14 13:05:09 CST',
  'soon',
  '1e300',
  '7',
])('%s among dates is unreadable', (cell) =>
  expect(refusal(() => times(['2026-03-14', cell, '2026-03-15'])).place).toBe('line 3'),
);

test('every spelling of an instant gives that instant, with the digits below a millisecond cut off', () => {
  const instant = fc.integer({ min: 1e11, max: 9e12 });
  fc.assert(
    fc.property(instant, fc.constantFrom('000000', '999999', '500000'), (ms, below) => {
      const seconds = `${Math.floor(ms / 1000)}.${String(ms).slice(-3)}`;
      const text = new Date(ms).toISOString().replace('Z', `${below}Z`);
      for (const cell of [
        seconds,
        seconds + below.slice(3),
        seconds + below,
        ms + below.slice(3),
        ms + below,
        text,
      ]) {
        expect(times([cell]), cell).toEqual([ms]);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('dates agree with Date from the year 1 to 9999', () => {
  const dates = fc.sample(
    fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }),
    { seed: 6, numRuns: 3000 },
  );
  expect(times(dates.map((date) => date.toISOString()))).toEqual(dates.map(Number));
});

test('times before 1970 are cut towards the past', () => {
  expect(times(['-1000000000.0005', '-1000000000'])).toEqual([-1000000000001, -1000000000000]);
  expect(times(['-1500'], { timeFormat: 'microseconds' })).toEqual([-2]);
});

test('the median decides the unit in a file; inline numbers are milliseconds', () => {
  expect(times([1773493509, 5, 1773493510])).toEqual([1773493509000, 5000, 1773493510000]);
  expect([
    ...inlineEvents({ eventTime: 'ts', events: [{ ts: 1773493509 }, { ts: '12' }] }).eventTimes,
  ]).toEqual([1773493509, 12]);
});

test('text without a zone is read in timeZone, through its clock changes', () => {
  const cells = ['2019-03-10 01:30:00', '2019-03-10 03:30:00', '2019-11-03 01:30:00', '2019-07-01T00:00:00Z'];
  expect(iso(cells, { timeZone: 'America/New_York' }).map((text) => text.slice(11, 16))).toEqual([
    '06:30',
    '07:30',
    '05:30',
    '00:00',
  ]);
});

test('day and month are told apart by any row, or asked for', () => {
  expect(iso(['01/02/2026', '13/02/2026'])[0]).toMatch('2026-02-01');
  expect(iso(['01/02/2026', '01/13/2026'])[0]).toMatch('2026-01-02');
  expect(fileEvents('ts,at\n01/02/2026,13/02/2026\n', { arrivalTime: 'at' }).eventTimes[0]).toBe(
    Date.UTC(2026, 1, 1),
  );
  expect(refusal(() => times(['01/01/2026', '01/02/2026'], { skipUnreadable: true }))).toMatchObject({
    place: 'line 3',
    setting: ['timeFormat'],
    message: expect.stringContaining('cannot be told apart in "01/02/2026"'),
  });
  expect(iso(['01/02/2026'], { timeFormat: 'month-first' })[0]).toMatch('2026-01-02');
  expect([iso(['01.02.2026'])[0].slice(0, 10), notes(['01.02.2026'])]).toEqual([
    '2026-02-01',
    ['date-order notice'],
  ]);
  expect(refusal(() => times(['13/02/2026', '02/14/2026'])).message).toMatch('when read day-first');
});

test.each([
  ['dd/MM/yyyy HH:mm', '01/02/2026 13:05'],
  ['M/d/yy h:mm a', '2/1/26 1:05 PM'],
  ['yyyyMMddHHmmss', '20260201130500'],
  ["yyyy-dd-MM'T'HH.mm.ss.SSSXXX", '2026-01-02T14.05.00.000+01:00'],
  ['dd/MM/yyyy', '2026-02-01T13:05:00Z'],
  ['spreadsheet', '46054.54513888889'],
])('timeFormat %s', (timeFormat, cell) =>
  expect(iso([cell], { timeFormat })).toEqual(['2026-02-01T13:05:00.000Z']),
);

test('a wrong timeFormat is refused with the cause', () => {
  expect(refusal(() => times([1], { timeFormat: 'secnds' })).message).toMatch('Did you mean "seconds"?');
  expect(refusal(() => times([1], { timeFormat: 'yyyy-mm-dd HH:mm' })).message).toMatch('MM is the month');
});

test('any timeFormat is used or refused as bad input', () => {
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.constantFrom(..."yMdHhmsSaEXT'/-.([\\*? ".split('')),
        minLength: 1,
        maxLength: 16,
      }),
      (timeFormat) => {
        try {
          expect(times(['2026-02-01T00:00:00Z'], { timeFormat })).toHaveLength(1);
        } catch (error) {
          if (!(error instanceof BadInput)) throw error;
        }
      },
    ),
    { seed: 7, numRuns: 1000 },
  );
});

test('time-unit is raised for 1970, the far future and numbers that a job must convert', () => {
  expect(notes([1000, 4000])).toEqual(['time-unit notice']);
  expect(notes([1773493509], { timeFormat: 'milliseconds' })).toEqual(['time-unit warning']);
  expect(notes([20260314130509])).toEqual(['time-unit warning']);
  expect(notes([1773493509, 1773493509000, 1773493510000])).toEqual(['time-unit warning']);
  expect(notes(Array(10).fill('1.77349E+12'))).toEqual(['time-unit warning']);
  expect(notes([1773493509, 1773493510])).toEqual(['time-unit notice']);
  expect(notes([1773493509000, 1773493510000])).toEqual([]);
  expect(notes([1000, 4000], { timeFormat: 'milliseconds' })).toEqual([]);
  expect(notes([1000, 4000], { timeFormat: 'seconds' })).toEqual(['time-unit notice']);
  expect(notes(['1970-01-19 08:00:01'])).toEqual(['time-unit warning']);
  expect(notes(['1970-01-01 00:00:05'])).toEqual(['time-unit notice']);
  expect(notes(['2569-03-14 08:00:01'])).toEqual(['time-unit warning']);
  expect(notes(['2026-03-14 08:00', '1970-01-01 00:00', '2026-03-14 08:01'])).toEqual(['time-unit warning']);
  expect(notes(['1971-01-19 08:00:01'])).toEqual([]);
  expect(notes(['1906-04-18 05:12:00'])).toEqual([]);
  expect(inlineEvents({ eventTime: 'ts', events: [{ ts: 1000 }] }).notes).toEqual([]);
});
