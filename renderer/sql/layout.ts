import { withValue } from '../../shared/schema/edits';
import type { Pipeline, PipelineNode } from '../../shared/schema/pipeline';
import { COLUMN, ROW, type Position } from '../canvas/card-size';
import { freePlace, placed } from '../canvas/layout';

/** Where each node of the plan was. One that only has a new name is still the same card. */
function formerPlaces(before: Pipeline, { nodes }: Pipeline): Map<string, Position> {
  const old = placed(before).nodes;
  const isAlike = old.length === nodes.length && old.every(({ type }, index) => type === nodes[index]!.type);
  return new Map(
    nodes.flatMap((node, index) => {
      const isRenamed = isAlike && nodes.every(({ id }) => id !== old[index]!.id);
      const former = old.find(({ id }) => id === node.id) ?? (isRenamed ? old[index] : undefined);
      return former ? [[node.id, former.position!]] : [];
    }),
  );
}

const feedersOf = ({ edges }: Pipeline, id: string): string[] =>
  edges.filter(({ to }) => to === id).map(({ from }) => from);

/** The x of each node that is new, or that new ones push along. Feeders come first. */
function columnsToTake(plan: Pipeline, former: ReadonlyMap<string, Position>): Map<string, number> {
  const taken = new Map<string, number>();
  const left = Math.min(...[...former.values()].map(({ x }) => x));
  /** The x that a node had, or for a new one, that of the old node that it follows. */
  const anchors = new Map<string, number>();
  const visit = (id: string): void => {
    if (anchors.has(id)) return;
    const [feeders, was] = [feedersOf(plan, id), former.get(id)?.x];
    feeders.forEach(visit);
    anchors.set(id, was ?? Math.max(...feeders.map((feeder) => anchors.get(feeder)!)));
    // A wire that went back to the left leads to the next band of a wrapped graph, which stays where it is.
    const pushing = feeders.filter(
      (from) => was === undefined || (taken.has(from) && anchors.get(from)! < was),
    );
    const x = Math.max(
      was ?? left,
      ...pushing.map((from) => (taken.get(from) ?? former.get(from)!.x) + COLUMN),
    );
    if (x !== was) taken.set(id, x);
  };
  for (const { id } of plan.nodes) visit(id);
  return taken;
}

/**
 * A new plan in the layout of the one before it: a card moves only to make room for a new one.
 * A plan that is mostly new gets no positions, and so is tidied.
 */
export function planLaidOut(before: Pipeline, plan: Pipeline): Pipeline {
  if (plan.nodes === before.nodes) return plan;
  const former = formerPlaces(before, plan);
  const at = (node: PipelineNode, position?: Position): PipelineNode =>
    withValue(node, ['position'], position);
  if (former.size * 2 <= plan.nodes.length) return { ...plan, nodes: plan.nodes.map((node) => at(node)) };

  const columns = columnsToTake(plan, former);
  const top = Math.min(...[...former.values()].map(({ y }) => y));
  const settled = new Map(
    plan.nodes.flatMap((node) => (columns.has(node.id) ? [] : [[node.id, at(node, former.get(node.id))]])),
  );
  for (const [id, x] of columns) {
    const others = [...settled.values()];
    const beside = former.get(id) ?? settled.get(feedersOf(plan, id)[0] ?? '')?.position;
    // A new source may push every other card along, and then starts the top row.
    const y = beside?.y ?? Math.max(top, ...others.map(({ position }) => position!.y + ROW));
    const node = plan.nodes.find((each) => each.id === id)!;
    settled.set(id, at(node, freePlace(others, { x, y })));
  }
  return { ...plan, nodes: plan.nodes.map(({ id }) => settled.get(id)!) };
}
