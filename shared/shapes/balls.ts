import type { Shape } from './shape.ts';

/** Each ball at its full size, which for atoms is space-filling. */
export const balls: Shape = { label: 'Balls', suits: () => true, bytesPerBall: 0 };
