import { describe, expect, test } from 'vitest';
import { pairFiles } from '#shared/sync/pair-files';
import { writeDcd, writeXtc } from '../support/binary-writers.ts';
import { closeTo, memorySource, read } from '../support/reading.ts';
import { lines, writeGro } from '../support/text-writers.ts';

const AT = [1, 2, 3];

test('GRO is converted to ångströms, with its velocities, time and tilted box', async () => {
  const { balls, column, frame } = await read(
    'a.gro',
    lines(
      'water t= 2.5',
      '1',
      '    1NA      NA    1   0.113-100.200   2.345  0.1000  0.2000  0.3000',
      '1 2 3 0 0 0.4 0 0.5 0.6',
    ),
  );
  expect([balls, column('element'), column('vz'), frame.time]).toEqual([
    [[1.13, -1002, 23.45]],
    ['Na'],
    [3],
    2.5,
  ]);
  expect(frame.cell.vectors).toEqual([
    [10, 0, 0],
    [4, 20, 0],
    [5, 6, 30],
  ]);
});

describe('a LAMMPS dump', () => {
  const dump = (box: string[], columns: string, ...rows: string[]) =>
    lines(
      'ITEM: UNITS',
      'si',
      'ITEM: TIME',
      '0.5',
      'ITEM: TIMESTEP',
      '70',
      'ITEM: NUMBER OF ATOMS',
      `${rows.length}`,
      box,
      `ITEM: ATOMS ${columns}`,
      rows,
    );
  const cube = ['ITEM: BOX BOUNDS pp pp fm', '0 10', '0 10', '0 10'];

  test.each([
    [['ITEM: BOX BOUNDS xy xz yz pp pp pp', '0 13 2', '1 14 -1', '1 11 3']],
    [['ITEM: BOX BOUNDS abc origin pp pp pp', '10 0 0 1', '2 10 0 1', '-1 3 10 1']],
  ])('places scaled atoms in the cell of %j', async (box) => {
    const { balls, frame, axes } = await read('a.dump', dump(box, 'xs ys zs', '0.5 0.5 1'));
    expect(frame.cell).toMatchObject({
      origin: [1, 1, 1],
      vectors: [
        [10, 0, 0],
        [2, 10, 0],
        [-1, 3, 10],
      ],
    });
    expect([balls, axes]).toEqual([[[6, 9, 11]], ['x', 'y', 'z']]);
  });

  test('may start empty and change its columns', async () => {
    const { positions, roles, unit, frame } = await read(
      'a.dump',
      dump(cube, 'id x y z') +
        dump(cube, 'xs ys zs xu yu zu type diameter', '0 0 0 1 2 3 1 0.1', '0 0 0 1 2 3 2 0.1'),
    );
    expect(positions).toEqual([[], [AT, AT]]);
    expect([roles, unit, frame.time]).toEqual([
      { id: 'id', category: 'type', diameter: 'diameter' },
      'm',
      70,
    ]);
    expect(frame.cell.periodic).toEqual([true, true, false]);
  });
});

describe('a bare trajectory', () => {
  const frames = [
    [AT, [4, 5, 6]],
    [AT, [7, 8, 9]],
  ];

  test.each([
    [
      'cosines',
      24,
      [2, 0.5, 2, 0, 0, 3],
      [
        [2, 0, 0],
        [1, 3 ** 0.5, 0],
        [0, 0, 3],
      ],
    ],
    [
      'degrees',
      24,
      [2, 60, 2, 90, 90, 3],
      [
        [2, 0, 0],
        [1, 3 ** 0.5, 0],
        [0, 0, 3],
      ],
    ],
    [
      "CHARMM's matrix",
      36,
      [9, 1, 8, 2, 3, 7],
      [
        [9, 1, 2],
        [1, 8, 3],
        [2, 3, 7],
      ],
    ],
  ])('in DCD gives its cell as %s', async (_, version, cell, vectors) => {
    expect((await read('a.dcd', writeDcd(frames, { cell, version }))).frame.cell.vectors).toEqual(
      closeTo(vectors),
    );
  });

  test('in DCD stores fixed atoms once', async () => {
    const result = await read('a.dcd', writeDcd(frames, { free: [2] }));
    expect([result.positions, result.frames[1].time]).toEqual([frames, 110]);
  });

  test('takes names from a topology, shared by all its frames', async () => {
    const topology = memorySource('a.gro', writeGro([[AT, AT]]));
    const result = await read('a.xtc', writeXtc(frames), { topology });
    expect([result.kind, result.column('element', 1)]).toEqual(['molecule', ['O', 'O']]);
    expect(result.frames[1].columns.get('atom')).toBe(result.frame.columns.get('atom'));
  });

  test('takes bonds from a PSF, which does not open alone', async () => {
    const psf = lines(
      'PSF EXT',
      '',
      '2 !NATOM',
      '1 W 1 TIP3 OH2 OT -0.8 16 0',
      '2 W 1 TIP3 H1 HT 0.4 1 0',
      '',
      '1 !NBOND: bonds',
      '2 1',
    );
    const { column, frame } = await read('a.dcd', writeDcd(frames), { topology: memorySource('a.psf', psf) });
    expect([column('element'), [...frame.bonds]]).toEqual([
      ['O', 'H'],
      [0, 1],
    ]);
    await expect(read('a.psf', psf)).rejects.toThrow('a.psf: PSF holds no coordinates');
  });

  test('refuses the topology of other atoms', async () => {
    const topology = memorySource('a.gro', writeGro([[AT]]));
    await expect(read('a.dcd', writeDcd(frames), { topology })).rejects.toThrow(
      'a.dcd: it has 2 atoms, but its topology a.gro has 1',
    );
  });
});

