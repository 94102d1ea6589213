import { CUT_FACE_LIGHT } from '#shared/raster/light/lighting';
import { CASTING, float, LIGHTING, PLACING, type Shader, VIEW } from './common.ts';

/** The side of the tiles whose farthest depth hides the balls behind them. */
export const TILE_SIZE = 8;

/** A larger ball is drawn untested, since one vertex would search the tiles alone. */
const MOST_TILES_ACROSS = 12;

const BALL = `${VIEW}${LIGHTING}${PLACING}
layout(location = 0) in vec3 position;
layout(location = 1) in float givenRadius;
layout(location = 2) in vec4 colour;

uniform float radiusScale, growth, grownRadius, leastRadius, flatRadius;
uniform bool isPicking, usesTiles;
uniform uint firstNumber;
uniform sampler2D tiles;

flat out vec4 tint;

vec4 placeBall() {
  vec3 centre = (toEye * vec4(position, 1.0)).xyz;
  float radius = givenRadius * radiusScale;
  return vec4(centre, max(radius, min(radius * growth, grownRadius / pixelsPerUnit(centre.z))));
}

bool isLeftOut() {
  return colour.a == 0.0 || isCutAway(position);
}

// Zero is kept for pixels with no ball.
vec4 numberAsColour(int place) {
  return vec4(uvec4(firstNumber + uint(place) + 1u) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}

bool isHidden(vec4 rectangle, float front) {
  ivec4 range = ivec4(min(rectangle, pictureSize.xyxy - 0.5)) / ${TILE_SIZE};
  if (!usesTiles || any(greaterThan(range.zw - range.xy, ivec2(${MOST_TILES_ACROSS})))) return false;
  float depth = encodeDepth(front);
  for (int row = range.y; row <= range.w; row++) {
    for (int column = range.x; column <= range.z; column++) {
      if (texelFetch(tiles, ivec2(column, row), 0).r >= depth) return false;
    }
  }
  return true;
}
`;

const SPHERE_VERTEX = `${BALL}
flat out vec4 ball;
// The radius in pixels of a ball that is drawn flat, or else 0.
flat out float discRadius, relief;

// False if there is nothing to draw.
bool prepareSphere(int place, out vec4 rectangle) {
  ball = placeBall();
  tint = isPicking ? numberAsColour(place) : colour;
  float front = ball.z - ball.w;
  float pixels = ball.w * pixelsPerUnit(ball.z);
  relief = givenRadius * radiusScale * pixelsPerUnit(abs(ball.z)) / flatRadius - 1.0;
  discRadius = front > nearest && relief < 0.0 ? max(pixels, leastRadius) : 0.0;
  if (discRadius > 0.0) rectangle = project(ball.xyz).xyxy + vec4(-1.0, -1.0, 1.0, 1.0) * discRadius;
  else if (isWellAhead(ball.z, ball.w)) rectangle = sphereRectangle(ball.xyz, ball.w);
  else rectangle = boxRectangle(ball.xyz - ball.w, ball.xyz + ball.w);
  rectangle = withinPicture(rectangle);
  bool holdsEye = perspective * ball.w > length(ball.xyz);
  if (isLeftOut() || holdsEye || ball.z + ball.w <= nearest) return false;
  return all(lessThan(rectangle.xy, rectangle.zw)) && !isHidden(rectangle, front);
}
`;

const SPHERE_FRAGMENT = `${VIEW}${LIGHTING}${CASTING}
uniform bool isPicking, isBlending;

flat in vec4 ball, tint;
flat in float discRadius, relief;
out vec4 pixel;

void main() {
  float z = ball.z - ball.w;
  vec2 normal = vec2(0.0);
  if (discRadius > 0.0) {
    if (distance(gl_FragCoord.xy, pictureCentre + ball.xy * pixelsPerUnit(ball.z)) >= discRadius) discard;
  } else {
    vec3 start = rayStart() - ball.xyz;
    vec2 inside = crossing(start, rayStep(), ball.w);
    float halfChord = sqrt(max(0.0, inside.y));
    if (inside.y <= 0.0 || inside.x + halfChord <= nearest) discard;
    z = inside.x - halfChord;
    if (z > nearest) normal = (start + z * rayStep()).xy * (clamp(relief, 0.0, 1.0) / ball.w);
  }
  gl_FragDepth = encodeDepth(z);
  vec3 lit = light(tint.rgb, normal, z > nearest ? 1.0 : ${float(CUT_FACE_LIGHT)});
  pixel = isPicking ? tint : isBlending ? fade(lit, z) * tint.a : vec4(lit, 1.0);
}`;

/** For balls that are all drawn flat. It leaves the depth alone, so hidden pixels are never shaded. */
export const DISCS: Shader = {
  vertex: `${BALL}
void main() {
  vec4 ball = placeBall();
  vec2 pixel = project(ball.xyz);
  tint = isPicking ? numberAsColour(gl_VertexID) : vec4(light(colour.rgb, vec2(0.0), 1.0), 1.0);
  gl_PointSize = 2.0 * max(ball.w * pixelsPerUnit(ball.z), leastRadius);
  gl_Position = isLeftOut() ? NOWHERE : vec4(toClip(pixel), 2.0 * encodeDepth(ball.z - ball.w) - 1.0, 1.0);
}`,
  fragment: `${VIEW}
flat in vec4 tint;
out vec4 pixel;

void main() {
  vec2 offset = gl_PointCoord - 0.5;
  if (dot(offset, offset) >= 0.25) discard;
  pixel = tint;
}`,
};

/** The middle of each point is on the picture, since some drivers drop a point whose middle is not. */
export const POINTS: Shader = {
  vertex: `${SPHERE_VERTEX}
void main() {
  vec4 rectangle;
  bool shows = prepareSphere(gl_VertexID, rectangle);
  vec2 size = rectangle.zw - rectangle.xy;
  gl_PointSize = max(size.x, size.y) + 0.25;
  gl_Position = shows ? vec4(toClip(rectangle.xy + 0.5 * size), 0.0, 1.0) : NOWHERE;
}`,
  fragment: SPHERE_FRAGMENT,
};

/** One instance a ball, for those that may be wider than a point can be. */
export const QUADS: Shader = {
  vertex: `${SPHERE_VERTEX}
void main() {
  vec4 rectangle;
  bool shows = prepareSphere(gl_InstanceID, rectangle);
  gl_Position = shows ? vec4(toClip(mix(rectangle.xy - 0.1, rectangle.zw + 0.1, corner())), 0.0, 1.0) : NOWHERE;
}`,
  fragment: SPHERE_FRAGMENT,
};
