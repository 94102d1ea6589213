import type { ReadonlySignal, Signal } from '@preact/signals';
import type { ViewCamera, Viewport } from '#shared/projection/camera';
import type { DraftSelection, Scene } from '#shared/scene/scene';
import type { Gesture } from '../controls/pointer.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Recipients } from './audience.ts';
import type { LiveLayers } from './live-layers.ts';
import type { PageState } from './page-state.ts';

export type ToolName = 'select' | 'point' | 'measure' | 'note';

export type PanelTab = 'layers' | 'select' | 'measure' | 'views' | 'notes' | 'camera';
export type { Gesture, Recipients };

/** The HTML file that a room came in. */
export interface RoomFile {
  /** What the file leaves out, in words, or nothing. */
  thinned: string;
}

/** An open room, as the page's tools and panels see it. */
export interface Workspace extends PageState {
  scene: Scene;
  renderer: Renderer;
  feed: LiveLayers;
  /** Whether the page is embedded in another, and shows few controls. */
  compact: boolean;
  /** Set where there is no server, and nobody else. */
  file: RoomFile | undefined;
  /** Null is closed. */
  panel: Signal<PanelTab | null>;
  /** The pixels at the foot of the picture that a card takes while the balls above it are to be tapped. */
  covered: Signal<number>;
  /** Counts up when the scene has new data or a new frame; read it to depend on `scene`. */
  sceneVersion: ReadonlySignal<number>;
  /** The camera of the picture on screen, for overlays. */
  camera: ReadonlySignal<ViewCamera>;
  viewport: ReadonlySignal<Viewport>;
  /** Null leaves taps and drags to the camera. */
  tool: Signal<ToolName | null>;
  /** While true, a one-finger or left-button drag goes to the tools and not to the camera. */
  toolDrags: Signal<boolean>;
  /** Balls that show as selected while they are being stored. */
  draft: Signal<DraftSelection | null>;
  /** Eases to a camera, and stops following. */
  flyTo(camera: ViewCamera): void;
  /** Flies to where all the data shows. */
  fit(): void;
  onGesture(listener: (gesture: Gesture) => void): () => void;
  /** The view link, opening on a saved view if one is given. */
  linkTo(opening?: { view?: string }): string;
}
