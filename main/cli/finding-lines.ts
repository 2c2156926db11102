import type { RunResult } from '../../shared/insight/result';

export function findingLines(findings: RunResult['findings']): string[] {
  return findings.map((finding) => `${finding.severity}: ${findingText(finding)}`);
}

export function findingText({ code, node, line, message }: RunResult['findings'][number]): string {
  return `${message} (${code}${node ? ` at ${node}` : ''}${line ? `, line ${line}` : ''})`;
}
