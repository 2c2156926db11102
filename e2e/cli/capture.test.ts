import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../main/testing/scratch';
import { tidemark } from './tidemark';

// No line here names a broker. Those that do are in e2e/real-engines/capture.
test.each([
  ['', /No broker is named/],
  ['--topic a', /--out/],
  ['--out a.jsonl', /--topic/],
  ['--topic a --out a.jsonl --last 5 --live 5s', /--last.*cannot be used with.*--live/],
  ['--topic a --out a.jsonl --from soon', /"soon" is not a time/],
  ['--config gone.properties', /gone\.properties: .*no such file/],
  ['--config sasl.password=s3cret', /properties file could not be read/],
  ['--registy=https://ann:s3cret@a', /no option --registy\. Did you mean "--registry"/],
  ['-Xsasl.password=s3cret', /no option -X\./],
  ['--brokers ann:s3cret@', /host:port/],
])('"tidemark capture %s" exits 2 with one line and no secret', (line, cause) => {
  const files = scratch();
  const { status, stdout, stderr } = tidemark(files, 'capture', ...line.split(' ').filter(Boolean));
  expect([status, stdout, readdirSync(files.folder)]).toEqual([2, '', []]);
  expect(stderr).toMatch(/^tidemark: .*\n$/);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toContain('s3cret');
});
