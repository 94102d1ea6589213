import { seededRandom } from '#shared/data/random';
import type { Vector } from '#shared/projection/camera';
import { add, cross, distance, normalise, scale, subtract } from '#shared/projection/vector';

export interface Atom {
  name: string;
  residue: string;
  number: number;
  chain: string;
  place: Vector;
}

/** A residue's φ and ψ in degrees, by the letter that stands for it: helix, strand, the two of a hairpin's turn, and loops. */
const TORSIONS: Record<string, [number, number]> = {
  H: [-60, -45],
  E: [-107, 96],
  t: [30, 106],
  u: [71, -9],
  a: [-70, 145],
  b: [-90, 0],
  c: [-100, 120],
  d: [60, 35],
};
const RADIANS = Math.PI / 180;

/** The atom that follows three others, by its bond's length, angle and torsion. */
function extend([a, b, c]: Vector[], length: number, angle: number, torsion: number): Vector {
  const ahead = normalise(subtract(c, b));
  const normal = normalise(cross(subtract(b, a), ahead));
  const aside = length * Math.sin(angle * RADIANS);
  return [
    scale(ahead, -length * Math.cos(angle * RADIANS)),
    scale(cross(normal, ahead), aside * Math.cos(torsion * RADIANS)),
    scale(normal, aside * Math.sin(torsion * RADIANS)),
  ].reduce(add, c);
}

/** A chain of leucines, eight atoms each, with a letter of `TORSIONS` for each residue. */
export function foldChain(letters: string, chain = 'A'): Atom[] {
  let [n, ca, c]: Vector[] = [
    [0, 0, 0],
    [1.46, 0, 0],
    [2.01, 1.42, 0],
  ];
  return [...letters].flatMap((letter, at) => {
    const psi = TORSIONS[letter][1];
    const cb = extend([c, n, ca], 1.53, 110.5, -122.5);
    const cg = extend([n, ca, cb], 1.53, 116, -65);
    const [cd1, cd2] = [175, -65].map((torsion) => extend([ca, cb, cg], 1.52, 111, torsion));
    const places = {
      N: n,
      CA: ca,
      C: c,
      O: extend([n, ca, c], 1.23, 120.5, psi + 180),
      CB: cb,
      CG: cg,
      CD1: cd1,
      CD2: cd2,
    };
    const nextN = extend([n, ca, c], 1.33, 116.2, psi);
    const nextCa = extend([ca, c, nextN], 1.46, 121.7, 180);
    [n, ca, c] = [
      nextN,
      nextCa,
      extend([c, nextN, nextCa], 1.52, 111.2, TORSIONS[letters[at + 1] ?? 'a'][0]),
    ];
    return Object.entries(places).map(([name, place]) => ({
      name,
      residue: 'LEU',
      number: at + 1,
      chain,
      place,
    }));
  });
}

/** Joins stretches by the loops, of a few tried at random, that keep the chain compact without running through itself. */
export function compactLetters(stretches: readonly string[]): string {
  const random = seededRandom(1);
  function badness(letters: string): number {
    const places = foldChain(letters).flatMap(({ name, place }) => (name === 'CA' ? [place] : []));
    const gaps = places.flatMap((place, at) => places.slice(at + 4).map((other) => distance(place, other)));
    return gaps.reduce((sum, gap) => sum + gap + (gap < 4.5 ? 3000 : 0), 0);
  }
  return stretches.reduce((letters, stretch) => {
    const loop = (): string => Array.from({ length: 5 }, () => 'abcd'[Math.floor(4 * random())]).join('');
    const tries = Array.from({ length: 40 }, () => letters + loop() + stretch);
    const scores = tries.map(badness);
    return tries[scores.indexOf(Math.min(...scores))];
  });
}

/** As the lines of a PDB file. A name's first letter is the element, but for zinc's. */
export function atomLines(atoms: readonly Atom[]): string[] {
  return atoms.map(({ name, residue, number, chain, place }, at) =>
    [
      residue === 'LEU' ? 'ATOM  ' : 'HETATM',
      `${String((at + 1) % 100_000).padStart(5)} ${(name === 'ZN' ? name : ` ${name}`).padEnd(5)}`,
      `${residue.padStart(3)} ${chain}${String(number).padStart(4)}    `,
      ...place.map((value) => value.toFixed(3).padStart(8)),
      `  1.00  0.00${(name === 'ZN' ? name : name[0]).padStart(12)}`,
    ].join(''),
  );
}
