import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatServerLink } from '#shared/protocol/link';
import { readOwner } from '../../../server/imports/owner.ts';
import { createRoom } from '../../../server/sdk.ts';
import { installWheel } from '../../support/python.ts';
import { compare, median, type Suite } from '../suite.ts';
import { timed } from './stage.ts';

const [ROWS, BALLS, RATE, FRAMES] = [1e6, 1e5, 30, 90];
const ROUNDS = 5;

/** The arrays that script.py has saved. */
function tableIn(folder: string) {
  const read = (name: string) => new Uint8Array(readFileSync(join(folder, name))).buffer;
  const [x, y, z] = ['x', 'y', 'z'].map((name) => new Float64Array(read(name)));
  const labels = Array.from({ length: 70 }, (_, code) => `cluster ${code}`);
  const cluster = Array.from(new Uint8Array(read('cluster')), (code) => labels[code]);
  return { x, y, z, columns: { score: new Float32Array(read('score')), cluster }, kind: 'table' as const };
}

const BY_SDK = {
  async show(home: string, table: ReturnType<typeof tableIn>): Promise<number> {
    const [milliseconds, room] = await timed(async () => {
      const room = await createRoom(home, 'Table');
      await room.layer('data').set(table);
      return room;
    });
    assert.equal(await room.layer('data').count('all'), ROWS);
    await room.close();
    return milliseconds;
  },

  async push(home: string, { x, y, z }: ReturnType<typeof tableIn>): Promise<number> {
    const positions = Float32Array.from(
      { length: 3 * BALLS },
      (_, at) => [x, y, z][at % 3][Math.floor(at / 3)],
    );
    const room = await createRoom(home, 'Stream');
    const [layer, times] = [room.layer('balls'), []];
    for (let frame = 0; frame < FRAMES; frame++) {
      positions.fill(frame, 0, 3);
      const [milliseconds] = await timed(() => {
        layer.push({ positions });
        return layer.sent();
      });
      times.push(milliseconds);
      await sleep(Math.max(0, 1000 / RATE - milliseconds));
    }
    assert.equal(await layer.count(`row 0 and x == ${FRAMES - 1}`), 1);
    await room.close();
    return median(times);
  },
};

/** The installed wheel and the Node SDK take turns on the server that the wheel starts. */
export const pythonRows: Suite = async function* (wanted) {
  const rows = Object.entries({ show: 'show/python/1M', push: 'push/python/100k' }).filter(([, id]) =>
    wanted(id),
  );
  if (rows.length === 0) return;
  const { python, folder, remove } = await installWheel();
  const data = join(folder, 'data');
  const words = [join(import.meta.dirname, 'script.py'), folder, ROWS, BALLS, RATE, FRAMES].map(String);
  const child = spawn(python, words, {
    env: { ...process.env, BALLROOM_PORT: '0', BALLROOM_DATA: data, XDG_CACHE_HOME: folder },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const answer = async (): Promise<number> =>
    Number((await lines.next()).value ?? assert.fail('Python failed.'));
  try {
    await answer();
    const [home, table] = [formatServerLink((await readOwner(data)).link), tableIn(folder)];
    for (const [name, id] of rows) {
      const [ours, theirs] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        child.stdin.write(`${name}\n`);
        ours.push(await answer());
        theirs.push(await BY_SDK[name](home, table));
      }
      console.error(`${id}: ${ours.map(Math.round)} against ${theirs.map(Math.round)}`);
      yield compare(id, median(ours), median(theirs), 'the Node SDK', 'ms');
    }
  } finally {
    child.stdin.end();
    await ended;
    remove();
  }
};
