import { ChevronUp, FlaskConical, X, Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatDuration } from '../../shared/base/duration';
import { formatTime } from '../../shared/base/time-text';
import { withoutCrash } from '../../shared/insight/faults/faults';
import { withValue } from '../../shared/model/edits';
import { readSettings } from '../../shared/model/read-settings';
import { runSettings } from '../../shared/model/run-settings';
import { Setting, type Settings } from '../../shared/model/settings';
import { Form } from '../settings/Form';
import { edit } from '../state/document';
import { useQuery } from '../state/query';
import { isStale, useRun } from '../state/run';
import { goTo } from '../transport/playback';
import { Button, IconButton } from '../ui/Button';
import { Popover } from '../ui/Menu';
import { crashHere } from './crashing';
import { showCrashTest } from './CrashTestDialog';
import './faults.css';

const { downFor, parallelism } = (runSettings.faults.about.control as { settings: Settings }).settings;
const SETTINGS = {
  downFor: downFor as Setting<number>,
  parallelism: parallelism as Setting<number | undefined>,
};

/** Crashes the job at the cursor, and holds all else about crashes behind its arrow. */
export function CrashButton(): ReactNode {
  const [written, setWritten] = useState<object>({ downFor: '10s' });
  const [open, setOpen] = useState(false);
  const stale = useRun(isStale);
  const style = useRun((run) => run.shown!.overview.style);
  const crashes = useQuery('crashes', undefined) ?? [];
  const { parsed, problems } = readSettings(SETTINGS, written);
  return (
    <span className="crash-button">
      <Button
        icon={Zap}
        disabled={stale || !parsed}
        onClick={() => void crashHere(parsed!.downFor, parsed!.parallelism)}
      >
        Crash here
      </Button>
      <Popover
        label="Crashes"
        align="end"
        open={open}
        onOpenChange={setOpen}
        trigger={<IconButton look="plain" icon={ChevronUp} label="More about crashes" />}
      >
        <div className="crash-options">
          <Form
            settings={SETTINGS}
            written={written}
            scope={{ problems, write: (path, value) => setWritten(withValue(written, path, value)) }}
          />
          {crashes.map(({ at, downFor: down, frame }, index) => (
            <div key={index} className="row">
              <button type="button" className="pressable grow" onClick={() => goTo(frame ?? 0)}>
                Crash at {formatTime(at, style)}, down {formatDuration(down)}
              </button>
              <IconButton
                icon={X}
                label={`Remove crash ${index + 1}`}
                onClick={() => edit((pipeline) => withoutCrash(pipeline, index))}
              />
            </div>
          ))}
          <Button
            icon={FlaskConical}
            disabled={stale || !parsed}
            onClick={() => {
              setOpen(false);
              void showCrashTest(parsed);
            }}
          >
            Crash everywhere…
          </Button>
        </div>
      </Popover>
    </span>
  );
}
