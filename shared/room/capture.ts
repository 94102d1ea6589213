import type { ViewCamera } from '../projection/camera.ts';
import { frameAt } from './clock.ts';
import type { RoomDocument } from './document.ts';
import type { Author, Note, SavedView, Selection } from './records.ts';

/** What a viewer or a script has before them at one moment. Notes and views are made from it. */
export interface Sight {
  /** With the viewer's private changes. */
  document: RoomDocument;
  camera: ViewCamera;
  /** The frame on show. */
  frame: number;
  /** The server's clock. */
  now: number;
}

export type ViewContents = Pick<SavedView, 'camera' | 'frame' | 'styles' | 'selections'>;

/** The whole frame that playback has reached. `frameCount` is that of the longest layer. */
export function frameReached({ settings }: RoomDocument, frameCount: number, now: number): number {
  return Math.floor(frameAt(settings.playback, Math.max(1, frameCount), now));
}

/** A highlight is someone's work in hand, and no part of a view. */
export function leavesBallsOut({ effect }: Selection): boolean {
  return effect !== 'highlight';
}

export function captureLook({ document, camera, frame }: Sight): ViewContents {
  const { layers, styles, selections } = document;
  return {
    camera,
    frame,
    styles: Object.fromEntries(Object.keys(layers).map((id) => [id, styles[id] ?? {}])),
    selections: Object.fromEntries(Object.entries(selections).filter(([, each]) => leavesBallsOut(each))),
  };
}

function unusedName(views: readonly SavedView[]): string {
  let number = views.length + 1;
  while (views.some(({ name }) => name === `View ${number}`)) number++;
  return `View ${number}`;
}

/** By default it is numbered, and comes last in the tour. */
export function createView(
  sight: Sight,
  { name, caption = '', order }: Partial<Pick<SavedView, 'name' | 'caption' | 'order'>> = {},
): SavedView {
  const views = Object.values(sight.document.views);
  return {
    name: name ?? unusedName(views),
    caption,
    order: order ?? views.reduce((last, view) => Math.max(last, view.order), 0) + 1,
    ...captureLook(sight),
  };
}

export function createNote(
  { camera, frame, now }: Sight,
  author: Author,
  { text, ball, place }: Pick<Note, 'text' | 'ball' | 'place'>,
): Note {
  return { author, createdAt: now, text, ball, place, camera, frame, resolved: false };
}
