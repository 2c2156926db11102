import type { Context, Operator } from '../operator/operator';
import { duration, type Parsed, type Settings } from './settings';
import type { Stream } from './stream';
import type { Checker } from '../graph/checker';

/** All that Tidemark knows about one type of node. The palette, the form and the reference follow from it. */
export interface NodeType<S extends Settings = Settings> {
  /** As a file writes it. */
  name: string;
  title: string;
  group: 'Input' | 'Transform' | 'Stateful' | 'Output';
  /** Why such a node exists, in a sentence or two. */
  purpose: string;
  /** `sides` is a `left` and a `right`. */
  inputs: 'none' | 'one' | 'many' | 'sides';
  outputs: 'none' | 'main' | 'main and late';
  /** Whether it runs as several subtasks when its input is keyed. */
  scales: boolean;
  settings: S;
  /** The settings of a node fresh from the palette. */
  starter: Readonly<Record<string, unknown>>;
  /** Its settings in a few words, for the canvas. */
  summary(settings: Parsed<S>): string;
  /** What leaves it, given what enters. Settings that cannot work on these inputs are refused here. */
  stream(settings: Parsed<S>, inputs: readonly Stream[], check: Checker): Stream;
  operator(settings: Parsed<S>, context: Context): Operator;
}

const cost = duration('Cost', 'The processing time that it spends on each record.').or(0).advanced();

/** Adds what every node has. */
export function defineNode<S extends Settings>(type: NodeType<S>): NodeType<S> {
  return { ...type, settings: { ...type.settings, cost } };
}
