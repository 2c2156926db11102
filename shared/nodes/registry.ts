import type { PipelineNode } from '../model/pipeline';
import { readSettings } from '../model/read-settings';
import { dedupe } from './dedupe';
import { enrich } from './enrich';
import { filter } from './filter';
import { join } from './join';
import { keyBy } from './key-by';
import { map } from './map';
import type { NodeType } from './node-type';
import { sink } from './sink';
import { source } from './source';
import { trailing } from './trailing';
import { union } from './union';
import { watermark } from './watermark';
import { window } from './window';

/** In the order of the palette. */
export const NODE_TYPES: readonly NodeType[] = [
  source,
  watermark,
  filter,
  map,
  keyBy,
  union,
  window,
  join,
  enrich,
  trailing,
  dedupe,
  sink,
];

export function nodeType(name: string): NodeType | undefined {
  return NODE_TYPES.find((type) => type.name === name);
}

export function isNodeType(name: string): boolean {
  return nodeType(name) !== undefined;
}

/** A node's type and settings in a few words. The summary is empty while the settings cannot be read. */
export function describeNode(node: PipelineNode): { title: string; summary: string } {
  const type = nodeType(node.type);
  const settings = type && readSettings(type.settings, node).parsed;
  return { title: type?.title ?? node.type, summary: settings ? type.summary(settings) : '' };
}
