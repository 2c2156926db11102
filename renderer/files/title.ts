import { documentName } from '../../shared/graph/document-name';
import { currentDocument, useDocument } from '../state/document';

export function followTitle(): void {
  useDocument.subscribe(() => {
    const open = currentDocument();
    document.title = `${open.unsaved ? '• ' : ''}${documentName(open)} – Tidemark`;
  });
}
