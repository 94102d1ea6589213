import type { ReadonlySignal, Signal } from '@preact/signals';
import type { ViewCamera, Viewport } from '#shared/projection/camera';
import type { Change, RoomDocument } from '#shared/room/document';
import type { Author } from '#shared/room/records';
import type { DraftSelection, Scene } from '#shared/scene/scene';
import type { RoomClient } from '#shared/sync/client';
import type { Gesture } from '../controls/pointer.ts';
import type { Renderer } from '../render/renderer.ts';
import type { LiveLayers } from './live-layers.ts';

export type Audience = 'everyone' | 'me';
export type ToolName = 'select' | 'point' | 'measure' | 'note';

export type PanelTab = 'layers' | 'select' | 'measure' | 'views' | 'notes' | 'camera';
export type { Gesture };

/** An open room, as the page's tools and panels see it. */
export interface Workspace {
  client: RoomClient;
  scene: Scene;
  renderer: Renderer;
  feed: LiveLayers;
  /** Whether the page is embedded in another, and shows few controls. */
  compact: boolean;
  /** Null is closed. */
  panel: Signal<PanelTab | null>;
  /** Whether this viewer has the floor. */
  presenting: ReadonlySignal<boolean>;
  /** The room's document under this viewer's private changes. */
  document: ReadonlySignal<RoomDocument>;
  /** Counts up when the scene has new data or a new frame; read it to depend on `scene`. */
  sceneVersion: ReadonlySignal<number>;
  /** Counts up when viewers come, go or change; read it to depend on `client.viewers`. */
  viewersVersion: ReadonlySignal<number>;
  /** Counts up when another viewer's camera or pointer moves. */
  motionVersion: ReadonlySignal<number>;
  /** The camera of the picture on screen, for overlays. */
  camera: ReadonlySignal<ViewCamera>;
  viewport: ReadonlySignal<Viewport>;
  author: ReadonlySignal<Author>;
  canEdit: ReadonlySignal<boolean>;
  /** Whom this viewer's changes are for. Always `me` with a view link. */
  audience: Signal<Audience>;
  /** Null leaves taps and drags to the camera. */
  tool: Signal<ToolName | null>;
  /** While true, a one-finger or left-button drag goes to the tools and not to the camera. */
  toolDrags: Signal<boolean>;
  /** Live layers held at an earlier frame: the sequence number by layer. */
  frozen: Signal<ReadonlyMap<string, number>>;
  /** Balls that show as selected while they are being stored. */
  draft: Signal<DraftSelection | null>;
  /** Applies changes for the current audience, or the one given, and reports a refusal to the user. */
  change(changes: Change[], options?: { audience?: Audience; undoable?: boolean }): void;
  /** Shows changes while a drag lasts; null ends the preview. */
  preview(changes: Change[] | null): void;
  /** This viewer's private changes, oldest first. */
  privateChanges: ReadonlySignal<readonly Change[]>;
  dropPrivate(matches?: (change: Change) => boolean, options?: { undoable?: boolean }): void;
  /** Stores a blob for the current audience, or the one given; a private one never leaves the page. */
  writeBlob(bytes: Uint8Array, audience?: Audience): Promise<string>;
  readBlob(hash: string, signal?: AbortSignal): Promise<Uint8Array>;
  /** Eases to a camera, and stops following. */
  flyTo(camera: ViewCamera): void;
  onGesture(listener: (gesture: Gesture) => void): () => void;
  /** The view link, opening on a saved view if one is given. */
  linkTo(opening?: { view?: string }): string;
  /** A passing message to the user. */
  say(text: string, tone?: 'info' | 'error'): void;
}
