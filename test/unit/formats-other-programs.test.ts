import { expect, test } from 'vitest';
import { read } from '../support/reading.ts';
import { lines } from '../support/text-writers.ts';

const PLACES = ['0.125000 1.250000 2.500000', '1.375000 0.750000 2.125000', '2.250000 2.625000 0.500000'];
const CELL = ['9.0 0.0 0.0', '0.0 9.0 0.0', '0.0 0.0 9.0'];
const atoms = (line: (place: string, serial: number) => string) =>
  PLACES.map((place, at) => line(place, at + 1));

test.each([
  [
    'DFTB+',
    lines(
      '3 C',
      'O H',
      atoms((place, serial) => `${serial} 1 ${place}`),
    ),
  ],
  [
    'DL_POLY CONFIG',
    lines(
      'salt',
      '0 1 3',
      CELL,
      atoms((place, serial) => `Na ${serial}\n${place}`),
    ),
  ],
  [
    'DL_POLY HISTORY',
    lines(
      'salt',
      '0 1 3',
      'timestep 1 3 0 1 0.001',
      CELL,
      atoms((place) => `Na 1\n${place}`),
    ),
  ],
  [
    'Tinker',
    lines(
      '3 water',
      atoms((place, serial) => `${serial} O ${place} 1 2`),
    ),
  ],
  [
    'Tinker',
    lines(
      '3',
      '9.0 9.0 9.0 90.0 90.0 90.0',
      atoms((place, serial) => `${serial} O ${place} 1`),
    ),
  ],
  [
    'RMCProfile',
    lines(
      '(Version 6f format configuration file)',
      atoms((place) => `1 Na ${place}`),
    ),
  ],
  [
    'CRYSTAL',
    lines(
      '3 1 1',
      CELL,
      '1',
      '1.0 0.0 0.0',
      '3',
      atoms((place) => `11 ${place}`),
    ),
  ],
  [
    'GPUMD',
    lines(
      '3 10 2.5 0 0 0',
      '1 1 1 9 9 9',
      atoms((place) => `0 ${place} 22.99`),
    ),
  ],
  [
    'GAMESS',
    lines(
      ' $DATA',
      'water',
      'C1',
      atoms((place) => `O 8 ${place}`),
      ' $END',
    ),
  ],
  [
    'NWChem',
    lines(
      'geometry units angstrom',
      atoms((place) => `O ${place}`),
      'end',
    ),
  ],
  ['FHI-aims', lines(atoms((place) => `atom ${place} O`))],
  [
    'RuNNer',
    lines(
      'begin',
      atoms((place) => `atom ${place} O 0.0`),
      'end',
    ),
  ],
  [
    'XSF',
    lines(
      'ATOMS',
      atoms((place) => `8 ${place}`),
    ),
  ],
  ['GROMACS index', lines('[ System ]', '1 2 3 4', '5 6 7 8')],
  ['selection', lines('select site, \\', 'index 1 | index 2 | index 3')],
])('a file of %s is refused by that name, whatever it is called', async (program, text) => {
  for (const name of ['pipe', 'a.xyz']) await expect(read(name, text)).rejects.toThrow(program);
});

test('a GRO file may have no box, and a residue whose name starts with a digit', async () => {
  const text = lines('ethane', '1', '    11DUM     C    1   0.500   0.250   0.125', '');
  expect((await read('pipe', text)).balls).toEqual([[5, 2.5, 1.25]]);
});
