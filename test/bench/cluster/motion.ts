import { startChild } from '../server/calls.ts';
import type { LoadFunctions } from '../server/load-process.ts';
import type { Rig } from './rig.ts';

const WARM_UP = 3000;
/** A whole number of the intervals at which nodes repeat their viewers. */
const WINDOW = 6000;

type Links = Rig['proxied'];

export interface Seating {
  /** The first is a lecture's presenter. */
  viewers: number;
  movers: number;
  /** Where the first viewer sits, and where the others sit in turn. */
  first: Links;
  others: Links[];
}

const addressOf = (...nodes: Links[]): string[] => [
  nodes.map(({ edit, view }) => `${edit} ${view}`).join(' '),
];

/** Runs the server suite's load against a cluster. */
export async function timeMotion({ usage, nodes }: Rig, { viewers, movers, first, others }: Seating) {
  const load = startChild<LoadFunctions>('load-process.ts', 1);
  try {
    await load.call('open', 'Ballroom', addressOf(first), { rooms: 1, viewers, movers });
    const empty = await usage();
    await load.call('fill', addressOf(...others));
    const full = await usage();
    await load.call('start');
    await load.call('watch', WARM_UP);
    const before = await usage();
    const { p50, p99, updatesASecond } = await load.call('watch', WINDOW);
    const after = await usage();
    if (!(updatesASecond >= (movers === 1 ? 9 : 4)))
      throw new Error(`Viewers got ${updatesASecond} updates a second`);
    const rate = (name: keyof typeof after): number =>
      (after[name] - before[name]) / (after.seconds - before.seconds);
    return {
      p50,
      p99,
      updatesASecond,
      cpu: rate('nodeCpu'),
      nginxCpu: rate('nginxCpu'),
      redisCpu: rate('redisCpu'),
      redis: rate('redisBytes') / 1000,
      joinCpu: (1000 * nodes.length * (full.nodeCpu - empty.nodeCpu)) / (viewers - 1),
    };
  } finally {
    await load.stop();
  }
}

export type Motion = Awaited<ReturnType<typeof timeMotion>>;
