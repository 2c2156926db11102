import { expect, test } from 'vitest';
import { countByCard } from '../../main/testing/pipelines';
import { scratch } from '../../main/testing/scratch';
import { version } from '../../package.json';
import { tidemark } from './tidemark';

test('--help lists the commands, and each has its own', () => {
  const files = scratch();
  expect(tidemark(files, '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/run .*export .*serve /s),
  });
  expect(tidemark(files, 'run', '--help').stdout).toContain('--events <file>');
  expect(tidemark(files, '--version').stdout).toBe(`${version}\n`);
});

test.each([
  ['serv a.json', /neither a command nor a file. Did you mean "serve"/],
  ['run', /missing required argument 'file'/],
  ['run a.json --jsn', /unknown option '--jsn' \(Did you mean --json/],
  ['run a.json --engine storm', /'storm' is invalid.*flink, spark/],
  ['run a.json', /a\.json: .* no such file/],
  ['run .', /\.: .* a folder/],
  ['export a.json', /--to/],
  ['serve --port 70000', /port/],
  ['serve a.json', /a\.json: .* no such file/],
  ['a.json', /a\.json: .* no such file/],
  ['--colour', /unknown option/],
])('"tidemark %s" exits 2 with one line', (line, cause) => {
  const { status, stdout, stderr } = tidemark(scratch(), ...line.split(' '));
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^tidemark: .*\n$/);
  expect(stderr).toMatch(cause);
});

test.each(['run', 'open'])('"tidemark %s" of a dump says where a dump goes', (command) => {
  const files = scratch();
  files.write('orders.jsonl', '{"id":1}\n{"id":2}\n');
  expect(tidemark(files, command, 'orders.jsonl')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^tidemark: orders\.jsonl: .*--table NAME=FILE.*"tidemark new".*\n$/),
  });
});

test('export prints a diagram or writes it, without reading any rows', () => {
  const files = scratch();
  files.write('job.json', countByCard({ file: 'elsewhere.csv' }));
  const { stdout } = tidemark(files, 'export', 'job.json', '--to', 'mermaid');
  expect(stdout).toMatch(/^flowchart LR\n.*n_win --> n_out\n$/s);
  expect(tidemark(files, 'export', 'job.json', '--to', 'mermaid', '--out', 'job.mmd').status).toBe(0);
  expect(files.read('job.mmd')).toBe(stdout);
});
