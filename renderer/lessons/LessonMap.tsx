import { Upload } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { pipelineOf, type Lesson } from '../../shared/lessons/lesson';
import { explainEdge } from '../../shared/graph/edge-words';
import { checkPipeline } from '../../shared/graph/check';
import { nameOf } from '../../shared/schema/pipeline';
import { nodeType } from '../../shared/nodes/types';
import { NodeIcon } from '../canvas/NodeIcon';
import { showMermaid } from '../files/MermaidDialog';
import { select, showCanvas } from '../state/view';
import { Button } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Section } from '../ui/Text';

/** The lesson's pipeline from top to bottom: why each node is there, and what each edge does. */
export function LessonMap({ lesson }: { lesson: Lesson }): ReactNode {
  const { scene, notes } = lesson.map;
  const pipeline = useMemo(() => pipelineOf(lesson, scene), [lesson, scene]);
  const { streams } = checkPipeline(pipeline);
  const purposes = pipeline.nodes.map(({ id, type }) => notes[id] ?? nodeType(type)!.purpose);
  const words = pipeline.edges.map((_, index) => explainEdge(pipeline, index, streams[index]));
  const terms = words.map(({ carries, direction, effect, consequence }) =>
    Object.entries({ Protocol: carries, Direction: direction, Effect: effect, Consequence: consequence }),
  );
  const annotations = {
    nodes: purposes.map((purpose) => [purpose]),
    edges: terms.map((each) => each.map(([term, text]) => `${term}: ${text}`)),
  };
  return (
    <Section>
      <Button icon={Upload} onClick={() => void showMermaid(pipeline, annotations)}>
        Export as Mermaid…
      </Button>
      <div>
        {pipeline.nodes.map((node, index) => (
          <div key={node.id}>
            <button
              type="button"
              className="card stack lesson-option"
              onClick={() => {
                select([node.id]);
                showCanvas();
              }}
            >
              <b className="row">
                <NodeIcon type={node.type} /> {nameOf(node)}
              </b>
              <span className="soft">
                <Glossed text={purposes[index]!} />
              </span>
            </button>
            <div className="lesson-edges" data-ends={pipeline.edges.every(({ from }) => from !== node.id)}>
              {pipeline.edges.map(
                (edge, at) =>
                  edge.from === node.id && (
                    <details key={at} className="small">
                      <summary>
                        {words[at]!.direction} · {words[at]!.routing}
                      </summary>
                      <dl className="facts">
                        {terms[at]!.flatMap(([term, text]) => [
                          <dt key={term}>{term}</dt>,
                          <dd key={text}>{text}</dd>,
                        ])}
                      </dl>
                    </details>
                  ),
              )}
            </div>
          </div>
        ))}
      </div>
    </Section>
  );
}
