import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { parseDuration, roughDuration } from '../../shared/base/duration';
import { asText } from '../../shared/base/values';
import { formatNumber } from '../../shared/base/words';
import {
  parseValues,
  withPoint,
  type Axis,
  type Suggestion,
  type SweepPoint,
} from '../../shared/insight/what-if/sweep';
import { valueAt } from '../../shared/model/edits';
import { edit, useDocument } from '../state/document';
import { useJob, useQuery } from '../state/query';
import { Button } from '../ui/Button';
import { JobStatus } from '../ui/JobStatus';
import { Segments, Select } from '../ui/Select';
import { Toolbar } from '../ui/TabbedPanel';
import { Empty } from '../ui/Text';
import { VirtualTable, type TableColumn } from '../ui/VirtualTable';
import { SweepChart, type SweepMeasure } from './SweepChart';
import './sweep.css';

const LATENCY: SweepMeasure = { title: 'Latency', of: (point) => point.latency, text: roughDuration };
const STATE: SweepMeasure = { title: 'Peak state', of: (point) => point.peakState, text: formatNumber };
const LOST: SweepMeasure = { title: 'Rows lost', of: (point) => point.late, text: formatNumber };
const WRONG: SweepMeasure = { title: 'Wrong windows', of: (point) => point.wrongWindows, text: formatNumber };

const label = ({ value }: SweepPoint): string => [value].flat().map(asText).join(' + ');

export function SweepView(): ReactNode {
  const suggestions = useQuery('sweepSuggestions', undefined);
  if (!suggestions) return null;
  return suggestions.length > 0 ? (
    <Sweep suggestions={suggestions} />
  ) : (
    <Empty>Add a watermark or a window, and its settings can be swept here.</Empty>
  );
}

function Sweep({ suggestions }: { suggestions: Suggestion[] }): ReactNode {
  const pipeline = useDocument((state) => state.pipeline);
  const [chosen, setChosen] = useState<{ title: string; text?: string }[]>([
    { title: suggestions[0]!.title },
  ]);
  const [swept, setSwept] = useState<Axis[]>([]);
  const [loss, setLoss] = useState<'lost' | 'wrong'>('lost');
  const job = useJob('sweep');
  const options = Object.fromEntries(suggestions.map(({ title }) => [title, title]));
  const axes = chosen.flatMap(({ title, text }) =>
    suggestions
      .filter((each) => each.title === title)
      .map((each) => ({ ...each, values: text === undefined ? each.values : parseValues(text) })),
  );
  const start = (): void => {
    setSwept(axes);
    job.start({ pipeline, axes });
  };
  const take = (point: SweepPoint): void => edit((now) => withPoint(now, swept, point.value));
  const current = job.result?.find(({ value }) =>
    swept.every(
      ({ node, path }, index) =>
        (parseDuration(valueAt(pipeline.nodes.find(({ id }) => id === node) ?? pipeline.run, path)) ?? 0) ===
        parseDuration([value].flat()[index]),
    ),
  );
  const second =
    suggestions.find(({ path }) => path[0] === 'allowedLateness' && path !== axes[0]?.path) ?? suggestions[1];
  const columns: TableColumn<SweepPoint>[] = [
    { title: 'Value', cell: (point) => `${label(point)}${point === current ? ' (now)' : ''}` },
    ...[LOST, WRONG, LATENCY, STATE].map(({ title, of, text }): TableColumn<SweepPoint> => ({
      title,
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
        {chosen.map(({ title, text }, index) => (
          <div key={index} className="row">
            <Select
              aria-label={`Setting ${index + 1}`}
              options={options}
              value={title}
              onChoose={(next) => setChosen(chosen.with(index, { title: next }))}
            />
            <input
              className="input"
              aria-label={`Values of setting ${index + 1}`}
              required
              value={text ?? axes[index]?.values.map(asText).join(', ') ?? ''}
              onChange={({ target }) => setChosen(chosen.with(index, { title, text: target.value }))}
            />
            {index > 0 ? (
              <Button icon={X} onClick={() => setChosen(chosen.slice(0, 1))}>
                Only one
              </Button>
            ) : (
              <>
                {chosen.length === 1 && second && (
                  <Button icon={Plus} onClick={() => setChosen([...chosen, { title: second.title }])}>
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
      {job.result ? (
        <>
          <Toolbar>
            <Segments
              label="What is lost"
              options={{ lost: 'Rows lost', wrong: 'Wrong windows' }}
              value={loss}
              onChoose={setLoss}
            />
          </Toolbar>
          <div className="sweep-charts">
            {[LATENCY, STATE].map((across) => (
              <SweepChart
                key={across.title}
                points={job.result!}
                across={across}
                up={loss === 'lost' ? LOST : WRONG}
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
        </>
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
