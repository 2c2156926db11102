import { count } from '../../base/words';
import type { JobWriter } from '../../codegen/job-writer';
import type { SinkSettings } from '../../nodes/sink/type';

/** A user's text in Markdown. */
const plain = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#|&!~]|(?<=\w)[:.@](?=\S)/g, '\\$&');

function endsOf({ slugs, logs }: JobWriter): string[] {
  return [...slugs].map(([node, slug]) => {
    const topics = logs.find((log) => log.node === node)?.topics;
    if (topics)
      return `| source ${plain(node.name)} | \`data/${slug}.jsonl\` | ${plain(topics.join(', '))} | \`--${slug}.topic\` |`;
    const { delivery } = node.settings as SinkSettings;
    const target =
      delivery === 'webhook' ? `none | \`--${slug}.url\`, required` : `${slug} | \`--${slug}.topic\``;
    return `| ${delivery} sink ${plain(node.name)} | \`out/${slug}/\` | ${target} |`;
  });
}

function parallelismOf({ pinned, run }: JobWriter): string {
  const exceptions = [...pinned].map(
    ([{ name, settings }, why]) =>
      `- ${plain(name)} has ${count((settings.parallelism as number | undefined) ?? 1, 'subtask')}. ${why}\n`,
  );
  return `The job's parallelism is \`--parallelism\`, else that of \`flink run -p\` or the cluster if it is above 1, else the pipeline's ${run.graph.run.parallelism}. A source takes no more of it than it had partitions in the pipeline, since a subtask with no partition holds the watermark back; \`--source-parallelism\` overrides that for every Kafka source. Rows without a key stay on the subtasks that they come from, or merge into one, and so keep their order.
${exceptions.length > 0 ? `\n${exceptions.join('')}` : ''}`;
}

export function readmeOf(job: JobWriter, title: string, id: string): string {
  const jar = `target/${id}-1.0-SNAPSHOT.jar`;
  const notes = job.notes.map((note) => `- ${plain(note)}\n`).join('');
  return `# ${plain(title)}

A Flink job exported by Tidemark. \`Pipeline.java\` has the graph, \`records/\` its types, and \`support/\` the parts that Flink does not bring. It needs Java 17 and Maven.

\`\`\`sh
mvn test                # replays data/ on a local cluster, and checks every result
mvn compile exec:exec   # reads data/ and writes out/; give arguments with -Dargs="…"
mvn package
flink run ${jar} --kafka localhost:9092 --checkpoints s3://BUCKET/${id}
\`\`\`

Git ignores \`data/\` and the files in \`src/test/resources/\` that come from your rows. Without them the project builds, and its test is skipped.
${notes && `\n## Before you deploy\n\n${notes}`}
## Sources and sinks

| | On files | Topic | Change it with |
| --- | --- | --- | --- |
${endsOf(job).join('\n')}

| Argument | Gives |
| --- | --- |
| \`--input\`, \`--output\` | the folders of a job on files |
| \`--kafka\` | the brokers |
| \`--kafka-config\` | a file of client properties, such as those for TLS and SASL |
| \`--kafka.NAME\` | one property, over the file's. Here or there, \`consumer.NAME\` and \`producer.NAME\` are for those clients alone |
| \`--group\` | the consumer group, by default \`${id}\` |

Keep passwords in the file, since arguments show in process lists and in Flink's logs. It is read where the job is submitted, but key stores that it names must be on every node.

A transactional sink is exactly once, and the others at least once. An idempotent sink keys its messages by its id fields, for a compacted topic. Transactional ids start with the group and the sink's name, then a digest of those, the job and its topic arguments. **Give each deployment its own \`--group\`:** two with the same group share their offsets, and if all else is the same too, abort each other's transactions.

## Stop and resume

Checkpoints go to \`--checkpoints\`, else to the cluster's \`execution.checkpointing.dir\`, or without a cluster to \`checkpoints/\`. The last one is kept when the job fails or is cancelled, until you delete it.

\`\`\`sh
flink stop --savepointPath SAVEPOINTS JOB_ID   # prints the savepoint's path
flink run -s PATH ${jar} ARGUMENTS
\`\`\`

\`PATH\` is that savepoint, or the newest \`CHECKPOINTS/JOB_ID/chk-N\` that has a \`_metadata\` file. Without a cluster, give it as \`--resume PATH\`. Keep the group and the topics; the parallelism may change. Resume within the transaction timeout, or Kafka aborts writes that still await their commit.

**Submitted without a path, the job has no state.** It starts at the group's committed offsets, or at the earliest if there are none, so what its windows and joins held is lost, and the first results are incomplete. \`--start earliest\` works everything out again and writes it again; \`--start latest\` reads only what is new.

## Parallelism

${parallelismOf(job)}
## Good to know

- A row is one JSON object, with its message's timestamp, partition, offset, key and topic under \`kafka\` unless it has such a field. Its types come from the rows in \`data/\`: a field that they lack is not read, and a missing one is null.
- A message is skipped if it is a tombstone or no JSON object, as Avro and Protobuf are, or has no readable event time, or a value that does not fit its field's type (any value fits text). Each subtask logs that at most once a minute, and on Kafka counts it in the metric \`skippedMessages\`: alert on it. A sum or an average passes over text that is no number.
- A file is one partition and is read at full speed, so watermarks, idleness and timers do not fall as they did when the rows first arrived, and fewer rows may be late. The test does keep the partitions and the arrival times. Files appear at checkpoints and at the end.
- Generic types are disabled, so a type that would need Kryo fails the job as it starts.
`;
}
