import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useDocument } from '../../state/document';
import { useView } from '../../state/view';
import type { Mistake } from '../mistake';
import { useSummons } from '../panel';
import { ScriptEditor } from './script-editor';
import './editor.css';

const currentScript = (): string | undefined => useDocument.getState().pipeline.script;

/** All of CodeMirror is behind this file, which is loaded when the panel first opens. */
export default function Editor({ mistake }: { mistake: Mistake | undefined }): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<ScriptEditor>();
  const script = useDocument(({ pipeline }) => pipeline.script);
  const nodes = useView((view) => view.nodes);
  const summons = useSummons((state) => state.summons);

  useLayoutEffect(() => {
    const made = new ScriptEditor(parent.current!, currentScript() ?? '');
    // At once, since a render may come after the next keystroke, and would then take that back.
    const stop = useDocument.subscribe(({ pipeline }, before) => {
      if (pipeline.script !== undefined && pipeline.script !== before.pipeline.script)
        made.showScript(pipeline.script);
    });
    setEditor(made);
    return () => {
      stop();
      made.destroy();
    };
  }, []);
  useEffect(() => editor?.light(nodes), [editor, nodes, script]);
  useEffect(() => editor?.showMistake(mistake), [editor, mistake]);
  useEffect(() => {
    if (!editor || !summons) return;
    editor.focus(summons.at);
    useSummons.setState({ summons: undefined });
  }, [editor, summons]);
  return <div ref={parent} />;
}
