import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { createRoom, linksOf, listRooms } from '#shared/sync/api';
import { type RunningServer, startServer } from '../../../server/index.ts';
import { joinRoom } from '../../../server/sdk.ts';
import { cameraAt, generateScene, type SceneName, VIEWPORT } from './scenes.ts';

/** Rooms of ten million balls take a while to store, so they are kept between runs. */
export function startRoomServer(): Promise<RunningServer> {
  return startServer({ data: join(import.meta.dirname, '../.cache/draw-rooms') });
}

/** The address of a room that holds a scene in the default look for its kind, at the start of the orbit. */
export async function roomOf(server: RunningServer, name: SceneName, count: number): Promise<string> {
  const source = `${name}-${count}`;
  const [known] = await listRooms(server.link, { source });
  const links = linksOf(server.url, known ?? (await createRoom(server.link, { name: source, source })));
  const room = await joinRoom(links.edit);
  if (!room.document.settings.camera) {
    const scene = generateScene(name, count);
    const { x, y, z } = scene;
    const bytes = new Uint8Array(scene.colours.buffer);
    const colours = new Uint8Array(3 * count).map((_, at) => bytes[4 * Math.floor(at / 3) + (at % 3)]);
    const layer = room.layer(name);
    await layer.set({ x, y, z, colours, kind: scene.kind });
    await layer.style({ size: { by: 'fixed', radius: scene.radius } });
    await room.edit([{ type: 'settings', fields: { up: scene.up, camera: cameraAt(scene, 0) } }]);
  }
  await room.close();
  return links.view;
}

/**
 * Opens the real page with its panel closed. In it, `pictures` logs each picture with balls: its time, its
 * camera, how many were drawn and the width of the canvas.
 */
export async function openRoom(page: Page, address: string): Promise<Page> {
  await page.setViewportSize(VIEWPORT);
  page.on('pageerror', (error) => console.error(error));
  await page.addInitScript(`
    localStorage.setItem('ballroom:panel', 'closed');
    window.pictures = [];
    Object.defineProperty(window, 'ballroom', {
      configurable: true,
      set(value) {
        Object.defineProperty(window, 'ballroom', { value });
        value.renderer.onPicture((picture) => {
          const { width } = document.querySelector('.stage canvas');
          if (picture.drawn > 0) pictures.push({ ...picture, width, time: performance.now() });
        });
      },
    });`);
  await page.goto(address);
  return page;
}
