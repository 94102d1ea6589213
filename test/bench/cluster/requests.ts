import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { parseLink } from '#shared/protocol/link';
import { postBlob } from '#shared/sync/blobs';
import { enter, restyle } from '../server/edits.ts';
import { median } from '../suite.ts';
import type { Rig } from './rig.ts';

const CHUNKS = 16;
const CHUNK_BYTES = 500_000;
const DOWNLOADS = 100;

/** Milliseconds from an edit on one node until a viewer on another has it. */
export async function timeEditAcross({ direct }: Rig): Promise<number> {
  const [editor, viewer] = await Promise.all([enter(direct[0].edit), enter(direct[1].view)]);
  const times: number[] = [];
  for (let scale = 1; scale <= 300; scale++) {
    const start = performance.now();
    const seen = new Promise<void>((resolve) => {
      const stop = viewer.on('document', ({ styles }) => {
        if (styles.layer0?.scale !== scale) return;
        times.push(performance.now() - start);
        stop();
        resolve();
      });
    });
    await Promise.all([restyle(editor, 0, scale), seen]);
  }
  await Promise.all([editor.close(), viewer.close()]);
  return median(times);
}

/** The megabytes that a node and nginx each pass on for a second of CPU, when a crowd asks for the same chunks. */
export async function timeChunks({ proxied, usage }: Rig): Promise<{ node: number; nginx: number }> {
  const link = parseLink(proxied.edit);
  const hashes = await Promise.all(
    Array.from({ length: CHUNKS }, () => postBlob(link, randomBytes(CHUNK_BYTES))),
  );
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${link.secret}`, 'accept-encoding': 'gzip' };
  async function download(hash: string): Promise<void> {
    const [response] = await once(
      get(`${link.base}api/rooms/${link.room}/blobs/${hash}`, { agent, headers }),
      'response',
    );
    if ((await buffer(response)).length < CHUNK_BYTES) throw new Error('A chunk was cut short');
  }
  const before = await usage();
  await pLimit(6).map(Array.from({ length: DOWNLOADS }, () => hashes).flat(), download);
  const after = await usage();
  agent.destroy();
  const megabytes = (DOWNLOADS * CHUNKS * CHUNK_BYTES) / 1e6;
  return {
    node: megabytes / (after.nodeCpu - before.nodeCpu),
    nginx: megabytes / (after.nginxCpu - before.nginxCpu),
  };
}
