import { type BirpcReturn, createBirpc } from 'birpc';

/** A worker, a worker's own scope or a message port, in a browser or in Node. */
export interface Port {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener(type: 'message', listener: (event: object) => void): void;
}

/** The other thread's functions, each of which gives a promise. */
export type Remote<Calls extends object> = BirpcReturn<Calls, object>;

const buffersToMove = new WeakMap<object, ArrayBuffer[]>();

/** Marks an argument or a result whose buffers go to the other thread without a copy, and are then empty here. */
export function moving<Value extends object>(value: Value, buffers: ArrayBuffer[]): Value {
  buffersToMove.set(value, buffers);
  return value;
}

/** Offers `local` to the thread at the other end of a port, and gives what that thread offers. */
export function callsOver<Calls extends object>(port: Port, local: object = {}): Remote<Calls> {
  return createBirpc<Calls, object>(local, {
    post(message: { a?: object[]; r?: object }) {
      // birpc keeps a call's arguments in `a`, and a result in `r`.
      const values = message.a ?? [message.r];
      port.postMessage(
        message,
        values.flatMap((value) => buffersToMove.get(value as object) ?? []),
      );
    },
    on: (listener) => port.addEventListener('message', (event) => listener((event as MessageEvent).data)),
    timeout: -1,
  });
}
