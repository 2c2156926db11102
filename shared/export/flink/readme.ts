import type { JobWriter } from '../../codegen/job-writer';
import type { SinkSettings } from '../../nodes/sink/type';

/** A user's text in Markdown. */
const plain = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#|&!~]|(?<=\w)[:.@](?=\S)/g, '\\$&');

export function readmeOf(job: JobWriter, title: string, id: string): string {
  const ends = [...job.slugs].map(([node, slug]) => {
    if (node.type.inputs === 'none')
      return `| source ${plain(node.name)} | \`data/${slug}.jsonl\` | \`--${slug}.topic\` |`;
    const { delivery } = node.settings as SinkSettings;
    return `| ${delivery} sink ${plain(node.name)} | \`out/${slug}/\` | \`--${slug}.${delivery === 'webhook' ? 'url` (required)' : 'topic`'} |`;
  });
  return `# ${plain(title)}

A Flink job exported by Tidemark. \`Pipeline.java\` has the graph, \`records/\` its types, and \`support/\` the parts that Flink does not bring. It needs Java 17 and Maven.

\`\`\`sh
mvn test                    # replays data/ on a local cluster, and checks every result
mvn compile exec:exec       # reads data/ and writes out/
mvn package                 # target/${id}-1.0-SNAPSHOT.jar, for \`flink run\`
mvn compile exec:exec -Dargs="--kafka localhost:9092"
\`\`\`

| | On files | With \`--kafka\` |
| --- | --- | --- |
${ends.join('\n')}

A topic is named as its file is unless you say otherwise. Other arguments: \`--input\` and \`--output\` (folders), \`--group\` (the consumer group and transaction prefix), \`--parallelism\` (keyed operators) and \`--source-parallelism\` (every Kafka source; a subtask that gets no partition holds the watermark back, unless it can go idle). Give the cluster a checkpoint directory.

## Good to know

- A row is one JSON object. Its types come from the rows in \`data/\`: a field that they lack is not read, a missing one is null, and a value of another type fails the job.
- A file is one partition and is read at full speed, so watermarks, idleness and timers do not fall as they did when the rows first arrived, and fewer rows may be late. The test does keep the partitions and the arrival times.
- On Kafka a transactional sink is exactly once, and the others at least once. An idempotent sink keys its messages by its id fields, for a compacted topic. Files appear at checkpoints and at the end.
${job.notes.map((note) => `- ${plain(note)}\n`).join('')}`;
}
