import type { Collection, Layer, RecordOf, Settings } from './records.ts';

/** From the strongest to the weakest. */
export const ROLES = ['owner', 'edit', 'comment', 'view'] as const;
export type Role = (typeof ROLES)[number];

export function isAtLeast(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) <= ROLES.indexOf(needed);
}

/** Whether the role may change the data and its look for everyone. */
export function isEditor(role: Role): boolean {
  return isAtLeast(role, 'edit');
}

/** Never changed in place: an edit makes new objects along its path, so `===` tells what changed. */
export type RoomDocument = { readonly settings: Settings } & {
  readonly [Name in Collection]: Readonly<Record<string, RecordOf<Name>>>;
};

export type Change =
  | { type: 'settings'; fields: Partial<Settings> }
  | {
      [Name in Collection]:
        | { type: 'put'; collection: Name; id: string; value: RecordOf<Name> }
        | { type: 'patch'; collection: Name; id: string; fields: Partial<RecordOf<Name>> }
        | { type: 'remove'; collection: Name; id: string };
    }[Collection];

export function createDocument(name: string): RoomDocument {
  return {
    settings: {
      name,
      up: null,
      shading: null,
      camera: null,
      navigation: 'orbit',
      playback: { frame: 0, rate: 0, at: 0, loop: true },
      presenter: null,
    },
    layers: {},
    styles: {},
    selections: {},
    measurements: {},
    notes: {},
    replies: {},
    views: {},
    questions: {},
    answers: {},
  };
}

/** When a layer that is still being imported was made: later than any stored one, so that it comes last. */
export const PROVISIONAL_TIME = Number.MAX_SAFE_INTEGER;

export function createLayer(name: string, manifest: string, createdAt: number): Layer {
  return {
    name,
    manifest,
    createdAt,
    translation: [0, 0, 0],
    rotation: [0, 0, 0],
    spin: null,
    pivot: null,
    stretch: null,
  };
}
