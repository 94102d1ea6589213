import { timeEdits } from '../server/edits.ts';
import { figure, type Row, type Suite } from '../suite.ts';
import { type Motion, timeMotion } from './motion.ts';
import { timeChunks, timeEditAcross } from './requests.ts';
import { type Rig, startBench } from './rig.ts';

/** How much more Redis may carry for 3,000 followers than for 100. */
const MOST_GROWTH = 1.25;

/** Rows whose ids start with `name`, measured on so many nodes. */
type Case = [
  name: string,
  nodes: number,
  measure: (rig: Rig) => Promise<[id: string, value: number, unit: string][]>,
];

function everywhere(rig: Rig, viewers: number, movers: number): Promise<Motion> {
  return timeMotion(rig, { viewers, movers, first: rig.direct[0], others: rig.direct });
}

function throughNginx(rig: Rig, followers: number): Promise<Motion> {
  return timeMotion(rig, { viewers: followers + 1, movers: 1, first: rig.proxied, others: [rig.proxied] });
}

const pair = (name: string, nodes: number): Case => [
  name,
  nodes,
  async (rig) => {
    const { p50 } = await timeMotion(rig, {
      viewers: 2,
      movers: 1,
      first: rig.direct[0],
      others: rig.direct.slice(-1),
    });
    return [['p50', p50, 'ms']];
  },
];

const lecture = (nodes: number): Case => [
  `lecture-${nodes}`,
  nodes,
  async (rig) => {
    const { cpu, redis, p50, p99 } = await everywhere(rig, 1001, 1);
    return [
      ['cpu', cpu, 'core a node'],
      ['redis', redis, 'kB/s a node'],
      ['p50', p50, 'ms'],
      ['p99', p99, 'ms'],
    ];
  },
];

const workshop = (movers: number): Case => [
  `movers-${movers}`,
  3,
  async (rig) => [['redis', (await everywhere(rig, 24, movers)).redis, 'kB/s a node']],
];

const crowd = (followers: number): Case => [
  `crowd-${followers}`,
  3,
  async (rig) => {
    const { cpu, redis, nginxCpu, redisCpu, joinCpu } = await throughNginx(rig, followers);
    return [
      ['cpu', cpu, 'core a node'],
      ['redis', redis, 'kB/s a node'],
      ['redis-cpu', redisCpu, 'core'],
      ['nginx-cpu', nginxCpu, 'core'],
      ['join-cpu', joinCpu, 'ms a viewer'],
    ];
  },
];

const CASES: Case[] = [
  pair('camera-same-node', 1),
  pair('camera-across', 2),
  ['edit-across', 2, async (rig) => [['p50', await timeEditAcross(rig), 'ms']]],
  [
    'edits',
    3,
    async ({ direct }) => [['one-room', await timeEdits(direct.map(({ edit }) => edit)), 'edits/s']],
  ],
  ...[1, 2, 3].map(lecture),
  ...[100, 3000].map(crowd),
  ...[6, 24].map(workshop),
  [
    'chunks',
    1,
    async (rig) => Object.entries(await timeChunks(rig)).map(([part, rate]) => [part, rate, 'MB/s a core']),
  ],
];

export const suite: Suite = async function* (wanted) {
  const { withNodes, stop } = await startBench();
  const rows: Record<string, Row> = {};
  try {
    for (const [name, nodes, measure] of CASES.filter(([name]) => wanted(name))) {
      for (const [id, value, unit] of await withNodes(nodes, measure)) {
        rows[`${name}-${id}`] = figure(`${name}-${id}`, value, unit);
        yield rows[`${name}-${id}`];
      }
    }
  } finally {
    await stop();
  }
  if (rows['crowd-3000-redis']?.ours > MOST_GROWTH * rows['crowd-100-redis']?.ours) {
    throw new Error('Redis traffic grew with the viewers');
  }
};
