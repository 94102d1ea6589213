import { openBallroom } from './ballroom.ts';

export { timePlaying, timeTurning } from './viewers.ts';
export const viewers = { Ballroom: openBallroom };
