import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countMatches } from '#shared/query/evaluate';
import { fileSource } from '../../server/formats/index.ts';
import { scopeOfFiles, structureLetters } from '../support/queries.ts';

interface Answers {
  select: { files: string[]; query: string; count: number; frame?: number }[];
  secondary: { files: string[]; structure: string }[];
}

/** Programs that follow Kabsch and Sander differ at the ends of helices and strands. */
const LEAST_AGREEMENT = 0.9;

/** Checks queries against `cases/answers.json`, whose paths start from the folder above it. */
export async function checkAnswers(root: string): Promise<void> {
  const path = join(root, 'cases', 'answers.json');
  if (!existsSync(path)) return;
  const { select, secondary }: Answers = JSON.parse(readFileSync(path, 'utf8'));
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
