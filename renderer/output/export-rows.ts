import type { RowChoice, RowFormat } from '../../shared/export/rows';
import { nameOf, type Pipeline, type PipelineNode } from '../../shared/schema/pipeline';
import { fileStem } from '../files/paths';
import { saveAs, succeeded } from '../files/save-as';
import { useRun } from '../state/run';
import { useView } from '../state/view';
import { withProgress } from '../ui/with-progress';

export function sinksIn(pipeline: Pipeline | undefined): PipelineNode[] {
  return pipeline?.nodes.filter(({ type }) => type === 'sink') ?? [];
}

/** The sink that is watched, else the first. */
export function shownSink(
  pipeline: Pipeline | undefined,
  watched: string | undefined,
): PipelineNode | undefined {
  return sinksIn(pipeline).find(({ id }) => id === watched) ?? sinksIn(pipeline)[0];
}

export const FORMATS: Record<RowFormat, string> = { csv: 'CSV', jsonl: 'JSON Lines' };

/** `rows` says in words what `choice` saves. */
export function exportSink(format: RowFormat, rows: string, choice: RowChoice): Promise<boolean> {
  const { ticket, pipeline } = useRun.getState().shown!;
  const sink = shownSink(pipeline, useView.getState().watched)!;
  return saveAs(
    {
      title: `Save from ${nameOf(sink)}: ${rows}`,
      name: `${fileStem(nameOf(sink))}.${format}`,
      extensions: [format],
    },
    async () => {
      const outcome = await withProgress(`Exporting ${nameOf(sink)}`, 'exportRows', {
        run: ticket,
        sink: sink.id,
        format,
        ...choice,
      });
      return succeeded(outcome) ? outcome.value : undefined;
    },
  );
}
