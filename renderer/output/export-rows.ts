import type { RowFormat } from '../../shared/export/rows';
import { nameOf, type Pipeline, type PipelineNode } from '../../shared/model/pipeline';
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

export function exportSink(format: RowFormat): Promise<boolean> {
  const { ticket, pipeline } = useRun.getState().shown!;
  const sink = shownSink(pipeline, useView.getState().watched)!;
  return saveAs(
    {
      title: `Save the rows of ${nameOf(sink)}`,
      name: `${fileStem(nameOf(sink))}.${format}`,
      extensions: [format],
    },
    async () => {
      const outcome = await withProgress(`Exporting ${nameOf(sink)}`, 'exportRows', {
        run: ticket,
        sink: sink.id,
        format,
      });
      return succeeded(outcome) ? outcome.value : undefined;
    },
  );
}
