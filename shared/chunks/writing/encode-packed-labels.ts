import { countUp, labelIndices } from '../../data/columns.ts';
import type { PackedLabels } from '../../data/packed-labels.ts';
import { layoutOf } from '../column-layout.ts';
import { createScratch } from '../scratch.ts';
import { seal } from './seal.ts';
import { toPlanes } from './to-planes.ts';

const [OPENING, BETWEEN, CLOSING] = ['["', '","', '"]'].map((text) =>
  [...text].reduceRight((word, character) => (word << 8) | character.charCodeAt(0), 0),
);

const scratch = createScratch();

/** Puts each row's start and end in turn, and gives their whole length. */
function findSpans({ starts }: PackedLabels, rows: Uint32Array, spans: Uint32Array): number {
  let length = 0;
  for (let at = 0; at < rows.length; at++) {
    spans[2 * at] = starts[rows[at]];
    spans[2 * at + 1] = starts[rows[at] + 1];
    length += spans[2 * at + 1] - spans[2 * at];
  }
  return length;
}

function writeList(labels: DataView, spans: Uint32Array, json: DataView): number {
  json.setInt32(0, OPENING, true);
  let filled = 2;
  for (let at = 0; at < spans.length; at += 2) {
    const shift = filled - spans[at];
    const end = spans[at + 1];
    for (let from = spans[at]; from < end; from += 4)
      json.setInt32(from + shift, labels.getInt32(from, true), true);
    json.setInt32(end + shift, BETWEEN, true);
    filled = end + shift + 3;
  }
  json.setInt32(filled - 3, CLOSING, true);
  return filled - 1;
}

/** The blob that `encodeColumns` would make of these different rows, but without a string for any. */
export function encodePackedLabels(packed: PackedLabels, rows: Uint32Array): Uint8Array<ArrayBuffer> {
  const count = rows.length;
  const spans = scratch(Uint32Array, 2 * count);
  const json = new Uint8Array(findSpans(packed, rows, spans) + 3 * count + 4);
  const { buffer, byteOffset, length } = packed.bytes;
  const end = writeList(new DataView(buffer, byteOffset, length), spans, new DataView(json.buffer));
  const values = labelIndices(count, count);
  values.set(countUp(count));
  const layout = { ...layoutOf({ kind: 'number', values }), labels: json.subarray(0, end), count };
  return seal([layout], [toPlanes(values, false)]);
}
