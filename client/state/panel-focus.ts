import { signal } from '@preact/signals';

/** The layer whose settings the panel shows. Until one is chosen or added, that is the room's first. */
export const editedLayer = signal<string | null>(null);
