import { fromHex } from './colour.ts';

/** What surveyors expect of the standard LAS classes: brown ground, green vegetation, blue water. */
export const LAS_CLASS_COLOURS: ReadonlyMap<string, number> = new Map(
  'b4b7bd 9da3ad b08552 a6d96a 5cb85c 22823f e8794a e040c8 e23b3b 3d8de0 8a5fb0 666b75 f2e266 f2c230 c98f2b f7a6a0 55c7cf b0308c'
    .split(' ')
    .map((colour, code) => [String(code), fromHex(colour)]),
);
