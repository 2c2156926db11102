import { Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { toMermaid, type Annotations } from '../../shared/export/mermaid';
import { documentName } from '../../shared/graph/document-name';
import type { Pipeline } from '../../shared/schema/pipeline';
import { useDocument } from '../state/document';
import { host } from '../state/host';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { Empty } from '../ui/Text';
import { tell } from '../ui/Toasts';
import { fileStem } from './paths';
import { saveAs } from './save-as';

let drawings = 0;

/** Mermaid is large, so it loads when first wanted. Its picture is shown as an image, in which nothing can run. */
async function draw(text: string): Promise<string> {
  const { default: mermaid } = await import('mermaid');
  const theme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'neutral';
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    theme,
  });
  const { svg } = await mermaid.render(`mermaid-${drawings++}`, text);
  const picture = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg')!;
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
}

export function showMermaid(pipeline: Pipeline, notes?: Annotations): Promise<void> {
  const name = fileStem(documentName({ pipeline, path: useDocument.getState().path }));
  return openDialog(() => <MermaidDialog text={toMermaid(pipeline, notes)} name={name} />);
}

function MermaidDialog({ text, name }: { text: string; name: string }): ReactNode {
  const [preview, setPreview] = useState<{ image?: string; failure?: string }>({});
  useEffect(() => {
    draw(text).then(
      (image) => setPreview({ image }),
      (error: Error) => setPreview({ failure: error.message }),
    );
  }, [text]);
  const footer = (
    <>
      <Button
        onClick={() =>
          void saveAs({ title: 'Save the diagram', name: `${name}.mmd`, extensions: ['mmd'] }, text)
        }
      >
        Save to a file…
      </Button>
      <Button
        look="primary"
        icon={Copy}
        onClick={() => void host.copyText(text).then(() => tell('Copied the diagram.'))}
      >
        Copy
      </Button>
    </>
  );
  return (
    <Dialog title="Export as Mermaid" width={880} footer={footer}>
      <div className="files-preview">
        {preview.image ? (
          <img src={preview.image} alt="The pipeline as a flowchart" />
        ) : (
          <Empty>{preview.failure ? `No preview: ${preview.failure}` : 'Drawing…'}</Empty>
        )}
      </div>
      <textarea className="input files-source" aria-label="Mermaid text" readOnly value={text} />
    </Dialog>
  );
}
