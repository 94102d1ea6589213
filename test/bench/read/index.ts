import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { compare, figure, median, type Row, type Suite, worst } from '../suite.ts';
import {
  benchFile,
  FILE_KINDS,
  type FileKind,
  OTHER_KINDS,
  type Proof,
  TABLE_KINDS,
  tableFile,
} from './files.ts';

import { type Cost, timeImport, timePicture } from './whole-way.ts';

const BALLS = 1_000_000;
const RUNS = 5;

const PLY_PEERS = { 'three.js': 'three', 'loaders.gl': 'loaders' };
const PEERS: Record<FileKind, Record<string, string>> = {
  csv: { papaparse: 'papaparse' },
  'ply-binary': PLY_PEERS,
  'ply-ascii': PLY_PEERS,
  pdb: { 'Mol*': 'molstar' },
  mmcif: { 'Mol*': 'molstar' },
  lammps: { 'Mol*': 'molstar' },
};

function readOnce(module: string, path: string, proof: Proof): Cost {
  const script = [join(import.meta.dirname, 'run.ts'), module, path];
  const result: Cost & Proof = JSON.parse(
    execFileSync(process.execPath, [...process.execArgv, ...script], { encoding: 'utf8' }),
  );
  if (result.balls !== proof.balls || !(Math.abs(result.sum / proof.sum - 1) < 1e-6)) {
    throw new Error(`${module} read ${JSON.stringify(result)}, expected ${JSON.stringify(proof)}`);
  }
  return result;
}

function compareReaders(kind: FileKind): Row[] {
  const { path, proof } = benchFile(kind, BALLS);
  const modules = ['./ours.ts', ...Object.values(PEERS[kind]).map((name) => `./peers/${name}.ts`)];
  const runs = Array.from({ length: RUNS }, () => modules.map((module) => readOnce(module, path, proof)));
  const row = (id: string, cost: keyof Cost, unit: string): Row => {
    const [ours, ...peers] = modules.map((_, index) => median(runs.map((run) => run[index][cost])));
    return worst(Object.keys(PEERS[kind]).map((name, index) => compare(id, ours, peers[index], name, unit)));
  };
  return [row(kind, 'milliseconds', 'ms'), row(`${kind}-memory`, 'megabytes', 'MB')];
}

/** At two sizes, to show how the time grows. */
function ownRows(kind: string, fileOf: (count: number) => { path: string; proof: Proof }): Row[] {
  const [small, large] = [BALLS / 10, BALLS].map(fileOf).map(({ path, proof }) => {
    const runs = [1, 2, 3].map(() => readOnce('./ours.ts', path, proof));
    return (cost: keyof Cost): number => median(runs.map((run) => run[cost]));
  });
  return [
    figure(`format-${kind}-100k`, small('milliseconds'), 'ms'),
    figure(`format-${kind}-1m`, large('milliseconds'), 'ms'),
    figure(`format-${kind}-1m-memory`, large('megabytes'), 'MB'),
  ];
}

async function pictureRow(kind: FileKind): Promise<Row> {
  const { path } = benchFile(kind, BALLS);
  return figure(
    `${kind}-picture`,
    median([await timePicture(path), await timePicture(path), await timePicture(path)]),
    'ms',
  );
}

async function importRows(kind: FileKind): Promise<Row[]> {
  const small = await timeImport(benchFile(kind, BALLS).path, BALLS);
  const large = await timeImport(benchFile(kind, 10 * BALLS).path, 10 * BALLS);
  return [
    figure(`import-${kind}-1m`, small.milliseconds, 'ms'),
    figure(`import-${kind}-10m`, large.milliseconds, 'ms'),
    figure(`import-${kind}-10m-memory`, large.megabytes, 'MB'),
  ];
}

export const suite: Suite = async function* (wanted) {
  const isWanted = ({ id }: Row): boolean => wanted(id);
  for (const kind of FILE_KINDS) if (wanted(`${kind}-memory`)) yield* compareReaders(kind).filter(isWanted);
  for (const kind of FILE_KINDS) if (wanted(`${kind}-picture`)) yield await pictureRow(kind);
  const others = [
    ...TABLE_KINDS.map((kind) => [kind, (count: number) => tableFile(kind, count)] as const),
    ...OTHER_KINDS.map((kind) => [kind, (count: number) => benchFile(kind, count)] as const),
  ];
  for (const [kind, fileOf] of others) {
    if (wanted(`format-${kind}-100k`) || wanted(`format-${kind}-1m-memory`))
      yield* ownRows(kind, fileOf).filter(isWanted);
  }
  for (const kind of ['ply-binary', 'csv'] as const) {
    if (wanted(`import-${kind}-1m`) || wanted(`import-${kind}-10m-memory`))
      yield* (await importRows(kind)).filter(isWanted);
  }
};
