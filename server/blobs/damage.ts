/** Whether a blob could not be read because of what is stored, so that asking again would not help. */
export function isDamage(error: Error & { code?: string }): boolean {
  return ['corrupt', 'corrupt-data', 'not-found'].includes(error.code ?? '');
}
