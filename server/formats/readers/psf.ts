import { AtomLines } from '../atoms/atom-lines.ts';
import { BondList } from '../atoms/bond-list.ts';
import { completeElements } from '../atoms/complete-elements.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import type { Input } from '../input/input.ts';
import type { ParsedFrame } from '../reader.ts';
import { words } from '../text/characters.ts';
import type { Lines } from '../text/lines.ts';
import { readRows, rowFields } from '../text/rows.ts';

const COLUMNS = ['serial', 'segment', 'residue number', 'residue', 'atom', 'type', 'charge', 'mass'];

/** A CHARMM or NAMD topology. It has no coordinates, so every atom is at the origin. */
export async function* readPsf(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  const count = await findSection(lines, 'NATOM');
  if (count === undefined) throw lines.fail('the file has no !NATOM section');
  const layout = rowFields(lines, COLUMNS, [], ['segment', 'residue', 'atom', 'type']);
  const columns = await readRows(lines, count, layout);
  const bonds = (await findSection(lines, 'NBOND')) ?? 0;
  const pairs: (number | undefined)[] = [];
  while (pairs.length < bonds * 2) {
    for (const word of words(await lines.expect('the last bond'))) {
      pairs.push(/^[1-9]\d*$/.test(word) && Number(word) <= count ? Number(word) - 1 : undefined);
    }
  }
  const origin = new Float32Array(count);
  const list = new BondList();
  for (let at = 0; at < pairs.length; at += 2) list.add(pairs[at], pairs[at + 1]);
  const frame = { x: origin, y: origin, z: origin, columns, ...list.finish() };
  completeElements(frame);
  const parsed = parsedMolecule(frame);
  parsed.description.roles.chain = 'segment';
  yield parsed;
}

/** Moves to a section's heading and gives its count. */
async function findSection(lines: Lines, name: string): Promise<number | undefined> {
  while (await lines.readFilled()) {
    const [count, heading] = words(lines.text());
    if (heading?.startsWith(`!${name}`)) return Number(count);
  }
  return undefined;
}
