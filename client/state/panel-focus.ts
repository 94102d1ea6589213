import { signal } from '@preact/signals';

/** The layer whose settings the panel shows. Until one is chosen or added, that is the room's first. */
export const editedLayer = signal<string | null>(null);

/** The part whose settings are unfolded, by its place in its layer's list. */
export const editedPart = signal<{ layer: string; place: number } | null>(null);
