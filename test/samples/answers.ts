import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countMatches } from '#shared/query/evaluate';
import { fileSource } from '../../server/formats/index.ts';
import { scopeOfFiles, structureLetters } from '../support/queries.ts';

interface Answers {
  select: { files: string[]; query: string; count: number; frame?: number }[];
  measure: { files: string[]; at: string[]; frames: number; values: Record<string, number>; unit: string }[];
  secondary: { files: string[]; structure: string }[];
}

/** Programs that follow Kabsch and Sander differ at the ends of helices and strands. */
const LEAST_AGREEMENT = 0.9;

const MEASURE_TOLERANCE = 0.001;

function checkMeasure(
  root: string,
  { files, at, frames, values, unit }: Answers['measure'][number],
): string[] {
  const words = [...files.map((file) => join(root, file)), ...at.flatMap((query) => ['--at', query])];
  const main = join(import.meta.dirname, '../../server/cli/main.ts');
  const printed = spawnSync(process.execPath, [...process.execArgv, main, 'measure', ...words], {
    encoding: 'utf8',
  });
  const rows = printed.stdout
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  if (rows.length !== frames)
    return [`${files}: ${rows.length} frames are measured, expected ${frames}. ${printed.stderr}`];
  return Object.entries(values)
    .filter(
      ([frame, value]) =>
        !(Math.abs(Number(rows[+frame][2]) / value - 1) < MEASURE_TOLERANCE && rows[+frame][3] === unit),
    )
    .slice(0, 1)
    .map(
      ([frame, value]) =>
        `${files}: frame ${frame} measures ${rows[+frame].slice(2).join(' ')}, expected ${value} ${unit}`,
    );
}

/** Checks queries and measurements against `cases/answers.json`, whose paths start from the folder above it. */
export async function checkAnswers(root: string): Promise<void> {
  const path = join(root, 'cases', 'answers.json');
  if (!existsSync(path)) return;
  const { select, measure, secondary }: Answers = JSON.parse(readFileSync(path, 'utf8'));
  const open = (files: string[], frame?: number) =>
    scopeOfFiles(
      files.map((file) => fileSource(join(root, file))),
      frame,
    );
  const faults = await Promise.all([
    ...select.map(async ({ files, query, count, frame }) => {
      const got = await open(files, frame)
        .then((scope) => countMatches(query, scope))
        .catch(String);
      return got === count ? [] : `${files}: "${query}" gives ${got}, expected ${count}`;
    }),
    ...measure.map((answer) => checkMeasure(root, answer)),
    ...secondary.map(async ({ files, structure }) => {
      const got = await structureLetters(await open(files));
      const agreeing = [...structure].filter((letter, residue) => got[residue] === letter).length;
      return agreeing >= LEAST_AGREEMENT * structure.length
        ? []
        : `${files}: the structure is ${got}, expected ${structure}`;
    }),
  ]);
  for (const fault of faults.flat()) console.log(fault);
  console.log(`${faults.length - faults.flat().length} of ${faults.length} answers are right`);
  if (faults.flat().length > 0) process.exitCode = 1;
}
