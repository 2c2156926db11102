import { ChevronUp, FlaskConical, X, Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatDuration } from '../../shared/base/duration';
import { formatTime } from '../../shared/base/time-text';
import { withoutCrash } from '../../shared/insight/faults/faults';
import { withValue } from '../../shared/schema/edits';
import { Form } from '../settings/Form';
import { edit, useDocument } from '../state/document';
import { useQuery } from '../state/query';
import { isStale, useRun } from '../state/run';
import { goTo } from '../transport/playback';
import { Button, IconButton } from '../ui/Button';
import { Popover } from '../ui/Menu';
import { crashForm, useCrashOptions } from './crash-options';
import { crashHere } from './crashing';
import { showCrashTest } from './CrashTestDialog';
import './faults.css';

/** Crashes the job at the cursor, and holds all else about crashes behind its arrow. */
export function CrashButton(): ReactNode {
  const written = useCrashOptions((options) => options.written);
  const pipeline = useDocument((state) => state.pipeline);
  const [open, setOpen] = useState(false);
  const stale = useRun(isStale);
  const style = useRun((run) => run.shown!.overview.style);
  const crashes = useQuery('crashes', undefined) ?? [];
  const { settings, parsed, problems } = crashForm(pipeline, written);
  return (
    <span className="crash-button">
      <Button icon={Zap} disabled={stale || !parsed} onClick={() => void crashHere()}>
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
            settings={settings}
            written={written}
            scope={{
              problems,
              write: (path, value) => useCrashOptions.setState({ written: withValue(written, path, value) }),
            }}
          />
          {crashes.map(({ at, downFor: down, frame }, index) => (
            <div key={index} className="row">
              <button type="button" className="pressable grow" onClick={() => goTo(frame ?? 0)}>
                Crash at {formatTime(at, style)}, down {formatDuration(down)}
              </button>
              <IconButton
                icon={X}
                label={`Remove crash ${index + 1}`}
                disabled={stale}
                onClick={() => edit((now) => withoutCrash(now, index))}
              />
            </div>
          ))}
          <Button
            icon={FlaskConical}
            disabled={stale || !parsed}
            onClick={() => {
              setOpen(false);
              void showCrashTest();
            }}
          >
            Crash everywhere…
          </Button>
        </div>
      </Popover>
    </span>
  );
}
