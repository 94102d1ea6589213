import { computed } from '@preact/signals';
import { VIEWER_COLOURS } from '#shared/protocol/colours';
import { randomId } from '#shared/room/ids';
import { recall, remembered } from './storage.ts';

const MOODS =
  'Agile Bold Brave Bright Calm Clever Curious Eager Gentle Happy Jolly Keen Kind Lively Lucky Merry Nimble Patient Quick Quiet Steady Sunny Swift Witty';
const ANIMALS =
  'Badger Beaver Crane Dolphin Falcon Finch Fox Gecko Hare Heron Ibex Koala Lemur Lynx Marten Newt Otter Owl Panda Puffin Robin Seal Tapir Wren';

function anyOf(choices: string[]): string {
  return choices[Math.floor(Math.random() * choices.length)];
}

export const ownName = remembered('name', `${anyOf(MOODS.split(' '))} ${anyOf(ANIMALS.split(' '))}`);
/** Empty until the viewer picks one. */
export const chosenColour = remembered('colour', '');
const givenColour = remembered('given-colour', anyOf(Object.values(VIEWER_COLOURS)));
/** A wish: in a room where someone has it already, the server gives another. */
export const ownColour = computed(() => chosenColour.value || givenColour.value);

/** The private token that makes every tab of this browser the same viewer. */
export const identity = remembered('identity', recall('identity', 'sessionStorage') ?? randomId(16));
