import { Plus, X } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { parseDuration, roughDuration } from '../../shared/base/duration';
import { asText } from '../../shared/base/values';
import { formatNumber } from '../../shared/base/words';
import { ROUND_DURATIONS } from '../../shared/input/profile';
import { nodesOf, parseValues, withPoint, type Axis } from '../../shared/insight/what-if/axes';
import type { Suggestion, SweepPoint } from '../../shared/insight/what-if/sweep';
import { valueAt } from '../../shared/schema/edits';
import { overwrite } from '../files/gate';
import { useAnswer } from '../state/query';
import { isCurrent, isStale, useRun } from '../state/run';
import { Button } from '../ui/Button';
import { JobStatus } from '../ui/JobStatus';
import { Select } from '../ui/Select';
import { Toolbar } from '../ui/TabbedPanel';
import { Empty, OutOfDate } from '../ui/Text';
import { VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { SweepChart, type SweepMeasure } from './SweepChart';
import { basisOf, settingOf, startSweep, sweepJob, useSweep, type Chosen } from './sweeping';
import './sweep.css';

const LATENCY: SweepMeasure = {
  title: 'Latency to fire',
  of: (point) => point.latency,
  text: roughDuration,
  steps: ROUND_DURATIONS,
};
const STATE: SweepMeasure = { title: 'Peak state', of: (point) => point.peakState, text: formatNumber };
const LOST: SweepMeasure = { title: 'Rows lost', of: (point) => point.late, text: formatNumber };
const WRONG: SweepMeasure = { title: 'Wrong windows', of: (point) => point.wrongWindows, text: formatNumber };
const WRONG_ROWS: SweepMeasure = {
  title: 'Wrong rows',
  of: (point) => point.wrongRows ?? 0,
  text: formatNumber,
};

/** What the points lose, and what they pay. A time to live loses in its own way, and most tables wait for nothing. */
function measuresOf(points: readonly SweepPoint[] = []): [losses: SweepMeasure[], costs: SweepMeasure[]] {
  const windows = points[0]?.noWindows ? [] : [WRONG];
  if (points.every(({ wrongRows }) => wrongRows === undefined))
    return [
      [LOST, ...windows],
      [LATENCY, STATE],
    ];
  const shows = ({ of }: SweepMeasure): boolean => points.some(of);
  return [
    [WRONG_ROWS, ...[LOST].filter(shows), ...windows],
    [...[LATENCY].filter(shows), STATE],
  ];
}

/** A sweep that replays no more frames than this follows each edit by itself. */
const QUICK_FRAMES = 500_000;
const NOTHING_SWEPT = { axes: [] as Axis[], basis: '' };

const label = ({ value }: SweepPoint): string => [value].flat().map(asText).join(' + ');

export function SweepView(): ReactNode {
  const { answer: suggestions, from } = useAnswer('sweepSuggestions', undefined);
  const runnable = useRun((run) => isCurrent(run) && run.shown!.ticket === from);
  if (!suggestions) return null;
  return suggestions.length > 0 ? (
    <Sweep suggestions={suggestions} runnable={runnable} />
  ) : (
    <Empty>Add a watermark, a window or another node with state, and its settings can be swept here.</Empty>
  );
}

/** The suggestion that each line of the form stands for, with the values that were typed. */
function axesOf(chosen: readonly Chosen[], suggestions: readonly Suggestion[]): Suggestion[] {
  return chosen.map(({ setting, text }) => {
    const suggestion = suggestions.find((each) => settingOf(each) === setting)!;
    return { ...suggestion, values: text === undefined ? suggestion.values : parseValues(text) };
  });
}

function Sweep({ suggestions, runnable }: { suggestions: Suggestion[]; runnable: boolean }): ReactNode {
  const { pipeline, overview } = useRun((run) => run.shown)!;
  const files = useRun((run) => run.files);
  const stale = useRun(isStale);
  const { loss, swept: { axes: swept, basis } = NOTHING_SWEPT, ...form } = useSweep();
  const latest = useStore(sweepJob);
  const options = Object.fromEntries(suggestions.map((each) => [settingOf(each), each.title]));
  // A setting goes with its node.
  const left = form.chosen.filter(({ setting }) => Object.hasOwn(options, setting));
  const chosen = left.length > 0 ? left : [{ setting: settingOf(suggestions[0]!) }];
  const setChosen = (next: Chosen[]): void => useSweep.setState({ chosen: next });
  const axes = axesOf(chosen, suggestions);
  const textAt = (index: number): string => chosen[index]!.text ?? axes[index]!.values.map(asText).join(', ');
  function start(): void {
    // Suggestions move with the pipeline, but the form must go on showing what was swept.
    setChosen(chosen.map(({ setting }, index) => ({ setting, text: textAt(index) })));
    startSweep(axes);
  }
  // Points are shown only under the settings that they are of.
  const isOfForm = swept.map(settingOf).join() === axes.map(settingOf).join();
  const job = isOfForm ? latest : { ...latest, result: undefined, progress: undefined, problem: undefined };

  const now = useMemo(() => basisOf(pipeline, files, swept), [pipeline, files, swept]);
  const outdated = swept.length > 0 && now !== basis;
  const runs = swept.reduce((product, { values }) => product * values.length, 1);
  const isQuick = runs * overview.lastFrame <= QUICK_FRAMES;
  const repeats = outdated && runnable && isQuick && isOfForm;
  useEffect(() => (repeats ? startSweep(swept) : undefined), [repeats, swept]);

  const take = (point: SweepPoint): void =>
    overwrite(`Took ${label(point)} for ${axes.map(({ title }) => title).join(' + ')}.`, (before) =>
      withPoint(before, swept, point.value),
    );
  const current = job.result?.find(
    ({ value }) =>
      !outdated &&
      swept.every(
        ({ node, path }, index) =>
          (parseDuration(valueAt(nodesOf(pipeline, { node, path })[0] ?? pipeline.run, path)) ?? 0) ===
          parseDuration([value].flat()[index]),
      ),
  );
  const others = suggestions.filter((each) => settingOf(each) !== chosen[0]!.setting);
  const second = others.find(({ path }) => path[0] === 'allowedLateness') ?? others[0];
  const [losses, costs] = measuresOf(job.result);
  const up = losses.find(({ title }) => title === loss) ?? losses[0]!;
  const columns: TableColumn<SweepPoint>[] = [
    {
      title: axes.map(({ title }) => title).join(' + '),
      width: `${1 + axes.length}fr`,
      cell: (point) =>
        `${label(point)}${point === current ? ' (now)' : ''}${point.restartLoop ? ', restart loop' : ''}`,
    },
    ...[...losses, ...costs].map(({ title, of, text }): TableColumn<SweepPoint> => ({
      title,
      width: '1fr',
      align: 'right',
      cell: (point) => (of(point) === null ? 'none fired' : text(of(point)!)),
    })),
  ];
  return (
    <>
      <form
        className="sweep-form"
        onSubmit={(event) => {
          event.preventDefault();
          start();
        }}
      >
        {chosen.map(({ setting }, index) => (
          <div key={index} className="row row-wrap">
            <Select
              aria-label={`Setting ${index + 1}`}
              options={options}
              value={setting}
              onChoose={(next) => setChosen(chosen.with(index, { setting: next }))}
            />
            <input
              className="input"
              aria-label={`Values of setting ${index + 1}`}
              required
              value={textAt(index)}
              onChange={({ target }) => setChosen(chosen.with(index, { setting, text: target.value }))}
            />
            {index > 0 ? (
              <Button icon={X} onClick={() => setChosen(chosen.slice(0, 1))}>
                Only one
              </Button>
            ) : (
              <>
                {chosen.length === 1 && second && (
                  <Button icon={Plus} onClick={() => setChosen([...chosen, { setting: settingOf(second) }])}>
                    And another
                  </Button>
                )}
                <Button look="primary" type="submit">
                  Sweep
                </Button>
              </>
            )}
          </div>
        ))}
      </form>
      {job.result && outdated && !repeats && (
        <OutOfDate action={<Button onClick={start}>Sweep again</Button>}>
          The pipeline or its rows have changed since this sweep.
        </OutOfDate>
      )}
      {job.result ? (
        <div className="shell-view" data-stale={outdated} inert={outdated || stale}>
          <Toolbar>
            <Select
              className="input sweep-loss"
              aria-label="What is lost"
              options={Object.fromEntries(losses.map(({ title }) => [title, title]))}
              value={up.title}
              onChoose={(next) => useSweep.setState({ loss: next })}
            />
          </Toolbar>
          <div className="sweep-charts">
            {costs.map((across) => (
              <SweepChart
                key={across.title}
                points={job.result!}
                across={across}
                up={up}
                label={label}
                current={current}
                onTake={take}
              />
            ))}
          </div>
          <VirtualTable
            label="Sweep"
            columns={columns}
            rows={job.result}
            onPick={take}
            isPicked={(point) => point === current}
          />
        </div>
      ) : job.progress || job.problem ? (
        <JobStatus job={job} retry={start} />
      ) : (
        <Empty>
          A sweep runs the pipeline once for each value, and plots what is lost against what it costs. Click a
          point to take its value.
        </Empty>
      )}
    </>
  );
}
