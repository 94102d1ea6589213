import { FormatError } from '../format-error.ts';
import type { Input } from './input.ts';

/** Runs a library on a file's bytes, and gives its complaints as a refusal. */
export async function refusingDamage<Result>(
  input: Input,
  format: string,
  read: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof FormatError || input.sourceErrors.has(error)) throw error;
    const cause = String((error as Error).message ?? error).slice(0, 120);
    throw input.asWhole.fail(`the ${format} file is damaged or cut off (${cause})`);
  }
}
