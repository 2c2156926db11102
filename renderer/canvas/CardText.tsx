import { useMemo, type ReactNode } from 'react';
import { formatTime } from '../../shared/base/time-text';
import { describeNode } from '../../shared/nodes/types';
import { nameOf, type PipelineNode } from '../../shared/schema/pipeline';
import { useMoment } from '../state/moment';
import { isStale, useRun } from '../state/run';
import { readingInWords, useUploadFor } from '../state/uploads';
import { NodeIcon } from './NodeIcon';

/** What a card keeps longest comes first. See `fitting.ts`. */
const RANK = {
  name: 1,
  cause: 2,
  watermark: 2,
  count: 3,
  summary: 4,
  icon: 5,
  moreCause: 6,
  moreCounts: 6,
  moreSummary: 7,
  longText: 8,
  spacing: 9,
};

/** A user's own text of more letters than this is shortened, so that it does not take the whole card. */
const LONG = 28;
/** Their summary is the user's own text, which would mean something else without one of its parts. */
const QUOTING = new Set(['source', 'filter', 'map', 'keyBy']);

/** All that is written on a card. `cause` is why the node cannot run. */
export function CardText({ node, cause }: { node: PipelineNode; cause?: string }): ReactNode {
  const { title, summary: own } = useMemo(() => describeNode(node), [node]);
  const upload = useUploadFor(node.id);
  const summary = upload ? readingInWords(upload) : own;
  const name = nameOf(node);
  return (
    <div className="node-text" data-fit data-rank={RANK.spacing}>
      <div className="node-head">
        <p className="node-name">
          <i data-rank={RANK.icon}>
            <NodeIcon type={node.type} />
          </i>
          <Own text={name} rank={RANK.name} />
        </p>
        {cause === undefined && (
          <p className="node-summary faint" title={summary} data-rank={RANK.summary}>
            {QUOTING.has(node.type) ? (
              <Own text={summary || title} />
            ) : (
              <Parts text={summary || title} rank={RANK.moreSummary} />
            )}
          </p>
        )}
      </div>
      {cause === undefined ? <Numbers id={node.id} /> : <Cause cause={cause} />}
    </div>
  );
}

/** As much as fits: all of it, its first sentence, or only that there is one. */
function Cause({ cause }: { cause: string }): ReactNode {
  const [gist, rest] = cause.split(/(?<=\.)( [A-Z].*)/s);
  return (
    <p className="node-problem">
      <span data-rank={RANK.cause}>
        {gist}
        <span data-rank={RANK.moreCause}>{rest}</span>
      </span>
      <span className="node-verdict">Cannot run</span>
    </p>
  );
}

function Own({ text, rank }: { text: string; rank?: number }): ReactNode {
  const isLong = text.length > LONG;
  return (
    <span className="node-own" data-long={isLong} data-rank={isLong ? RANK.longText : rank}>
      {text}
    </span>
  );
}

/** A line such as "3 held · 15s lateness". It wraps between its parts, and all but the first may be left out. */
function Parts({ text, rank }: { text: string; rank: number }): ReactNode {
  // The zone is a part too, in "1d tumbling, Europe/Paris · count, sum n". A list of aggregates is one.
  const [first, ...rest] = text.split(/( · |(?<!·.*), (?=.*·))/);
  const parts = rest.flatMap((joint, index) => (index % 2 ? [] : [{ joint, words: rest[index + 1] }]));
  return (
    <>
      {first}
      {parts.map(({ joint, words }, index) => (
        <span key={index} data-rank={rank}>
          {joint}
          <span className="node-part">{words}</span>
        </span>
      ))}
    </>
  );
}

function Numbers({ id }: { id: string }): ReactNode {
  const status = useMoment(({ moment }) => moment?.nodes.get(id));
  const style = useRun((run) => run.shown?.overview.style);
  const stale = useRun(isStale);
  if (!status || !style || stale) return <div className="node-numbers" />;
  const watermark = status.watermark === undefined ? undefined : formatTime(status.watermark, style);
  return (
    <div className="node-numbers numeric">
      {watermark && (
        <p className="node-watermark" title={`Its watermark: ${watermark}`} data-rank={RANK.watermark}>
          {!style.dated && <NodeIcon type="watermark" />}
          <span>{watermark}</span>
        </p>
      )}
      {status.lines.map((line, index) => (
        <p key={index} className="node-count" title={line} data-rank={index ? RANK.moreCounts : RANK.count}>
          <Parts text={line} rank={RANK.moreCounts} />
        </p>
      ))}
    </div>
  );
}
