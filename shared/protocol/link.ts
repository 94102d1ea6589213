/** The parts of a link: `BASE?room=ROOM#key=SECRET`. The secret sits in the fragment, which no server is sent. */
export interface RoomLink {
  /** The server's address, ending in a slash. */
  base: string;
  room: string;
  secret: string;
}

export function formatLink({ base, room, secret }: RoomLink): string {
  return `${base}?room=${room}#key=${secret}`;
}
