import { Deserializer, Serializer } from 'node:v8';
import { ARRAY_TYPES } from '#shared/chunks/column-layout';
import { UnnamedFile } from '../../formats/input/unnamed-file.ts';

const VIEWS = Object.values(ARRAY_TYPES);
const PADDING = new Uint8Array(8);

/** Where a value lies in the file. */
export interface Slot {
  offset: number;
  length: number;
  /** Its typed arrays come first, and take so many bytes. */
  arrayBytes: number;
}

/** Leaves typed arrays out of the stream, so that they go to the disk and back with no copy. */
class ArraysApart extends Serializer {
  readonly parts: ArrayBufferView[] = [];
  arrayBytes = 0;
  declare _setTreatArrayBufferViewsAsHostObjects: (apart: boolean) => void;

  _writeHostObject(view: Uint8Array): void {
    this.writeUint32(VIEWS.findIndex((View) => view instanceof View));
    this.writeUint32(this.arrayBytes);
    this.writeUint32(view.length);
    const padding = PADDING.subarray(0, -view.byteLength & 7);
    this.parts.push(view, padding);
    this.arrayBytes += view.byteLength + padding.length;
  }
}

/** Values that wait on the disk. */
export class ScratchFile<Value> {
  readonly #file: UnnamedFile;

  constructor(directory: string) {
    this.#file = new UnnamedFile(directory);
  }

  put(value: Value): Slot {
    const writer = new ArraysApart();
    writer._setTreatArrayBufferViewsAsHostObjects(true);
    writer.writeHeader();
    writer.writeValue(value);
    const offset = this.#file.size;
    this.#file.append([...writer.parts, writer.releaseBuffer()]);
    return { offset, length: this.#file.size - offset, arrayBytes: writer.arrayBytes };
  }

  /** The value's arrays share one buffer. */
  get({ offset, length, arrayBytes }: Slot): Value {
    const bytes = this.#file.read(offset, length);
    const reader: Deserializer = Object.assign(new Deserializer(bytes.subarray(arrayBytes)), {
      _readHostObject: () =>
        new VIEWS[reader.readUint32()](bytes.buffer, reader.readUint32(), reader.readUint32()),
    });
    reader.readHeader();
    return reader.readValue();
  }

  close(): void {
    this.#file.close();
  }
}
