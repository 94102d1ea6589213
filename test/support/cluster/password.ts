/** The part of the password that reads the same when it is escaped. */
export const TELLTALE = 'sesame';

/** Of each server that the tests start. */
export const PASSWORD = `${TELLTALE}/@:#+open`;
