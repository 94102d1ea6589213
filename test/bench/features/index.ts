import { joinRoom } from '../../../server/sdk.ts';
import { figure, median, type Row, type Suite } from '../suite.ts';
import { type InputName, inputFile } from './inputs.ts';
import { INTERACTIONS } from './interactions.ts';
import { pythonRows } from './python.ts';
import { QUESTIONS } from './questions.ts';
import { createViewers, type Stage, startHost, type Trial } from './stage.ts';
import { TRANSFERS } from './transfers.ts';

/** `viewers` is how many go through the interactions, one after another. */
const SIZES = [
  { size: '1k', balls: 1e3, viewers: 1 },
  { size: '100k', balls: 1e5, viewers: 1 },
  { size: '1M', balls: 1e6, viewers: 3 },
];

type Trials = [id: string, trial: Trial][];

async function runEach(trials: Trials, stage: Stage): Promise<number[]> {
  const times: number[] = [];
  for (const [id, trial] of trials) {
    times.push(await trial(stage).catch((cause) => Promise.reject(new Error(`${id} failed.`, { cause }))));
  }
  return times;
}

/** A new viewer goes through the trials, and the room is put back as it was. */
async function runWithViewer(trials: Trials, stage: Stage): Promise<number[]> {
  const { script, host, open } = stage;
  const { playback } = script.document.settings;
  const page = await open(host.link);
  await page.evaluate('probe.outcome()');
  const times = await runEach(trials, { ...stage, page });
  await page.close();
  const removals = (['styles', 'selections'] as const).flatMap((collection) =>
    Object.keys(script.document[collection]).map((id) => ({ type: 'remove', collection, id })),
  );
  await script.edit([...removals, { type: 'settings', fields: { playback } }]);
  return times;
}

async function medians(trials: Trials, runs: number, run: () => Promise<number[]>): Promise<Row[]> {
  const times: number[][] = [];
  while (trials.length > 0 && times.length < runs) times.push(await run());
  return trials.map(([id], at) => figure(id, median(times.map((round) => round[at])), 'ms'));
}

export const suite: Suite = async function* (wanted) {
  const { open, close } = createViewers();
  try {
    for (const { size, balls, viewers } of SIZES) {
      for (const name of Object.keys(TRANSFERS) as InputName[]) {
        const [transfers, interactions] = [
          { ...TRANSFERS[name], ...QUESTIONS[name] },
          INTERACTIONS[name],
        ].map((trials) =>
          Object.entries(trials)
            .map(([id, trial]): Trials[number] => [`${id}/${size}`, trial])
            .filter(([id]) => wanted(id)),
        );
        if (transfers.length + interactions.length === 0) continue;
        const input = inputFile(name, balls);
        const host = await startHost(input);
        const script = await joinRoom(host.link);
        const stage = { ...input, host, script, open };
        try {
          for (const trial of transfers) yield* await medians([trial], 1, () => runEach([trial], stage));
          yield* await medians(interactions, viewers, () => runWithViewer(interactions, stage));
        } finally {
          await script.close().finally(host.stop);
        }
      }
    }
  } finally {
    await close();
  }
  yield* pythonRows(wanted);
};
