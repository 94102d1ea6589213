export interface Deferred {
  promise: Promise<void>;
  resolve(): void;
  reject(error: Error): void;
}

/** Lets callers ignore a promise whose failure is told in another way. */
export function ignorable<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}

/** An ignorable promise, with the ways to settle it. */
export function defer(): Deferred {
  const deferred = {} as Deferred;
  deferred.promise = ignorable(
    new Promise((resolve, reject) => Object.assign(deferred, { resolve, reject })),
  );
  return deferred;
}
