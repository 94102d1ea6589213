import { once } from 'node:events';
import { type ClientRequest, get } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { RoomLink } from '#shared/protocol/link';
import { connect } from '#shared/sync/connect';
import { figure, median, type Row } from '../suite.ts';
import { startStream } from './script.ts';
import type { BenchServer } from './server.ts';

const VIEWERS = 20;
const MEASURED_SECONDS = 8;
const SOAK_MINUTES = Number(process.env.SOAK_MINUTES ?? 10);

function getFrame({ base, room, secret }: RoomLink, layer: string, sequence: number): ClientRequest {
  const address = `${base}api/rooms/${room}/live/${layer}/frames/${sequence}`;
  return get(address, { headers: { authorization: `Bearer ${secret}` } });
}

/**
 * Asks for the newest frame, one at a time, as the page's feed does. It only reads the bytes: unpacking them for
 * twenty viewers would take the cores that the server needs to show its cost.
 */
async function joinViewer(link: string) {
  const client = connect(link, { WebSocket });
  await client.ready;
  let fetched = 0;
  let fetching: Promise<void> | undefined;

  async function fetchFrame(layer: string, sequence: number): Promise<void> {
    const [response] = await once(getFrame(client.link, layer, sequence), 'response');
    if (response.statusCode !== 200) throw new Error(`A viewer was answered with ${response.statusCode}.`);
    await finished(response.resume());
    fetched = Math.max(fetched, sequence);
    viewer.frames++;
    fetching = undefined;
    catchUp();
  }

  function catchUp(): void {
    const notice = client.notices.find((notice) => notice.kind === 'live');
    if (notice && notice.newest > fetched) fetching ??= fetchFrame(notice.layer, notice.newest);
  }

  const viewer = {
    frames: 0,
    async close(): Promise<void> {
      fetched = Infinity;
      await client.close();
      while (fetching) await fetching;
    },
  };
  client.on('notices', catchUp);
  return viewer;
}

/** Asks for a frame and never reads it, and stops reading its socket, again after each time that it is dropped. */
function joinStalled(link: string): () => Promise<void> {
  const sockets: WebSocket[] = [];
  class Stalling extends WebSocket {
    constructor(url: string) {
      super(url);
      sockets.push(this.once('message', () => this.pause()));
    }
  }
  const client = connect(link, { WebSocket: Stalling });
  const request = getFrame(client.link, 'balls', Number.MAX_SAFE_INTEGER)
    .on('response', () => {})
    .on('error', () => {});
  return async () => {
    request.destroy();
    await client.close();
    for (const socket of sockets) socket.terminate();
  };
}

export async function crowdRows(server: BenchServer): Promise<Row[]> {
  const links = await server.newRoom();
  const stop = await startStream(links.edit);
  const viewers = await Promise.all(Array.from({ length: VIEWERS }, () => joinViewer(links.view)));
  await sleep(2000);
  const before = await server.usage();
  const startedAt = performance.now();
  for (const viewer of viewers) viewer.frames = 0;
  await sleep(1000 * MEASURED_SECONDS);
  const { cpuSeconds } = await server.usage();
  const seconds = (performance.now() - startedAt) / 1000;
  const rates = viewers.map(({ frames }) => frames / seconds);
  await Promise.all([stop(), ...viewers.map((viewer) => viewer.close())]);
  if (rates.includes(0)) throw new Error('A viewer got no frames.');
  return [
    figure('viewers-cpu', (cpuSeconds - before.cpuSeconds) / seconds, 'cores'),
    figure('viewers-rate', median(rates), 'frames/s'),
  ];
}

export async function soakRows(server: BenchServer): Promise<Row[]> {
  const links = await server.newRoom();
  const stop = await startStream(links.edit);
  const leave = joinStalled(links.view);
  const viewer = await joinViewer(links.view);
  const minutes: number[] = [];
  while (minutes.length < SOAK_MINUTES) {
    const samples: number[] = [];
    viewer.frames = 0;
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(1000)) {
      samples.push((await server.usage()).megabytes);
    }
    if (viewer.frames === 0) throw new Error('The healthy viewer got no frames.');
    minutes.push(median(samples));
    console.error(`Minute ${minutes.length}: ${median(samples).toFixed(0)} MB, ${viewer.frames} frames seen`);
  }
  await Promise.all([stop(), leave(), viewer.close()]);
  const [, warm, ...later] = minutes;
  return [
    figure('soak-memory', warm, 'MB'),
    figure('soak-growth', 100 * (Math.max(...later) / warm - 1), '%'),
  ];
}
