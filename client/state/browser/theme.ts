import { computed, effect, signal } from '@preact/signals';
import { readAddress } from './address.ts';
import { remembered } from './storage.ts';

const darkSystem = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = signal(darkSystem.matches);
const asked = signal(readAddress(location.href).theme);
darkSystem.addEventListener('change', () => {
  systemIsDark.value = darkSystem.matches;
});

const preferred = remembered('theme', 'system');

/** `light`, `dark` or `system`. The address has the say until the viewer chooses. */
export const themeChoice = computed(() => asked.value ?? preferred.value);

export function chooseTheme(choice: string): void {
  preferred.value = choice;
  asked.value = null;
}

export const theme = computed((): 'light' | 'dark' => {
  const choice = themeChoice.value;
  return choice === 'dark' || (choice !== 'light' && systemIsDark.value) ? 'dark' : 'light';
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
