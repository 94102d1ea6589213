import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { program } from 'commander';
import { fileSource } from '../../server/formats/index.ts';
import { type Summary, summarise } from '../../server/formats/summary.ts';
import { checkAnswers } from './answers.ts';

type Expected = Partial<Summary> & Pick<Summary, 'file' | 'min' | 'max'> & { topology?: string };

const EXACT = [
  'balls',
  'frames',
  'lastBalls',
  'skipped',
  'columns',
  'elements',
  'bonds',
  'kind',
  'unit',
  'colourBy',
  'assemblyBalls',
] as const;

/** Coordinates agree within 1e-5 of the extent, or one float32 step for the formats that compute in float32. */
function differences(expected: Expected, got: Summary): string[] {
  const extent = Math.max(...expected.max.map((max, axis) => max - expected.min[axis]));
  const step = /\.(xtc|dcd|trr)$/.test(expected.file)
    ? 2 ** -23 * Math.max(...[...expected.min, ...expected.max].map(Math.abs))
    : 0;
  const near = Math.max(1e-5 * extent, step);
  const tolerances = {
    min: near,
    max: near,
    mean: near,
    lastMean: near,
    colourMean: 0.01,
    radiusMean: 1e-5 * (expected.radiusMean ?? 0),
  };
  const wanted = { skipped: 0, ...expected };
  const wrong = [
    ...EXACT.filter((field) => field in wanted && !isDeepStrictEqual(got[field], wanted[field])),
    ...Object.entries(tolerances)
      .filter(([field, tolerance]) =>
        [wanted[field] ?? []]
          .flat()
          .some((value, axis) => !(Math.abs([got[field]].flat()[axis] - value) <= tolerance)),
      )
      .map(([field]) => field),
  ];
  return wrong.map(
    (field) => `${field} is ${JSON.stringify(got[field])}, expected ${JSON.stringify(wanted[field])}`,
  );
}

await program
  .name('npm run test:samples --')
  .argument('<dir>', 'a folder of files with their expected.json')
  .action(async (given: string) => {
    const folder = resolve(process.env.INIT_CWD ?? '.', given);
    const samples: Expected[] = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
    let right = 0;
    for (const sample of samples) {
      const check = async (): Promise<string[]> => {
        const topology = sample.topology ? fileSource(join(folder, sample.topology)) : undefined;
        return differences(sample, await summarise(fileSource(join(folder, sample.file)), { topology }));
      };
      const faults = await check().catch((error) => [String(error)]);
      for (const fault of faults) console.log(`${sample.file}: ${fault}`);
      if (faults.length === 0) right++;
    }
    console.log(`${right} of ${samples.length} files are right`);
    if (right < samples.length) process.exitCode = 1;
    await checkAnswers(join(folder, '..'));
  })
  .parseAsync();
