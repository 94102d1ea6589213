import { pipeline, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip, gunzip } from 'node:zlib';
import prettyBytes from 'pretty-bytes';
import { extract } from 'tar-stream';
import { unpackedBytes } from '../blobs/packing.ts';
import type { Source } from '../formats/reader.ts';
import { isHtml } from './format.ts';

export interface Entry {
  name: string;
  size: number;
  /** An entry that is not read is not unpacked. */
  read(limit: number): Promise<Buffer>;
}

function entry(name: string, size: number, read: () => Promise<Buffer>): Entry {
  return {
    name,
    size,
    read(limit) {
      if (size > limit) throw new Error(`${name} claims ${prettyBytes(size)}, over ${prettyBytes(limit)}`);
      return read();
    },
  };
}

async function* tarEntries(source: Source): AsyncGenerator<Entry> {
  const tar = extract();
  // A failure anywhere destroys the tar stream, and so ends the loop below with it.
  pipeline(Readable.from(source.open()), createGunzip(), tar as unknown as NodeJS.WritableStream, () => {});
  for await (const stream of tar) {
    const { name, size } = stream.header;
    yield entry(name, size, async () => {
      const bytes = Buffer.alloc(size);
      let filled = 0;
      for await (const chunk of stream as AsyncIterable<Buffer>) filled += chunk.copy(bytes, filled);
      return bytes;
    });
    stream.resume();
  }
}

/** The text before each `>`. Lines would not do, since mail and editors change their ends. */
async function* upToEachTagEnd(source: Source): AsyncGenerator<string> {
  let open = '';
  for await (const { buffer, byteOffset, length } of source.open()) {
    const [first, ...others] = Buffer.from(buffer, byteOffset, length).toString('latin1').split('>');
    const texts = [open + first, ...others];
    open = texts.pop() ?? '';
    yield* texts;
  }
}

async function* htmlEntries(source: Source): AsyncGenerator<Entry> {
  let name: string | undefined;
  for await (const text of upToEachTagEnd(source)) {
    if (name) {
      const packed = Buffer.from(text.slice(0, text.lastIndexOf('<')), 'base64');
      const size = unpackedBytes(packed);
      yield entry(name, size, () => promisify(gunzip)(packed, { maxOutputLength: size || 1 }));
    }
    name = /<script type="application\/gzip" id="(room\.json|blobs\/\w+)"$/.exec(text.slice(-100))?.[1];
  }
}

/** The entries of an exported room, in either of its wrappings. */
export function readEntries(source: Source): AsyncGenerator<Entry> {
  return isHtml(source.name) ? htmlEntries(source) : tarEntries(source);
}