test.each([
  ['run.gro run.xtc', ['run.xtc run.gro']],
  ['a.xtc b.xtc.gz top.pdb c.csv', ['a.xtc top.pdb', 'b.xtc.gz top.pdb', 'c.csv']],
  ['step.100.dump step.20.dump step.3.dump.gz', ['step.3.dump.gz+step.20.dump+step.100.dump']],
  ['dump.10 dump.9 dump_1.csv dump_2.csv', ['dump.9+dump.10', 'dump_1.csv', 'dump_2.csv']],
  ['md.part0002.trr md.trr md.gro', ['md.trr+md.part0002.trr md.gro']],
  ['run1.gro run1.xtc run2.gro run2.xtc', ['run1.xtc run1.gro', 'run2.xtc run2.gro']],
  ['rep1.xtc rep2.xtc md.xtc md.xtc', ['rep1.xtc', 'rep2.xtc', 'md.xtc', 'md.xtc']],
  ['pose1.pdb pose2.pdb frame_2.xyz frame_1.xyz', ['pose1.pdb', 'pose2.pdb', 'frame_1.xyz+frame_2.xyz']],
  ['a.pdb a.psf a.dcd', ['a.pdb', 'a.dcd a.psf']],
])('the files %s make the layers %j', (names, layers) => {
  const pairs = pairFiles(names.split(' ').map((name) => ({ name })));
  const spell = ({ file, parts = [], topology }: (typeof pairs)[number]) =>
    `${[file, ...parts].map(({ name }) => name).join('+')} ${topology?.name ?? ''}`.trim();
  expect(pairs.map(spell)).toEqual(layers);
});

test.each([
  ['conf#.gro', 2, 1],
  ['ranked_#.pdb', 5, 5],
  ['protein_#.pdb', 6, 1],
  ['geometry#.xyz', 12, 1],
  ['#abc.pdb', 3, 3],
  ['rep#.gro', 8, 8],
])('of files named %s, %i are %i layers', (pattern, count, layers) => {
  const files = Array.from({ length: count }, (_, at) => ({ name: pattern.replace('#', `${at}`) }));
  expect(pairFiles(files)).toHaveLength(layers);
});

test('the parts of a run are one trajectory, without a repeated frame or a last file that was only begun', async () => {
  const xyz = (...times: number[]) => lines(...times.map((time) => ['1', `time=${time}`, `C ${time} 0 0`]));
  const parts = [memorySource('b.xyz', xyz(1, 2)), memorySource('c.extxyz', '1\n')];
  const { frames, notices } = await read('a.xyz', xyz(0, 1), { parts });
  expect(frames.map(({ time }) => time)).toEqual([0, 1, 2]);
  expect(notices).toEqual([
    'Read 3 files as one trajectory, from a.xyz to c.extxyz.',
    'Frames whose times a restart repeats are shown once, from the earlier file.',
    expect.stringContaining('Left out c.extxyz'),
  ]);
  const damaged = [memorySource('b.xyz', xyz(1).replace('C 1', 'C one'))];
  await expect(read('a.xyz', xyz(0), { parts: damaged })).rejects.toThrow('b.xyz, line 3');
});

test('a restart from an earlier checkpoint repeats no frame, and a run whose clock starts again loses none', async () => {
  const xyz = (shift: number, ...times: number[]) =>
    lines(...times.map((time) => ['1', `time=${time}`, `C ${time + shift} 0 0`]));
  const timesWith = async (second: string) =>
    (await read('a.xyz', xyz(0, 0, 1, 2, 3), { parts: [memorySource('b.xyz', second)] })).frames.map(
      ({ time }) => time,
    );
  expect(await timesWith(xyz(0, 1, 2, 3, 4))).toEqual([0, 1, 2, 3, 4]);
  expect(await timesWith(xyz(5, 1, 2))).toEqual([0, 1, 2, 3, 1, 2]);
  expect(await timesWith(xyz(0, 0, 1))).toEqual([0, 1, 2, 3, 0, 1]);
});
