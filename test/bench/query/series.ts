import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileSource } from '../../../server/formats/index.ts';
import { joinRoom } from '../../../server/sdk.ts';
import { startTestServer } from '../../support/server.ts';
import { timed } from '../features/stage.ts';
import { compare, figure, median, type Row } from '../suite.ts';
import { solvatedPeptides } from './system.ts';

const FRAMES = 200;
const RUNS = 5;
/** In ångströms. MDAnalysis works in float32. */
const TOLERANCE = 1e-3;

/** One distance through a stored trajectory, from the SDK's call to its values. */
export async function timeSeries(cache: string, python: string): Promise<Row[]> {
  const [structure, trajectory] = ['gro', 'xtc'].map((extension) => join(cache, `run.${extension}`));
  if (!existsSync(structure))
    writeFileSync(structure, solvatedPeptides({ side: 17.4, peptidesASide: 3, watersASide: 56 }));
  const peer = spawn(
    python,
    [join(import.meta.dirname, 'series.py'), structure, trajectory, String(FRAMES)],
    { stdio: ['pipe', 'pipe', 2] },
  );
  const lines = createInterface(peer.stdout as NodeJS.ReadableStream)[Symbol.asyncIterator]();
  await lines.next();
  const server = await startTestServer();
  const room = await joinRoom((await server.createRoom('Run')).links.edit);
  try {
    const [{ name }] = await room.upload([structure, trajectory].map((path) => fileSource(path)));
    const [ours, theirs]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      // Other atoms each time, so that no answer is cached. Both are of one peptide, which has to be made whole.
      const at = [2, 12].map((residue) => `resname ALA and name CA and resid ${80 * run + residue}`);
      const [milliseconds, { values }] = await timed(() =>
        room.layer(name).series({ of: 'measurement', at }),
      );
      peer.stdin?.write(`${JSON.stringify(at)}\n`);
      const expected = JSON.parse((await lines.next()).value);
      if (
        values.length !== FRAMES ||
        values.some((value, frame) => !(Math.abs(value - expected.values[frame]) < TOLERANCE))
      )
        throw new Error(`The series is ${values}, and MDAnalysis gives ${expected.values}.`);
      ours.push(milliseconds);
      theirs.push(expected.milliseconds);
    }
    return [
      compare('series', median(ours), median(theirs), 'MDAnalysis', 'ms'),
      figure('series-first', ours[0], 'ms'),
    ];
  } finally {
    peer.kill();
    await room.close().finally(() => server.close());
  }
}
