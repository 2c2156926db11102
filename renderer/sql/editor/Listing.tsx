import type { ReactNode } from 'react';
import { coloured } from './language';
import './editor.css';

/** A script to read, in the editor's colours. It is loaded when first shown, as the editor is. */
export default function Listing({ script }: { script: string }): ReactNode {
  return coloured(script).map(({ text, className }, at) => (
    <span key={at} className={className}>
      {text}
    </span>
  ));
}
