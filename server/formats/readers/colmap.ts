import { NumberList } from '../columns/number-list.ts';
import { XYZ } from '../frames/assemble.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import type { Input } from '../input/input.ts';
import { checkSize, grouped } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { HASH } from '../text/characters.ts';
import { Fields } from '../text/fields.ts';
import { Lines } from '../text/lines.ts';
import { addRow, finishColumns, rowFields } from '../text/rows.ts';

export function resemblesColmap(lines: readonly string[]): boolean {
  return lines.slice(0, 20).some((line) => /^#\s+(3D point list with|POINT3D_ID, X, Y, Z)/.test(line));
}

/** COLMAP's `points3D.txt`. Each row ends in a pair of numbers for every image that saw the point. */
export async function* readColmap(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new Lines(input);
  const fields = new Fields();
  const layout = rowFields(lines, ['id', ...XYZ, 'red', 'green', 'blue', 'error'], XYZ);
  const images = new NumberList();
  let stated = 0;
  await lines.each(() => {
    fields.splitWords(lines.bytes, lines.start, lines.end);
    if (fields.count === 0) return true;
    if (lines.bytes[fields.starts[0]] === HASH) {
      stated ||= Number(/Number of points: (\d+)/.exec(lines.text())?.[1] ?? 0);
      return true;
    }
    if (fields.count < layout.length)
      throw lines.fail(`expected ${layout.length} values or more, found ${fields.count}`);
    addRow(fields, layout);
    images.push((fields.count - layout.length) >> 1);
    checkSize(lines, images.length);
    return true;
  });
  if (images.length < stated)
    input.notices.add(
      `The file holds ${grouped(images.length)} of the ${grouped(stated)} points that its header counts.`,
    );
  const columns = finishColumns(layout).set('images', { kind: 'number', values: images.narrowest() });
  yield parsedFrameOf(columns, XYZ, 'scan');
}
