import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ViewCamera } from '#shared/projection/camera';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { median, quantile } from '../suite.ts';
import { offer } from './calls.ts';
import {
  type Contender,
  INTERVAL,
  type Join,
  MODULES,
  type Participant,
  type Workload,
} from './contender.ts';

const TURN = 2 * Math.PI;
/** 90° a second, in radians a millisecond. */
const PAN_RATE = TURN / 4000;
const JOINS_AT_ONCE = 1000;

/** An orbit that nods while its pivot wanders. The pan tells the time, so no contender needs to carry one. */
function cameraAt(time: number, phase: number): ViewCamera {
  const wave = (period: number): number => Math.sin((TURN * time) / period + phase);
  return {
    ...DEFAULT_CAMERA,
    focalLength: 100,
    position: [10 * wave(7000), 10 * wave(9000), 10 * wave(11_000)],
    pan: (PAN_RATE * time) % TURN,
    pitch: 0.4 * wave(6000),
  };
}

/** How long ago the orbit was at this pan. A step of rounding may put it just ahead. */
function ageOf(pan: number): number {
  const behind = (PAN_RATE * performance.now() - pan + TURN + 0.01) % TURN;
  return (behind - 0.01) / PAN_RATE;
}

let join: Join;
let rooms: Participant[][] = [];
let workload: Workload;
let moves = 0;
let ages: number[] = [];
let lags: number[] = [];
let watchers = 0;

function isWatcher(seat: number): boolean {
  return seat % (workload.sampling ?? 1) === 0;
}

const functions = {
  /** Seats each room's first viewer, who in a lecture presents. */
  async open(contender: Contender, addresses: string[], wanted: Workload) {
    ({ join } = await import(`${MODULES[contender]}-client.ts`));
    workload = wanted;
    rooms = await Promise.all(addresses.map(async (address) => [await join(address, true)]));
    if (workload.movers === 1) await rooms[0][0].present?.();
    rooms[0][0].move(cameraAt(performance.now(), 0));
  },
  /** Gives the milliseconds that everyone else took to join. */
  async fill(addresses: string[]) {
    const seats = rooms.flatMap((_, room) =>
      Array.from({ length: workload.viewers - 1 }, (_, index) => ({ room, seat: index + 1 })),
    );
    const start = performance.now();
    await pLimit(JOINS_AT_ONCE).map(seats, async ({ room, seat }) => {
      rooms[room][seat] = await join(addresses[room], seat < workload.movers, isWatcher(seat));
    });
    return performance.now() - start;
  },
  /** Everyone but a room's first viewer watches one mover. */
  start() {
    for (const room of rooms) {
      for (const [index, viewer] of room.slice(1).entries()) {
        if (!isWatcher(index + 1)) continue;
        watchers++;
        let last: number | undefined;
        viewer.watch(room[index % workload.movers].id, (pan) => {
          if (pan !== undefined && pan !== last) ages.push(ageOf(pan));
          last = pan ?? last;
        });
      }
    }
    for (const [index, mover] of rooms.flatMap((room) => room.slice(0, workload.movers)).entries()) {
      const move = (): void => {
        moves++;
        mover.move(cameraAt(performance.now(), index));
      };
      setTimeout(() => setInterval(move, INTERVAL), (index * 7.3) % INTERVAL);
    }
    const [leader, ...followers] = rooms[0];
    setInterval(() => {
      const pan = followers.at(-1)?.shownPan?.(leader.id);
      if (pan !== undefined) lags.push(ageOf(pan));
    }, 16);
  },
  /** The first room's last viewer, whose camera is the one checked, follows its first. */
  follow() {
    rooms[0].at(-1)?.follow?.(rooms[0][0].id);
  },
  async watch(time: number) {
    moves = 0;
    ages = [];
    lags = [];
    await sleep(time);
    const lag = median(lags) ?? 0;
    const strays = lags.map((each) => Math.abs(each - lag) * PAN_RATE * (360 / TURN));
    return {
      /** For each mover: under 20 when the load's own core is busy. */
      movesASecond: (1000 * moves) / time / (workload.rooms * workload.movers),
      /** For each watcher. */
      updatesASecond: (1000 * ages.length) / time / watchers,
      p50: median(ages),
      p99: quantile(ages, 0.99),
      lag,
      /** The most, in degrees, from where the leader was `lag` ago. */
      stray: Math.max(0, ...strays),
    };
  },
};

export type LoadFunctions = typeof functions;

offer(functions);
