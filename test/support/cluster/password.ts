/** Of each server that the tests start. It needs escaping in an address, and its start is easy to find in a log. */
export const PASSWORD = 'sesame/@:#+open';
