// To reach a limit takes long, and much memory. So a node that looks set to pass one is first rehearsed: the job is
// run as far as that node, which only counts. The count is exact, so no job is refused on a guess.

import { finish, type Work } from '../base/work';
import type { OperatorContext } from '../operator/context';
import type { Operator } from '../operator/operator';
import { upstreamOf, type GraphNode } from '../schema/graph';
import { Recorder } from '../trace/recorder/recorder';
import type { Records } from '../trace/records';
import type { RunInput } from '../trace/run-input';

type Create = (context: OperatorContext) => Operator;

/** Makes what takes the place of a node's operator. */
export type StandIn = (context: OperatorContext, own: Create) => Operator;

interface Company {
  model: (recorder: Recorder) => Work<void>;
  /** The nodes that have been rehearsed, in a run or in any rehearsal of it. */
  rehearsed: Set<GraphNode>;
}

const companies = new WeakMap<Recorder, Company>();
const casts = new WeakMap<RunInput, { node: GraphNode; needed: Set<GraphNode>; standIn: StandIn }>();

/** Says how to run a recorder's job again. Without that, its limits hold only as they are reached. */
export function allowRehearsals(recorder: Recorder, model: Company['model']): void {
  companies.set(recorder, { model, rehearsed: new Set() });
}

/** Runs the job as far as a node, with a stand-in for that. Once for each node. */
export function rehearse(recorder: Recorder, node: GraphNode, standIn: StandIn): void {
  const company = companies.get(recorder);
  if (!company || company.rehearsed.has(node)) return;
  company.rehearsed.add(node);
  const input = { ...recorder.input };
  casts.set(input, { node, needed: new Set(upstreamOf(node)), standIn });
  const rehearsal = new Recorder(input, 'results');
  companies.set(rehearsal, company);
  finish(company.model(rehearsal));
}

const IDLE: Operator = { onRecord() {} };

/** A node's plan as it is in a rehearsal, if that is what the input is for. */
export function asCast<Plan extends { create(context: OperatorContext): Operator }>(
  input: RunInput,
  node: GraphNode,
  plan: Plan,
): Plan {
  const cast = casts.get(input);
  if (!cast || cast.needed.has(node)) return plan;
  const own: Create = (context) => plan.create(context);
  return {
    ...plan,
    create: node === cast.node ? (context: OperatorContext) => cast.standIn(context, own) : () => IDLE,
  };
}

/** The operator itself, but its records are only counted: one of each shape stands for all, and none is sent. */
export function counting(onMade: () => void): StandIn {
  return (context, own) => {
    const samples: number[] = [];
    const make: Records['make'] = (shape, time, parents, values, change) => {
      onMade();
      return (samples[shape] ??= context.records.make(shape, time, parents, values, change));
    };
    const copy: Records['copy'] = (shape, parent, values, part, time) => {
      onMade();
      return (samples[shape] ??= context.records.copy(shape, parent, values, part, time));
    };
    const fire: OperatorContext['fire'] = (_record, from, _cause, closing) => {
      if (closing !== undefined) context.entries.close(from, closing);
    };
    const records = withOwn(context.records, { make, copy });
    return own(withOwn(context, { records, fire, emit() {}, update() {} }));
  };
}

function withOwn<Whole extends object>(whole: Whole, own: Partial<Whole>): Whole {
  return Object.assign(Object.create(whole) as Whole, own);
}
