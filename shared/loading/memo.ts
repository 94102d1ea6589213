/** Gives the last result again while every one of `inputs` is the same. */
export type Memo<Result> = (inputs: readonly unknown[], compute: () => Result) => Result;

export function createMemo<Result>(): Memo<Result> {
  let last: { inputs: readonly unknown[]; result: Result } | undefined;
  return (inputs, compute) => {
    const same =
      last?.inputs.length === inputs.length && last.inputs.every((input, at) => input === inputs[at]);
    if (!last || !same) last = { inputs, result: compute() };
    return last.result;
  };
}
