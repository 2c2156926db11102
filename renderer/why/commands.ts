import { shownSink, sinksIn } from '../output/export-rows';
import { useRun } from '../state/run';
import { askAboutSink, useView } from '../state/view';
import type { Command } from '../ui/command';

export const commands: Command[] = [
  {
    id: 'why-sink',
    title: 'Why is this sink empty?',
    group: 'Analyse',
    enabled: () => sinksIn(useRun.getState().shown?.pipeline).length > 0,
    run() {
      const { pipeline, overview } = useRun.getState().shown!;
      const { watched } = useView.getState();
      const shown = shownSink(pipeline, watched)!.id;
      askAboutSink(shown === watched ? shown : (overview.emptySinks[0] ?? shown));
    },
  },
];
