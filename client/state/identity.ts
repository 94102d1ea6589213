import { computed } from '@preact/signals';
import { randomId } from '#shared/room/ids';
import { recall, remember, remembered } from './storage.ts';

const MOODS =
  'Agile Bold Brave Bright Calm Clever Curious Eager Gentle Happy Jolly Keen Kind Lively Lucky Merry Nimble Patient Quick Quiet Steady Sunny Swift Witty';
const ANIMALS =
  'Badger Beaver Crane Dolphin Falcon Finch Fox Gecko Hare Heron Ibex Koala Lemur Lynx Marten Newt Otter Owl Panda Puffin Robin Seal Tapir Wren';

/** Each carries white text, and shows against both backgrounds. */
export const VIEWER_COLOURS = {
  Red: '#d13438',
  Orange: '#c4520a',
  Gold: '#8f6a00',
  Green: '#2b8340',
  Teal: '#0b8080',
  Sky: '#0b76b8',
  Blue: '#4263eb',
  Violet: '#7c4ddb',
  Purple: '#b03ab8',
  Pink: '#cf2f7b',
};

function anyOf(choices: string[]): string {
  return choices[Math.floor(Math.random() * choices.length)];
}

export const ownName = remembered('name', `${anyOf(MOODS.split(' '))} ${anyOf(ANIMALS.split(' '))}`);
/** Empty until the viewer picks one. */
export const chosenColour = remembered('colour', '');
const givenColour = remembered('given-colour', anyOf(Object.values(VIEWER_COLOURS)));
export const ownColour = computed(() => chosenColour.value || givenColour.value);

/** A newcomer gives up a colour that someone in the room has already, while another is free. */
export function avoidColours(taken: readonly string[]): void {
  const free = Object.values(VIEWER_COLOURS).filter((colour) => !taken.includes(colour));
  if (taken.includes(givenColour.peek()) && free.length > 0) givenColour.value = anyOf(free);
}

/**
 * The private token that makes this tab the same viewer after a reload. A duplicated tab starts with a copy
 * of the storage, finds the token marked as in use, and becomes a viewer of its own.
 */
export function claimIdentity(): string {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A tab that crashed or was put to sleep had no chance to clear its mark.
  const restarted = navigation?.type === 'reload' || Reflect.get(document, 'wasDiscarded');
  const copied = recall('identity-in-use', 'sessionStorage') && !restarted;
  const identity = (!copied && recall('identity', 'sessionStorage')) || randomId(16);
  remember('identity', identity, 'sessionStorage');
  remember('identity-in-use', 'yes', 'sessionStorage');
  addEventListener('pagehide', () => remember('identity-in-use', null, 'sessionStorage'));
  return identity;
}
