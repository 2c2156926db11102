import type { ReactNode } from 'react';
import { capitalise, count, formatNumber } from '../../shared/base/words';
import type { KeyGroup } from '../../shared/insight/faults/subtasks';
import { formatBytes, formatShare } from '../../shared/insight/health/units';
import { withRunSetting } from '../../shared/schema/edits';
import { edit } from '../state/document';
import { useQuery } from '../state/query';
import { useWatched } from '../state/run';
import { useView } from '../state/view';
import { goTo } from '../transport/playback';
import { Button } from '../ui/Button';
import { Select } from '../ui/Select';
import { Empty, Sentence } from '../ui/Text';
import { useSize } from '../ui/use-size';

const CELL = 13;
const LINE = 24;

function setParallelism(parallelism: number): void {
  edit((pipeline) => withRunSetting(pipeline, ['parallelism'], parallelism));
}

/** A keyed node's subtasks at the cursor: their key groups, load and state. */
export function SubtasksView(): ReactNode {
  const frame = useView((view) => view.frame);
  const found = useQuery('subtasks', { node: useWatched(), frame });
  if (!found) return <Empty>Only a node after a keyBy runs as several subtasks.</Empty>;
  const { sentence, subtasks, groups, scaling, word, rescales, nodes, node } = found;
  const most = Math.max(1, ...subtasks.map(({ records }) => records));
  return (
    <div className="subtasks">
      <div className="view-head">
        <p>
          <Sentence of={sentence} />
        </p>
        {nodes.length > 1 && (
          <Select
            aria-label="Node"
            options={Object.fromEntries(nodes.map(({ id, name }) => [id, name]))}
            value={node}
            onChoose={(id) => useView.setState({ watched: id })}
          />
        )}
        {rescales.length > 0 && (
          <Button onClick={() => goTo(rescales.find((each) => each > frame) ?? rescales[0]! - 1)}>
            {rescales.some((each) => each > frame) ? 'Go to the rescale' : 'Go back before it'}
          </Button>
        )}
      </div>
      {scaling.length > 0 && (
        <div className="view-head">
          <span className="faint small">Parallelism, and the busiest subtask's share:</span>
          {scaling.map(({ parallelism, share }) => (
            <Button
              key={parallelism}
              look={parallelism === subtasks.length ? 'plain' : 'quiet'}
              aria-label={`Run with parallelism ${parallelism}`}
              onClick={() => setParallelism(parallelism)}
            >
              <b>{parallelism}</b>
              <span className="faint small">{formatShare(share)}</span>
            </Button>
          ))}
        </div>
      )}
      {groups.length > 0 && <KeyGroups groups={groups} subtasks={subtasks.length} />}
      <table className="plain-table">
        <thead>
          <tr>
            <th>{capitalise(word)}</th>
            <th colSpan={2}>Records taken</th>
            <th>Busiest key</th>
            <th>State</th>
          </tr>
        </thead>
        <tbody>
          {subtasks.map(({ records, entries, bytes, key }, index) => (
            <tr key={index}>
              <td>{index}</td>
              <td>{formatNumber(records)}</td>
              <td className="subtasks-load" aria-hidden>
                <div style={{ width: `${(100 * records) / most}%` }} />
              </td>
              <td>{key}</td>
              <td>
                {formatNumber(entries)} held · {formatBytes(bytes)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A group keeps its column and sits on its subtask's line, so a restore at another parallelism slides it up or down. */
function KeyGroups({ groups, subtasks }: { groups: readonly KeyGroup[]; subtasks: number }): ReactNode {
  const [ref, { width }] = useSize();
  const step = Math.min(CELL, (width - 70) / groups.length);
  const line = Math.max(4, Math.min(LINE, 200 / subtasks));
  return (
    <div
      ref={ref}
      className="subtasks-groups"
      role="img"
      aria-label={`${groups.length} key groups over ${count(subtasks, 'subtask')}`}
      style={{ height: subtasks * line + 20 }}
    >
      {line >= 14 &&
        Array.from({ length: subtasks }, (_, index) => (
          <span
            key={index}
            className="faint small"
            style={{ top: index * line, lineHeight: `${line * 0.75}px` }}
          >
            Subtask {index}
          </span>
        ))}
      {groups.map(({ subtask, before, records, key }, group) => (
        <i
          key={group}
          title={`Key group ${group}: ${count(records, 'record')}${key && `, most of ${key}`}`}
          data-used={records > 0}
          data-moved={before !== subtask}
          style={{ left: 70 + group * step, width: step - 1, top: subtask * line, height: line * 0.75 }}
        />
      ))}
      <span className="faint small" style={{ left: 70, bottom: 0 }}>
        Key groups 0 to {groups.length - 1}. Dark ones have had records
        {groups.some(({ subtask, before }) => before !== subtask) && '; blue ones moved at the last restore'}.
      </span>
    </div>
  );
}
