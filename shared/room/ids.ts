/** Random hex digits, fit for a record's id. Unlike `randomUUID`, this works on a plain-http address. */
export function randomId(bytes = 8): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
