import { describe, expect, test } from 'vitest';
import { AROMATIC } from '#shared/data/frame';
import { add, cross, distance, dot, subtract } from '#shared/projection/vector';
import type { MeshBatch } from '#shared/raster/drawable';
import { withoutPocket, withPocket } from '#shared/shapes/pocket';
import { toHex } from '#shared/style/colour';
import { STRUCTURE_COLOURS } from '#shared/style/palettes';
import { molecule } from '../../server/demos/molecule.ts';
import { type Atom, foldChain } from '../support/proteins.ts';
import { frameOf, openScene } from '../support/scenes.ts';

const { description } = molecule;
const FOLD = `aa${'H'.repeat(14)}aacaEEEEEEtuEEEEEEaa`;

function frameWith(atoms: Atom[], columns = {}) {
  return frameOf(
    atoms.map(({ place }) => place),
    {
      element: atoms.map(({ name }) => (name === 'ZN' ? 'Zn' : name[0])),
      atom: atoms.map(({ name }) => name),
      residue: atoms.map(({ residue }) => residue),
      'residue number': atoms.map(({ number }) => number),
      chain: atoms.map(({ chain }) => chain),
      ...columns,
    },
  );
}

async function open(atoms: Atom[], style = {}, columns = {}) {
  const opened = await openScene([frameWith(atoms, columns)], description);
  await opened.restyle(style);
  return opened;
}

const tripleAt = (values: Float32Array, at: number) => [...values.subarray(3 * at, 3 * at + 3)];
const namesOf = (scene) => scene.layers[0].parts.map(({ name, hidden }) => (hidden ? `(${name})` : name));

/** How many separate surfaces a mesh has. It fails unless they are closed and face the way of their normals. */
function countSurfaces({ positions, normals, triangles }: MeshBatch): number {
  const edges = new Map<string, number>();
  const joined = new Map<string, string>();
  const rootOf = (key: string): string => (joined.has(key) ? rootOf(joined.get(key)) : key);
  const keys = Array.from({ length: positions.length / 3 }, (_, vertex) =>
    tripleAt(positions, vertex).join(),
  );
  let [agreeing, area] = [0, 0];
  for (let at = 0; at < triangles.length; at += 3) {
    const corners = [...triangles.subarray(at, at + 3)];
    const [a, b, c] = corners.map((vertex) => tripleAt(positions, vertex));
    const facing = cross(subtract(b, a), subtract(c, a));
    area += Math.hypot(...facing);
    if (dot(facing, corners.map((vertex) => tripleAt(normals, vertex)).reduce(add)) > 0)
      agreeing += Math.hypot(...facing);
    for (const [corner, vertex] of corners.entries()) {
      const [from, to] = [keys[vertex], keys[corners[(corner + 1) % 3]]];
      edges.set(`${from} ${to}`, (edges.get(`${from} ${to}`) ?? 0) + 1);
      edges.set(`${to} ${from}`, (edges.get(`${to} ${from}`) ?? 0) - 1);
      if (rootOf(from) !== rootOf(to)) joined.set(rootOf(to), rootOf(from));
    }
  }
  expect(new Set(edges.values())).toEqual(new Set([0]));
  expect(agreeing / area).toBeGreaterThan(0.99);
  return new Set([...new Set(triangles)].map((vertex) => rootOf(keys[vertex]))).size;
}

/** For each residue's number: its colour, and how far its surface reaches from its middle. */
async function residuesOf(scene) {
  const [{ balls, colours, positions }] = scene.drawable.layers[0].meshes;
  const found = {};
  for (const index of new Set(balls)) {
    const { fields } = await scene.describe({ layer: 'main', index });
    const own = [...balls.keys()].filter((vertex) => balls[vertex] === index);
    const sections = own.filter((vertex) => vertex % 12 === 0);
    const width = Math.max(
      ...sections.map((at) => distance(tripleAt(positions, at + 2), tripleAt(positions, at + 8))),
    );
    found[new Map(fields).get('residue number')] = { colour: toHex(colours[own[0]]), width };
  }
  return found;
}

