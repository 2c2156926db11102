import { currentDocument, useDocument } from '../state/document';
import { documentName } from './documents';

export function followTitle(): void {
  useDocument.subscribe(() => {
    const open = currentDocument();
    document.title = `${open.unsaved ? '• ' : ''}${documentName(open)} – Tidemark`;
  });
}
