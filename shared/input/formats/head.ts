import { decode } from '../table/text';
import { ByteStream } from './byte-stream';
import type { ByteSource } from './format';
import { isNoise } from './noise';

const HEAD_BYTES = 128 * 1024;

/** The start of a file, which decides its format. */
export class Head {
  /** The first bytes, each as one character. */
  readonly start: string;
  private decoded?: string;
  private split?: readonly string[];

  constructor(
    private readonly source: ByteSource,
    private readonly encoding: string | undefined,
  ) {
    this.start = String.fromCharCode(...source.slice(0, 16));
  }

  /** The file as text, with its head in the window. */
  stream(): ByteStream {
    const stream = new ByteStream(this.source, this.encoding);
    while (stream.bytes.length < HEAD_BYTES && stream.more());
    return stream;
  }

  get text(): string {
    return (this.decoded ??= decode(this.stream().bytes.subarray(0, HEAD_BYTES)));
  }

  /** Those that are not what tools print among the rows. */
  get lines(): readonly string[] {
    return (this.split ??= this.text
      .split(/\r\n?|\n/, 1000)
      .filter((line) => !isNoise(line))
      .slice(0, 20));
  }
}

export function most<Item>(items: readonly Item[], test: (item: Item) => boolean): boolean {
  return items.filter(test).length * 2 > items.length;
}
