import { TILE_SIZE } from './balls.ts';
import { LIGHTING, type Shader, VIEW } from './common.ts';

/** Runs a fragment shader on every pixel, with one triangle that covers them all. */
function overScreen(fragment: string): Shader {
  return {
    vertex: `${VIEW}
void main() {
  gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0);
}`,
    fragment: `${VIEW}
uniform sampler2D depths;
out vec4 pixel;

bool isOnPicture(ivec2 at) {
  return all(lessThan(uvec2(at), uvec2(pictureSize)));
}
${fragment}`,
  };
}

export const FARTHEST_IN_TILE = overScreen(`
void main() {
  ivec2 first = ivec2(gl_FragCoord.xy) * ${TILE_SIZE};
  ivec2 end = min(first + ${TILE_SIZE}, ivec2(pictureSize));
  float farthest = 0.0;
  for (int row = first.y; row < end.y && farthest < 1.0; row++) {
    for (int column = first.x; column < end.x; column++) {
      farthest = max(farthest, texelFetch(depths, ivec2(column, row), 0).r);
    }
  }
  gl_FragDepth = farthest;
  pixel = vec4(0.0);
}`);

export const DARKNESS = overScreen(`
// One row for each set of taps.
uniform sampler2D taps;
uniform int period, tapsPerPixel;
uniform float strength;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  float depth = texelFetch(depths, here, 0).r;
  float z = decodeDepth(depth);
  int set = here.y % period * period + here.x % period;
  float sum = 0.0;
  for (int index = 0; index < tapsPerPixel && depth < 1.0; index++) {
    vec3 tap = texelFetch(taps, ivec2(index, set), 0).xyz;
    ivec2 there = here + ivec2(tap.xy);
    float tapDepth = isOnPicture(there) ? texelFetch(depths, there, 0).r : 1.0;
    float tapZ = decodeDepth(min(tapDepth, depth));
    sum += clamp((z - tapZ) * pixelsPerUnit(tapZ) * tap.z, 0.0, 1.0);
  }
  pixel = vec4(strength * sum / float(tapsPerPixel));
}`);

/** Adds darkness, the depth cue and the background to the lit colours. A period of 0 adds no darkness. */
export const COMPOSE = overScreen(`${LIGHTING}
uniform sampler2D colours, darkness;
uniform int period;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  float depth = texelFetch(depths, here, 0).r;
  pixel = background;
  if (depth == 1.0) return;
  float sum = 0.0;
  for (int down = 0; down < period; down++) {
    for (int across = 0; across < period; across++) {
      ivec2 there = here + ivec2(across, down) - period / 2;
      if (isOnPicture(there)) sum += texelFetch(darkness, there, 0).r;
    }
  }
  float kept = 1.0 - sum / float(max(1, period * period / 2));
  pixel = fade(texelFetch(colours, here, 0).rgb * kept, decodeDepth(depth));
}`);

export const PRESENT = overScreen(`
uniform sampler2D colours;

void main() {
  pixel = texelFetch(colours, ivec2(gl_FragCoord.x, pictureSize.y - gl_FragCoord.y), 0);
}`);

export const SHEET = overScreen(`
uniform sampler2D colours;
uniform float opacity;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  gl_FragDepth = texelFetch(depths, here, 0).r;
  pixel = texelFetch(colours, here, 0) * opacity;
}`);
