import { computed, effect, type Signal, signal } from '@preact/signals';
import { MEMORY_BUDGETS } from '#shared/loading/budget';
import { applyChanges } from '#shared/room/apply';
import { reuseEqual } from '#shared/room/differences';
import type { Author } from '#shared/room/records';
import { createScene } from '#shared/scene/create-scene';
import type { RoomClient } from '#shared/sync/client';
import type { Renderer } from '../render/renderer.ts';
import type { Address } from './address.ts';
import { type Display, runDisplay } from './display.ts';
import { createEditing, type Editing } from './editing.ts';
import { createFollowing, type Following } from './following.ts';
import { avoidColours, ownColour, ownName } from './identity.ts';
import { isTouchScreen } from './layout.ts';
import { createLinks, type Links } from './links.ts';
import { followLiveLayers } from './live-layers.ts';
import { say } from './messages.ts';
import { type Mirror, mirrorClient } from './mirror.ts';
import { openLink } from './opening.ts';
import { recall, remember } from './storage.ts';
import type { Audience, PanelTab, ToolName, Workspace } from './workspace.ts';

/** A workspace, with the parts that only the page's own bars and panels need. */
export interface OpenRoom extends Workspace, Mirror, Editing, Display {
  following: Following;
  links: Links;
}

/** A narrower window starts with all of it left to the data. */
const WIDTH_FOR_PANEL = 1100;

/** Safari, Firefox and plain-http pages do not say how much memory there is, so a touch screen counts as little. */
function memoryBudget(): number {
  const gigabytes: number = Reflect.get(navigator, 'deviceMemory') ?? 8;
  return gigabytes <= 2 || isTouchScreen() ? MEMORY_BUDGETS.phone : MEMORY_BUDGETS.desktop;
}

function createPanel(canOpen: boolean): Signal<PanelTab | null> {
  const roomy = canOpen && innerWidth >= WIDTH_FOR_PANEL;
  const panel = signal<PanelTab | null>(roomy && recall('panel') !== 'closed' ? 'layers' : null);
  if (roomy) effect(() => remember('panel', panel.value ? null : 'closed'));
  return panel;
}

/** Brings a connected client to life on an element. A room stays open for as long as the page does. */
export function openRoom(
  client: RoomClient,
  renderer: Renderer,
  element: HTMLElement,
  address: Address,
): OpenRoom {
  const mirror = mirrorClient(client);
  const canEdit = computed(() => mirror.self.value.role !== 'view');
  const audience = signal<Audience>(canEdit.peek() ? 'everyone' : 'me');
  const editing = createEditing(client, audience);
  const frozen = signal<ReadonlyMap<string, number>>(new Map());
  const following = createFollowing({ client, mirror, editing, audience, frozen });
  const links = createLinks(client, address.embed);
  let author: Author | undefined;

  const parts = {
    client,
    renderer,
    following,
    scene: createScene({ readBlob: editing.readBlob, memoryBudget: memoryBudget() }),
    feed: followLiveLayers(client, frozen),
    panel: createPanel(canEdit.peek() && !address.embed),
    tool: signal<ToolName | null>(null),
    toolDrags: signal(false),
    draft: signal<Workspace['draft']['value']>(null),
    document: computed(() => {
      const own = [...editing.privateChanges.value, ...(editing.previewed.value ?? [])];
      return applyChanges(mirror.shared.value, [...mirror.provisional.value, ...own]);
    }),
  };
  const start = openLink(address.opening, client.document, editing, following) ?? client.self.camera;
  const display = runDisplay(element, { ...parts, start });

  avoidColours(mirror.others.peek().map(({ colour }) => colour));
  effect(() => client.setPresence({ name: ownName.value, colour: ownColour.value }));
  const online = computed(() => mirror.status.value !== 'offline');
  online.subscribe((isOnline) => isOnline && parts.scene.retry());

  return {
    ...mirror,
    ...editing,
    ...parts,
    ...display,
    links,
    audience,
    canEdit,
    frozen,
    say,
    compact: address.embed,
    presenting: following.presenting,
    sceneVersion: display.shown.version,
    flyTo: display.viewpoint.flyTo,
    linkTo: links.linkTo,
    author: computed(() => {
      const { id, name, colour } = mirror.self.value;
      author = reuseEqual(author, { viewer: id, name, colour });
      return author;
    }),
  };
}