describe('a cartoon', () => {
  test('is one closed surface for a chain, with ribbons and arrows where the coordinates have helices and strands', async () => {
    const { scene } = await open(foldChain(FOLD), { colour: { by: 'structure' } });
    expect(scene.drawable.layers[0].meshes.map(countSurfaces)).toEqual([1]);
    const residues = await residuesOf(scene);
    const [coil, helix, strand] = STRUCTURE_COLOURS.map(({ colour }) => colour);
    expect([19, 9, 25].map((number) => residues[number].colour)).toEqual([coil, helix, strand]);
    expect(residues[19].width).toBeCloseTo(0.6);
    expect(residues[9].width).toBeGreaterThan(2);
    const [shaft, head] = Object.values(residues)
      .filter(({ colour }) => colour === strand)
      .slice(-2);
    expect(head.width).toBeGreaterThan(1.5 * shaft.width);
  });

  test.each([
    ['a missing residue', (atom) => (atom.number === 9 ? [] : atom), 2],
    ['a change of chain', (atom) => ({ ...atom, chain: atom.number < 9 ? 'A' : 'B' }), 2],
    ['a residue of unknown name', (atom) => (atom.number === 9 ? { ...atom, residue: 'XYZ' } : atom), 1],
    [
      'an alternate location',
      (atom) => [atom, ...(atom.number === 9 ? [{ ...atom, place: add(atom.place, [0.5, 0, 0]) }] : [])],
      1,
    ],
  ])('with %s is in the right number of pieces', async (_, change, pieces) => {
    const { scene } = await open(foldChain(FOLD).flatMap(change));
    expect(scene.drawable.layers[0].meshes.map(countSurfaces)).toEqual([pieces]);
  });

  test('is closed where a filter hides residues, and has its plain triangles again afterwards', async () => {
    const { scene, restyle } = await open(foldChain(FOLD));
    const mesh = () => scene.drawable.layers[0].meshes[0];
    const whole = mesh().triangles;
    await restyle({ filters: [{ by: 'range', column: 'residue number', range: [9, 25] }] });
    const { colours, triangles } = mesh();
    const shown = triangles.filter((_, at) =>
      [0, 1, 2].every((corner) => colours[triangles[at - (at % 3) + corner]] >>> 24),
    );
    expect(shown.length).toBeLessThan(whole.length);
    expect(countSurfaces({ ...mesh(), triangles: shown })).toBe(1);
    await restyle({ filters: [] });
    expect(mesh().triangles).toBe(whole);
  });

  test('of DNA has a closed plate and a stalk for each base', async () => {
    const { scene, update } = await openScene([...molecule.frames()], description);
    await update();
    expect(scene.drawable.layers[0].meshes.map(countSurfaces)).toEqual([4, 40, 40]);
  });

  test('runs from end to end of each chain, also where only the numbers tell chains apart', async () => {
    const second = foldChain(FOLD).map((atom) => ({ ...atom, place: add(atom.place, [0, 0, 60]) }));
    const { scene } = await open([...foldChain(FOLD), ...second]);
    const [{ colours }] = scene.drawable.layers[0].meshes;
    const ramp = scene.layers[0].legends[0].colours;
    const half = colours.length / 2;
    expect([0, half - 1, half, 2 * half - 1].map((at) => toHex(colours[at]))).toEqual(
      [0, -1, 0, -1].map((at) => ramp.at(at)),
    );
  });

  test('moves between frames, keeps its arrays through a change of colour, and thins with the scale', async () => {
    const moved = foldChain(FOLD).map((atom) => ({ ...atom, place: add(atom.place, [4, 0, 0]) }));
    const { scene, restyle, play, update, until } = await openScene(
      [frameWith(foldChain(FOLD)), frameWith(moved)],
      description,
    );
    const mesh = () => scene.drawable.layers[0].meshes[0];
    await update();
    const { positions } = mesh();
    await restyle({ colour: { by: 'fixed', colour: '#ff0000' } });
    expect(mesh().positions).toBe(positions);
    await restyle({ scale: 0.5 });
    expect((await residuesOf(scene))[19].width).toBeCloseTo(0.3);
    await restyle({ smooth: true });
    await play({ frame: 0, rate: 1, at: 0 });
    await update({ now: 500 });
    await until(() => mesh().positions[0] > positions[0] + 1);
    expect(mesh().positions[0] - positions[0]).toBeCloseTo(2, 2);
  });
});

