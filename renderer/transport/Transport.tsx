import { ChevronDown, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration, SECOND } from '../../shared/base/duration';
import { plainText } from '../../shared/base/sentence';
import { formatTime } from '../../shared/base/time-text';
import { formatNumber } from '../../shared/base/words';
import type { Overview } from '../../shared/query/replay/overview';
import { CrashButton } from '../faults/CrashButton';
import { useFirstPicture } from '../state/first-picture';
import { useMoment } from '../state/moment';
import { isStale, useRun } from '../state/run';
import { Button, IconButton } from '../ui/Button';
import { keysText } from '../ui/command';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { Sentence } from '../ui/Text';
import { JUMPS } from './commands';
import { jumpTo, speedFor, SPEEDS, step, togglePlay, usePlayback, type Speed } from './playback';
import { Scrubber } from './Scrubber';
import './transport.css';

/** About as many characters as two lines hold in a small window. */
const LONG_SENTENCE = 280;

export function Transport(): ReactNode {
  // The run before is of other rows than the first picture above it.
  const isPartial = useFirstPicture(({ shown }) => shown?.isOver === false);
  const overview = useRun((run) => (isPartial ? undefined : run.shown?.overview));
  const stale = useRun(isStale);
  const moment = useMoment((state) => state.moment);
  const playing = usePlayback((playback) => playback.playing);
  const ready = overview !== undefined && moment !== undefined;
  const time = ready ? formatTime(moment.at, overview.style) : '';
  return (
    <footer className="transport" data-stale={stale}>
      <fieldset className="transport-buttons" aria-label="Replay" disabled={!ready}>
        <IconButton
          icon={ChevronFirst}
          label="Previous pane"
          hint="Shift ←"
          onClick={() => void jumpTo('pane', -1)}
        />
        <IconButton icon={ChevronLeft} label="Step back" hint="←" onClick={() => step(-1)} />
        <IconButton
          look="primary"
          className="transport-play"
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          hint="Space"
          onClick={() => void togglePlay()}
        />
        <IconButton icon={ChevronRight} label="Step forward" hint="→" onClick={() => step(1)} />
        <IconButton
          icon={ChevronLast}
          label="Next pane"
          hint="Shift →"
          onClick={() => void jumpTo('pane', 1)}
        />
      </fieldset>
      {ready && (
        <>
          <Scrubber
            lastFrame={overview.lastFrame}
            valueText={`Frame ${moment.frame} of ${overview.lastFrame}, ${time}`}
          />
          <div className="transport-side">
            <span className="transport-clock numeric" title="Processing time">
              <b>{time}</b> {overview.style.zone.split('/').at(-1)!.replaceAll('_', ' ')}
            </span>
            <JumpMenu />
            <SpeedMenu overview={overview} />
            <CrashButton />
          </div>
          <p className="transport-count numeric">
            Frame <b>{formatNumber(moment.frame)}</b> of {formatNumber(overview.lastFrame)}
          </p>
          {/* A screen reader could not keep up with the playing. */}
          <output
            className="transport-sentence"
            data-long={plainText(moment.sentence).length > LONG_SENTENCE}
            aria-label="Narration"
            aria-live={playing ? 'off' : 'polite'}
          >
            <Sentence of={moment.sentence} />
          </output>
        </>
      )}
    </footer>
  );
}

function JumpMenu(): ReactNode {
  return (
    <Menu
      align="end"
      trigger={
        <Button>
          Jump <ChevronDown aria-hidden />
        </Button>
      }
    >
      {JUMPS.map(({ to, name, next }) => (
        <MenuItem key={to} hint={keysText(next)} onSelect={() => void jumpTo(to, 1)}>
          Next {name}
        </MenuItem>
      ))}
      <MenuSeparator />
      {JUMPS.map(({ to, name, previous }) => (
        <MenuItem key={to} hint={keysText(previous)} onSelect={() => void jumpTo(to, -1)}>
          Previous {name}
        </MenuItem>
      ))}
    </Menu>
  );
}

const speedText = (speed: Speed): string => (speed === 'frames' ? 'Frames' : `${formatNumber(speed)}×`);

function SpeedMenu({ overview }: { overview: Overview }): ReactNode {
  const current = speedFor(
    overview,
    usePlayback((playback) => playback.chosen),
  );
  return (
    <Menu
      align="end"
      trigger={
        <Button aria-label={`Speed: ${speedText(current)}`}>
          {speedText(current)} <ChevronDown aria-hidden />
        </Button>
      }
    >
      {SPEEDS.map((speed) => (
        <MenuItem
          key={speed}
          checked={speed === current}
          hint={speed === 'frames' ? 'one at a time' : `${formatDuration(speed * SECOND)} a second`}
          onSelect={() => usePlayback.setState({ chosen: speed })}
        >
          {speedText(speed)}
        </MenuItem>
      ))}
    </Menu>
  );
}
