import { pickValues } from '#shared/data/columns';
import type { TextColumn } from '#shared/data/frame';
import { decodeText } from '../text/characters.ts';
import type { Fields } from '../text/fields.ts';
import type { Builder } from './builder.ts';
import { NumberList } from './number-list.ts';

/** The hash of an ASCII text up to this length is the text itself, so the two need not be compared. */
const EXACT_LENGTH = 4;
/** Set in the hash of every other text. */
const INEXACT = 1 << 31;

/** Looks labels up by their bytes, so that a repeated one makes no string. A Map would also stop at 16M labels. */
export class TextBuilder implements Builder {
  readonly #codes = new NumberList();
  readonly #labels: string[] = [];
  /** Open addressing. A slot is a hash and a label's index plus one. */
  #slots = new Int32Array(16);

  add({ bytes, starts, ends }: Fields, field: number): void {
    this.#codes.push(this.#codeOfBytes(bytes, starts[field], ends[field]));
  }

  addText(text: string): void {
    this.#codes.push(this.#codeOf(text));
  }

  #codeOfBytes(bytes: Buffer, start: number, end: number): number {
    let hash = 1;
    let allBits = 0;
    for (let index = start; index < end; index++) {
      const byte = bytes[index];
      hash = mix(hash, byte);
      allBits |= byte;
    }
    if (allBits >= 128) return this.#codeOf(decodeText(bytes, start, end));
    const isExact = end - start <= EXACT_LENGTH;
    if (!isExact) hash |= INEXACT;
    const slots = this.#slots;
    let slot = firstSlot(slots, hash);
    for (; slots[slot + 1] > 0; slot = nextSlot(slots, slot)) {
      const code = slots[slot + 1] - 1;
      if (slots[slot] === hash && (isExact || spells(this.#labels[code], bytes, start, end))) return code;
    }
    return this.#insert(slot, hash, bytes.toString('latin1', start, end));
  }

  #codeOf(text: string): number {
    let hash = 1;
    let allBits = 0;
    for (let index = 0; index < text.length; index++) {
      hash = mix(hash, text.charCodeAt(index));
      allBits |= text.charCodeAt(index);
    }
    if (text.length > EXACT_LENGTH || allBits >= 128) hash |= INEXACT;
    const slots = this.#slots;
    let slot = firstSlot(slots, hash);
    while (slots[slot + 1] > 0 && (slots[slot] !== hash || this.#labels[slots[slot + 1] - 1] !== text)) {
      slot = nextSlot(slots, slot);
    }
    return slots[slot + 1] > 0 ? slots[slot + 1] - 1 : this.#insert(slot, hash, text);
  }

  #insert(slot: number, hash: number, text: string): number {
    const slots = this.#slots;
    const count = this.#labels.push(text);
    slots[slot] = hash;
    slots[slot + 1] = count;
    if (count * 4 > slots.length) this.#slots = doubled(slots);
    return count - 1;
  }

  finish(): TextColumn {
    return { kind: 'text', values: this.#codes.narrowest() as TextColumn['values'], labels: this.#labels };
  }
}

/** A text column with each label rewritten. Labels that become equal are merged. */
export function relabel({ values, labels }: TextColumn, rewrite: (label: string) => string): TextColumn {
  const builder = new TextBuilder();
  for (const label of labels) builder.addText(rewrite(label));
  const merged = builder.finish();
  if (merged.labels.length === labels.length) return { kind: 'text', values, labels: merged.labels };
  return { kind: 'text', values: pickValues(merged.values, values), labels: merged.labels };
}

/** From 1, the first four ASCII characters only shift in. Later ones also stir the bits that they push out. */
function mix(hash: number, code: number): number {
  return (hash << 7) ^ code ^ Math.imul(hash >>> 25, 0x9e3779b1);
}

function firstSlot(slots: Int32Array, hash: number): number {
  return (Math.imul(hash, 0x85ebca6b) >>> Math.clz32(slots.length - 1)) & ~1;
}

function nextSlot(slots: Int32Array, slot: number): number {
  return (slot + 2) & (slots.length - 2);
}

function spells(label: string, bytes: Buffer, start: number, end: number): boolean {
  if (label.length !== end - start) return false;
  for (let index = 0; index < label.length; index++) {
    if (label.charCodeAt(index) !== bytes[start + index]) return false;
  }
  return true;
}

function doubled(old: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(old.length * 2);
  for (let from = 0; from < old.length; from += 2) {
    if (old[from + 1] === 0) continue;
    let slot = firstSlot(slots, old[from]);
    while (slots[slot + 1] > 0) slot = nextSlot(slots, slot);
    slots[slot] = old[from];
    slots[slot + 1] = old[from + 1];
  }
  return slots;
}
