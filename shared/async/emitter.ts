import mittModule from 'mitt';

/** Its types describe a CommonJS module, while Node and the page both load the ES one. */
const mitt = mittModule as unknown as typeof mittModule.default;

/** `Events` gives each event's name and the type of its value. */
export interface Emitter<Events> {
  /** Returns the way to stop listening. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void;
  emit<Name extends keyof Events>(name: Name, value: Events[Name]): void;
  emit<Name extends keyof Events>(name: undefined extends Events[Name] ? Name : never): void;
  /** Drops every listener. */
  clear(): void;
}

export function createEmitter<Events extends Record<string, unknown>>(): Emitter<Events> {
  const { on, off, emit, all } = mitt<Events>();
  return {
    on(name, listener) {
      on(name, listener);
      return () => off(name, listener);
    },
    emit,
    clear: () => all.clear(),
  };
}
