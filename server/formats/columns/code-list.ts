import { labelIndices } from '#shared/data/columns';
import type { TextColumn } from '#shared/data/frame';

/** Gathers each row's index among a column's labels, in the narrowest array for as many labels as there are so far. */
export class CodeList {
  #codes = labelIndices(1, 16);
  #length = 0;

  push(code: number, labelCount: number): void {
    this.#makeRoom(1, labelCount);
    this.#codes[this.#length++] = code;
  }

  pushAll(codes: Int32Array, labelCount: number): void {
    this.#makeRoom(codes.length, labelCount);
    this.#codes.set(codes, this.#length);
    this.#length += codes.length;
  }

  finish(): TextColumn['values'] {
    return this.#codes.slice(0, this.#length);
  }

  #makeRoom(rows: number, labelCount: number): void {
    const codes = this.#codes;
    const isWideEnough = ((labelCount - 1) >> 8) >> (8 * codes.BYTES_PER_ELEMENT - 8) <= 0;
    if (isWideEnough && this.#length + rows <= codes.length) return;
    this.#codes = labelIndices(labelCount, 4 * (this.#length + rows));
    this.#codes.set(codes.subarray(0, this.#length));
  }
}
