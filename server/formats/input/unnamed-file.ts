import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync, writevSync } from 'node:fs';
import { join } from 'node:path';
import { failed } from '../../storage-failure.ts';

/** Bytes that wait on the disk. The file has no name, so it goes with its thread however that ends. */
export class UnnamedFile {
  readonly #descriptor: number;
  size = 0;

  constructor(directory: string) {
    const path = join(directory, `scratch-${randomUUID()}`);
    this.#descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  append(parts: readonly ArrayBufferView[]): void {
    const views = parts.map(
      ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
    );
    const length = views.reduce((sum, view) => sum + view.length, 0);
    try {
      const written = writevSync(this.#descriptor, views);
      // A disk that fills up takes a part, and names the cause only at the next write.
      if (written < length) writeFileSync(this.#descriptor, Buffer.concat(views).subarray(written));
    } catch (error) {
      failed(error as Error);
    }
    this.size += length;
  }

  /** In a buffer of its own. Shorter only at the file's end. */
  read(offset: number, length: number): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, length, offset));
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
