declare module '*/zstd.speed.js' {
  const base64: string;
  export default base64;
}

declare module 'avsc/lib/utils.js' {
  /** A place in Avro's bytes. It is past their end once a value did not fit. */
  class Tap {
    constructor(bytes: Buffer, pos: number);
    buf: Buffer;
    pos: number;
    readLong(): number;
  }
  const utils: { Tap: typeof Tap };
  export default utils;
}

/** TypeScript has it only among the browser's types. */
declare namespace WebAssembly {
  const Module: new (bytes: Uint8Array) => object;
  const Instance: new (module: object, imports: object) => { exports: unknown };
}
