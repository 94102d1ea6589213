import { compare, figure, median, type Row, type Suite, worst } from '../suite.ts';
import type { Contender, Workload } from './contender.ts';
import { editsASecond, openingTimes } from './edits.ts';
import { type Motion, timeJoins, timeMotion } from './trial.ts';

const lectureFor = (followers: number): Workload => ({ rooms: 1, viewers: followers + 1, movers: 1 });

const WORKLOADS = {
  lecture: lectureFor(1000),
  workshop: { rooms: 1, viewers: 100, movers: 100 },
  rooms: { rooms: 100, viewers: 8, movers: 8 },
};
type WorkloadName = keyof typeof WORKLOADS;

const ALL = Object.keys(WORKLOADS) as WorkloadName[];
const PEERS = ['Colyseus', 'Socket.IO'] as const;
const FOLLOWER_COUNTS = [2500, 5000, 7500, 10_000];

const MOTION_ROWS: [id: string, measure: keyof Motion, unit: string, equalRates: boolean, WorkloadName[]][] =
  [
    ['cpu-equal', 'cores', 'core', true, ALL],
    ['bytes-equal', 'bytesAViewer', 'B/s', true, ALL],
    ['latency', 'p50', 'ms', true, ['lecture']],
    ['bytes-crowd', 'bytesAViewer', 'B/s', false, ['workshop']],
    ['cpu-default', 'cores', 'core', false, ALL],
  ];

/** Any server that batches loses a sample when two fall in one tick. A peer that falls behind only saves work. */
function check(contender: Contender, name: WorkloadName, equalRates: boolean, motion: Motion): void {
  const needed =
    contender === 'Ballroom' && equalRates ? 0.8 * motion.movesASecond : name === 'workshop' ? 1 : 4;
  if (!(motion.updatesASecond >= needed))
    throw new Error(`${contender} delivered too few updates in ${name}`);
  if (!equalRates && !(motion.lag > 0 && motion.lag <= 200 && motion.stray <= 0.5)) {
    throw new Error(`A follower was ${motion.lag} ms behind and ${motion.stray}° off in ${name}`);
  }
}

const measured = new Map<string, Motion>();

async function motionOf(contender: Contender, name: WorkloadName, equalRates: boolean): Promise<Motion> {
  const key = `${name}, ${contender}${equalRates ? '' : ' with adaptive rates'}`;
  const known = measured.get(key);
  if (known) return known;
  const motion = await timeMotion(contender, WORKLOADS[name], equalRates);
  const figures = Object.entries(motion).map(
    ([measure, value]) => `${measure} ${Number(value?.toPrecision(3))}`,
  );
  console.error(`${key}: ${figures.join(', ')}`);
  check(contender, name, equalRates, motion);
  measured.set(key, motion);
  return motion;
}

async function* joinRows(wanted: (id: string) => boolean): AsyncIterable<Row> {
  const runs: ({ contender: Contender } & Awaited<ReturnType<typeof timeJoins>>)[] = [];
  for (let round = 0; round < 3; round++) {
    for (const contender of ['Ballroom', ...PEERS] as const) {
      runs.push({ contender, ...(await timeJoins(contender, WORKLOADS.lecture)) });
      console.error(`joins: ${JSON.stringify(runs.at(-1))}`);
    }
  }
  for (const [id, measure, unit] of [
    ['memory', 'kilobytes', 'kB'],
    ['joins', 'time', 'ms'],
  ] as const) {
    const of = (name: Contender): number =>
      median(runs.filter(({ contender }) => contender === name).map((run) => run[measure]));
    if (wanted(id)) yield worst(PEERS.map((peer) => compare(id, of('Ballroom'), of(peer), peer, unit)));
  }
}

async function mostFollowers(): Promise<number> {
  let held = 0;
  for (const followers of FOLLOWER_COUNTS) {
    const { p99, cores, updatesASecond } = await timeMotion(
      'Ballroom',
      { ...lectureFor(followers), sampling: 10 },
      false,
    );
    console.error(`${followers} followers: p99 ${p99.toFixed(0)} ms, ${cores.toFixed(2)} core`);
    if (p99 >= 100 || updatesASecond < 9) break;
    held = followers;
  }
  return held;
}

export const suite: Suite = async function* (wanted) {
  for (const [id, measure, unit, equalRates, workloads] of MOTION_ROWS.filter(([id]) => wanted(id))) {
    const cases: Row[] = [];
    for (const name of workloads) {
      const ours = (await motionOf('Ballroom', name, equalRates))[measure];
      for (const peer of PEERS) {
        cases.push(compare(id, ours, (await motionOf(peer, name, true))[measure], `${peer}, ${name}`, unit));
      }
    }
    yield worst(cases);
  }
  if (wanted('follow-lag'))
    yield figure('follow-lag', (await motionOf('Ballroom', 'lecture', false)).lag, 'ms');
  if (wanted('follow-error'))
    yield figure('follow-error', (await motionOf('Ballroom', 'lecture', false)).stray, '°');
  if (wanted('memory') || wanted('joins')) yield* joinRows(wanted);
  if (wanted('followers')) yield figure('followers', await mostFollowers(), 'followers');
  if (wanted('edits')) yield figure('edits', await editsASecond(), 'edits/s');
  if (wanted('open-used')) {
    const { used, fresh } = await openingTimes();
    yield compare('open-used', used, fresh, 'a new room', 'ms');
  }
};
