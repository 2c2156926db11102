import type { JobWriter } from '../codegen/job-writer';
import type { ScriptWriter } from '../codegen/sql/script-writer';
import type { Advisor } from '../explanation/advisor';
import type { Explainer, StateExplainer, WindowExplainer } from '../explanation/explainer';
import type { Operators } from '../operator/plan';
import type { GraphNode } from '../schema/graph';
import type { NodeType } from '../schema/node-type';
import type { Settings } from '../schema/settings';

/** What a node type does, and says about it. Only the host loads this; the renderer needs no more than its `NodeType`. */
export interface Behaviour<S extends Settings = Settings> {
  operators: Operators<S>;
  explainer: Explainer<S>;
  /** Writes its part of a Flink job. Throws `BadInput` for settings that do not export. */
  java(job: JobWriter, node: GraphNode<S>): void;
  /** Writes its part of a Flink SQL script. Throws `BadInput` for settings that SQL cannot say. */
  sql(script: ScriptWriter, node: GraphNode<S>): void;
}

export interface StatefulBehaviour<S extends Settings = Settings> extends Behaviour<S> {
  explainer: StateExplainer<S>;
  advisor: Advisor<S>;
}

export interface WindowBehaviour<S extends Settings = Settings> extends StatefulBehaviour<S> {
  explainer: WindowExplainer<S>;
}

/** What a type must provide, given the state that it declares. */
export type BehaviourOf<Type extends NodeType> = Type['state'] extends undefined
  ? Behaviour<Type['settings']>
  : Type['state'] extends { holds: 'window' }
    ? WindowBehaviour<Type['settings']>
    : StatefulBehaviour<Type['settings']>;
