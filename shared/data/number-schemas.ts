import * as v from 'valibot';

export const finite = v.pipe(v.number(), v.finite());
/** A count or an index. */
export const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
