import { Download, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { downloadCopy } from '../files/saving';
import { useConnection } from '../state/host';
import { Button } from '../ui/Button';

/** Shown in a browser while its server is gone. */
export function HostLost(): ReactNode {
  if (useConnection((state) => state.connected)) return null;
  return (
    <div className="shell-obstacle" role="alert">
      <Unplug aria-hidden className="tone-dropped" />
      <p>
        <b>Tidemark has stopped,</b> so runs, saves, imports and lessons wait. Keep this page open and run{' '}
        <code>tidemark serve --port {location.port}</code>: it then carries on, with your edits.
      </p>
      <Button icon={Download} onClick={downloadCopy}>
        Download a copy
      </Button>
    </div>
  );
}
