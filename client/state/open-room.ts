import { effect, type Signal, signal } from '@preact/signals';
import { MEMORY_BUDGETS } from '#shared/loading/budget';
import { createScene } from '#shared/scene/create-scene';
import type { Scene } from '#shared/scene/scene';
import type { Style } from '#shared/style/style';
import type { RoomClient } from '#shared/sync/client';
import type { Renderer } from '../render/renderer.ts';
import type { Address } from './browser/address.ts';
import { ownColour, ownName } from './browser/identity.ts';
import { recall, remember } from './browser/storage.ts';
import { type Display, runDisplay } from './display.ts';
import { isTouchScreen } from './layout.ts';
import { createLinks, type Links } from './links.ts';
import { followLiveLayers } from './live-layers.ts';
import { openLink } from './opening.ts';
import { createPageState } from './page-state.ts';
import type { PanelTab, RoomFile, ToolName, Workspace } from './workspace.ts';

/** A workspace, with the parts that only the page's own bars and panels need. */
export interface OpenRoom extends Workspace, Display {
  /** A room in a file has none. */
  links: Links | undefined;
}

/** A narrower window starts with all of it left to the data. */
const WIDTH_FOR_PANEL = 1100;

/** Safari, Firefox and plain-http pages do not say how much memory there is, so a touch screen counts as little. */
export function memoryBudget(): number {
  const gigabytes: number = Reflect.get(navigator, 'deviceMemory') ?? 8;
  return gigabytes <= 2 || isTouchScreen() ? MEMORY_BUDGETS.phone : MEMORY_BUDGETS.desktop;
}

function createPanel(canOpen: boolean): Signal<PanelTab | null> {
  const roomy = canOpen && innerWidth >= WIDTH_FOR_PANEL;
  const panel = signal<PanelTab | null>(roomy && recall('panel') !== 'closed' ? 'layers' : null);
  if (roomy) effect(() => remember('panel', panel.value ? null : 'closed'));
  return panel;
}

function linkToFile({ view }: { view?: string } = {}): string {
  return location.href.split('#')[0] + (view ? `#view=${encodeURIComponent(view)}` : '');
}

function listsShown({ layers }: Scene, id: string): Style {
  const layer = layers.find((layer) => layer.id === id);
  return { parts: layer?.parts.map(({ given }) => given), filters: layer?.style.filters };
}

/** Brings a connected client to life on an element. A room stays open for as long as the page does. */
export function openRoom(
  client: RoomClient,
  renderer: Renderer,
  element: HTMLElement,
  address: Address,
  file?: RoomFile,
): OpenRoom {
  const state = createPageState(client, (layer) => listsShown(scene, layer));
  const scene: Scene = createScene({ readBlob: state.readBlob, memoryBudget: memoryBudget() });
  const links = file ? undefined : createLinks(client, address.embed);

  const parts = {
    ...state,
    renderer,
    scene,
    feed: followLiveLayers(client, state.frozen),
    panel: createPanel(state.canEdit.peek() && !address.embed),
    tool: signal<ToolName | null>(null),
    covered: signal(0),
    toolDrags: signal(false),
    draft: signal<Workspace['draft']['value']>(null),
  };
  const start = openLink(address.opening, state) ?? client.self.camera;
  const display = runDisplay(element, { ...parts, start });

  effect(() => client.setPresence({ name: ownName.value }));
  effect(() => client.setPresence({ colour: ownColour.value }));
  state.away.subscribe((away) => away || scene.retry());
  addEventListener('beforeunload', (event) => state.hasUnsaved() && event.preventDefault());

  return {
    ...parts,
    ...display,
    links,
    file,
    compact: address.embed,
    sceneVersion: display.shown.version,
    flyTo: display.viewpoint.flyTo,
    fit: display.viewpoint.fit,
    linkTo: links?.linkTo ?? linkToFile,
  };
}
