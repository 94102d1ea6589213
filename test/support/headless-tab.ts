import { signal } from '@preact/signals';
import { WebSocket } from 'ws';
import { MEMORY_BUDGETS } from '#shared/loading/budget';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { createScene } from '#shared/scene/create-scene';
import { connect } from '#shared/sync/connect';
import { joinTabs } from '../../client/state/browser/tabs.ts';
import { createPageState } from '../../client/state/page-state.ts';
import { askingOf } from '../../client/tools/ask/asking.ts';
import { notingOf } from '../../client/tools/notes/noting.ts';
import { viewingOf } from '../../client/tools/views/viewing.ts';

/** The page's own state, tools and scene on a real socket, with no screen. A camera jumps where the page's eases. */
export async function openHeadlessTab(link: string, identity: string, memoryBudget = MEMORY_BUDGETS.phone) {
  const client = connect(link, { WebSocket, identity });
  await client.ready;
  const inBrowser = joinTabs(client, client.self.id, () => true);
  const state = createPageState(client);
  const camera = signal(client.self.camera ?? DEFAULT_CAMERA);
  const scene = createScene({ readBlob: state.readBlob, memoryBudget });
  client.setPresence({ camera: camera.value });
  const page = {
    ...state,
    scene,
    camera,
    sceneVersion: signal(0),
    viewport: signal({ width: 1440, height: 900 }),
    panel: signal(null),
    tool: signal(null),
    flyTo(goal) {
      state.following.lookAway();
      camera.value = goal;
      client.setPresence({ camera: goal });
    },
  };
  return {
    page,
    client,
    viewing: viewingOf(page),
    asking: askingOf(page),
    noting: notingOf(page),
    focus: inBrowser.take,
    async draw() {
      scene.update({ document: page.document.value, theme: 'light', now: client.now() });
      await scene.settled();
    },
    async close() {
      viewingOf(page).stopTour();
      inBrowser.leave();
      scene.dispose();
      await client.close();
    },
  };
}

export type HeadlessTab = Awaited<ReturnType<typeof openHeadlessTab>>;
