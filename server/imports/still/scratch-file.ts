import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { failed } from '../../store/failure.ts';

/** Where a value lies in the file. */
export interface Slot {
  offset: number;
  length: number;
}

/** Values that wait on the disk. The file has no name, so it goes with its thread however that ends. */
export class ScratchFile<Value> {
  readonly #descriptor: number;
  #size = 0;

  constructor(directory: string) {
    const path = join(directory, `scratch-${randomUUID()}`);
    this.#descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  put(value: Value): Slot {
    const bytes = serialize(value);
    try {
      writeFileSync(this.#descriptor, bytes);
    } catch (error) {
      failed(error as Error);
    }
    this.#size += bytes.length;
    return { offset: this.#size - bytes.length, length: bytes.length };
  }

  get({ offset, length }: Slot): Value {
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(this.#descriptor, bytes, 0, length, offset);
    return deserialize(bytes);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
