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
import type { Size } from '../ui/use-size';
import { fileStem } from './paths';
import { saveAs } from './save-as';

/** At the least its words can just be read, so a larger picture scrolls. At the most they match the screen's. */
const SCALE = { least: 0.65, most: 0.8 };

let drawings = 0;

interface Picture extends Size {
  url: string;
}

/** Mermaid is large, so it loads when first wanted. Its picture is shown as an image, in which nothing can run. */
async function draw(text: string): Promise<Picture> {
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
  const { width, height } = picture.viewBox.baseVal;
  return {
    url: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`,
    width,
    height,
  };
}

export function showMermaid(pipeline: Pipeline, notes?: Annotations): Promise<void> {
  const name = fileStem(documentName({ pipeline, path: useDocument.getState().path }));
  return openDialog(() => (
    <MermaidDialog text={toMermaid(pipeline, notes)} name={name} tall={notes !== undefined} />
  ));
}

/** A diagram with notes runs from top to bottom, so it is `tall`, and has its text beside it. */
function MermaidDialog({ text, name, tall }: { text: string; name: string; tall: boolean }): ReactNode {
  const [{ image, failure }, setPreview] = useState<{ image?: Picture; failure?: string }>({});
  useEffect(() => {
    draw(text).then(
      (drawn) => setPreview({ image: drawn }),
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
    <Dialog title="Export as Mermaid" width={1040} footer={footer}>
      <div className="files-mermaid" data-tall={tall}>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
        <div className="files-preview" role="region" aria-label="Preview" tabIndex={0}>
          {image ? (
            <img
              src={image.url}
              alt="The pipeline as a flowchart"
              style={{
                minWidth: image.width * SCALE.least,
                maxWidth: image.width * SCALE.most,
                aspectRatio: image.width / image.height,
              }}
            />
          ) : (
            <Empty>{failure ? `No preview: ${failure}` : 'Drawing…'}</Empty>
          )}
        </div>
        <textarea className="input files-source" aria-label="Mermaid text" readOnly value={text} />
      </div>
    </Dialog>
  );
}
