import { FloatBuilder } from '../columns/builder.ts';
import { XYZ } from '../frames/assemble.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { HASH, SPACE } from '../text/characters.ts';
import { Fields } from '../text/fields.ts';
import { Lines } from '../text/lines.ts';
import { finishColumns } from '../text/rows.ts';

const LETTER_V = 118;
const STATEMENT = /^\s*(#|$|(v|vn|vt|vp|f|l|p|o|g|s|mtllib|usemtl)(\s|$))/;

export function resemblesObj(lines: readonly string[]): boolean {
  return lines.some((line) => /^v\s+[-+.\d]/.test(line)) && lines.every((line) => STATEMENT.test(line));
}

/** The vertices of a Wavefront OBJ, with the colours that scanners put after them. */
export async function* readObj(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new Lines(input);
  const fields = new Fields();
  const layout = [...XYZ, 'red', 'green', 'blue'].map((name) => ({
    name,
    builder: new FloatBuilder(lines, name),
  }));
  const coordinates = layout.slice(0, 3).map(({ builder }) => builder);
  const colours = layout.slice(3).map(({ builder }) => builder);
  let count = 0;
  await lines.each(() => {
    const { bytes, end } = lines;
    let { start } = lines;
    while (start < end && bytes[start] <= SPACE) start++;
    if (bytes[start] !== LETTER_V || bytes[start + 1] > SPACE) return true;
    fields.splitWords(bytes, start + 1, end);
    let values = 0;
    while (values < fields.count && bytes[fields.starts[values]] !== HASH) values++;
    if (values < 3) throw lines.fail(`expected a vertex's x, y and z, found ${values} values`);
    for (let axis = 0; axis < 3; axis++) coordinates[axis].add(fields, axis);
    for (let channel = 0; values >= 6 && channel < 3; channel++) {
      const { numbers } = colours[channel];
      while (numbers.length < count) numbers.push(Number.NaN);
      colours[channel].add(fields, 3 + channel);
    }
    checkSize(lines, ++count);
    return true;
  });
  const coloured = colours[0].numbers.length > 0;
  for (const { numbers } of coloured ? colours : []) while (numbers.length < count) numbers.push(Number.NaN);
  yield parsedFrameOf(finishColumns(layout.slice(0, coloured ? 6 : 3)), XYZ, 'scan');
}