describe('the default look', () => {
  const water = Array.from({ length: 900 }, (_, at) => ({
    name: 'O',
    residue: 'SOL',
    number: 100 + at,
    chain: 'A',
    place: [3 * at, 50, 0],
  }));
  const methanol = ['C', 'O'].map((name, at) => ({
    name,
    residue: 'MOH',
    number: 1,
    chain: 'A',
    place: [1.4 * at, 0, 0],
  }));

  test.each([
    ['a peptide', foldChain('HHHHHH'), ['Chains', 'Atoms of the chains', '(Water)']],
    ['a small molecule', methanol, ['Ligands', '(Water)']],
  ])('shows %s in a box of water', async (_, solute, names) => {
    expect(namesOf((await open([...solute, ...water])).scene)).toEqual(names);
  });

  test('shows a free amino acid as the ligand that it is', async () => {
    const free = foldChain('a').map((atom) => ({ ...atom, number: 301, place: add(atom.place, [0, 0, 30]) }));
    const atoms = [...foldChain(FOLD), ...free];
    const { balls } = await open(
      atoms,
      {},
      { record: atoms.map(({ number }) => (number > 300 ? 'HETATM' : 'ATOM')) },
    );
    expect(balls().filter(({ shown }) => shown)).toHaveLength(8);
  });
});

test('a double bond is two sticks, a triple three, and an aromatic one has dashes on the side of its ring', async () => {
  const places = [
    [0, 0, 0],
    [1.3, 0, 0],
    [2, 1.2, 0],
    [3.2, 1.2, 0],
    [-0.7, -1.2, 0],
  ];
  const frame = frameOf(places, { element: [...'CCCNO'] });
  const bonds = Uint32Array.of(0, 1, 1, 2, 2, 3, 0, 4);
  const { scene, update } = await openScene(
    [{ ...frame, bonds, bondOrders: Uint8Array.of(AROMATIC, AROMATIC, 3, 2) }],
    description,
  );
  await update();
  const { sticks, origin } = scene.drawable.layers[0];
  expect(sticks.map(({ colours }) => colours.length / 2)).toEqual([2, 5, 4]);
  expect(sticks[1].radius).toBeLessThan(sticks[0].radius);
  for (const { ends } of sticks)
    for (let at = 2; at < ends.length; at += 3) expect(ends[at] + origin[2]).toBeCloseTo(0);
  const heights = [...sticks[2].ends].filter((_, at) => at % 3 === 1).map((y) => y + origin[1]);
  expect(Math.min(...heights)).toBeGreaterThan(0.3);
});

describe('contacts', () => {
  const parts = [{ name: 'Contacts', shape: 'contacts' }];
  const countOf = (scene) => (scene.drawable.layers[0].sticks[0]?.colours.length ?? 0) / 10;
  const atom = (name, residue, x, y = 0) => ({ name, residue, number: 1, chain: 'A', place: [x, y, 0] });

  test('of a helix join each oxygen to the nitrogen four residues on', async () => {
    const atoms = foldChain('H'.repeat(12));
    const { scene } = await open(atoms, { parts });
    const { sticks, origin } = scene.drawable.layers[0];
    const nearest = (end) => {
      const place = add(tripleAt(sticks[0].ends, end), origin);
      return atoms.toSorted((a, b) => distance(a.place, place) - distance(b.place, place))[0];
    };
    const found = Array.from({ length: countOf(scene) }, (_, at) =>
      [nearest(10 * at), nearest(10 * at + 9)]
        .map(({ name, number }) => name + number)
        .sort()
        .join(),
    );
    for (let number = 1; number <= 8; number++) expect(found).toContain(`N${number + 4},O${number}`);
  });

  test.each([
    ['water and a carbonyl', [atom('O', 'HOH', 0), atom('O', 'LEU', 2.8)], 1],
    ['the same too far apart', [atom('O', 'HOH', 0), atom('O', 'LEU', 3.7)], 0],
    ['the same at an acute angle', [atom('O', 'HOH', 0), atom('O', 'LEU', 2.8), atom('C', 'LEU', 2.2, 1)], 0],
    ['two acceptors', [atom('OD1', 'ASP', 0), atom('O', 'LEU', 2.8)], 0],
    ['two donors', [atom('NZ', 'LYS', 0), atom('N', 'LEU', 2.8)], 0],
    [
      'a metal and its two ligands',
      [atom('ZN', 'ZN', 0), atom('NE2', 'HIS', 2.1), atom('O', 'HOH', 0, 2.1)],
      2,
    ],
  ])('between %s', async (_, atoms, count) => {
    expect(countOf((await open(atoms, { parts })).scene)).toBe(count);
  });
});

test('a pocket takes the place of the one before, and leaves the parts as they were when it is closed', () => {
  const parts = [
    { name: 'Chains', query: 'protein', shape: 'cartoon' },
    { name: 'Mine', query: 'chain B', shape: 'cartoon', opacity: 0.8 },
  ];
  const second = withPocket(withPocket(parts, { centre: 'resid 1' }), { centre: 'resid 2' });
  expect(second).toEqual(withPocket(parts, { centre: 'resid 2' }));
  expect(withoutPocket(second)).toEqual(parts);
});
