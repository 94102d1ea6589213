import { signal } from '@preact/signals';

export type DialogName = 'share' | 'people' | 'picture' | 'movie' | 'html' | 'help';

export const shownDialog = signal<DialogName | null>(null);

export function openDialog(name: DialogName): void {
  shownDialog.value = name;
}

export function closeDialog(): void {
  shownDialog.value = null;
}
