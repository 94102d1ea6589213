import { CASTING, LIGHTING, PLACING, type Shader, VIEW } from './common.ts';

/** One instance a stick: a ray-cast capsule, or a flat line where that would be thinner than one. */
export const STICKS: Shader = {
  vertex: `${VIEW}${PLACING}
layout(location = 0) in vec3 startPosition;
layout(location = 1) in vec3 endPosition;
layout(location = 2) in vec4 givenStartColour;
layout(location = 3) in vec4 givenEndColour;

uniform float stickRadius, lineWidth;

flat out vec3 start, end, startColour, endColour;
flat out int isLine;
out float lineShare;

vec4 lineCorner() {
  vec2 shares = mix(vec2((nearest - start.z) / (end.z - start.z)), vec2(0.0, 1.0), greaterThan(vec2(start.z, end.z), vec2(nearest)));
  vec2 along = abs(project(mix(start, end, shares.y)) - project(mix(start, end, shares.x)));
  // Widened along the minor axis, as the CPU renderer fills it.
  float reach = lineWidth == 1.0 ? 0.5 : 0.5 * lineWidth * length(along) / max(along.x, along.y);
  vec2 across = along.y > along.x ? vec2(reach, 0.0) : vec2(0.0, reach);
  lineShare = mix(shares.x, shares.y, corner().x);
  vec3 point = mix(start, end, lineShare);
  return vec4(toClip(project(point) + across * (2.0 * corner().y - 1.0)), 0.0, 1.0) * divisorAt(point.z);
}

vec2 capsuleCorner() {
  if (!isWellAhead(min(start.z, end.z), 2.0 * stickRadius)) {
    vec4 rectangle = withinPicture(boxRectangle(min(start, end) - stickRadius, max(start, end) + stickRadius));
    return mix(rectangle.xy, rectangle.zw, corner());
  }
  vec4 first = sphereRectangle(start, stickRadius);
  vec4 last = sphereRectangle(end, stickRadius);
  float reach = 0.5 * max(distance(first.xy, first.zw), distance(last.xy, last.zw));
  vec2 from = 0.5 * (first.xy + first.zw);
  vec2 to = 0.5 * (last.xy + last.zw);
  vec2 along = reach * (distance(from, to) > 1e-3 ? normalize(to - from) : vec2(1.0, 0.0));
  return mix(from - along, to + along, corner().x) + vec2(-along.y, along.x) * (2.0 * corner().y - 1.0);
}

void main() {
  start = (toEye * vec4(startPosition, 1.0)).xyz;
  end = (toEye * vec4(endPosition, 1.0)).xyz;
  startColour = givenStartColour.rgb;
  endColour = givenEndColour.rgb;
  lineShare = 0.0;
  isLine = int(2.0 * stickRadius * pixelsPerUnit(max(nearest, min(start.z, end.z))) < lineWidth);
  bool isHidden = givenStartColour.a * givenEndColour.a == 0.0 || isCutAway(startPosition) || isCutAway(endPosition);
  if (isHidden || max(start.z, end.z) + (isLine == 1 ? 0.0 : stickRadius) <= nearest) gl_Position = NOWHERE;
  else gl_Position = isLine == 1 ? lineCorner() : vec4(toClip(capsuleCorner()), 0.0, 1.0);
}`,
  fragment: `${VIEW}${LIGHTING}${CASTING}
uniform float stickRadius;
uniform bool isPicking;

flat in vec3 start, end, startColour, endColour;
flat in int isLine;
in float lineShare;
out vec4 pixel;

void main() {
  float share = lineShare;
  float z = mix(start.z, end.z, share);
  vec2 normal = vec2(0.0);
  if (isLine == 0) {
    float span = max(distance(start, end), 1e-4 * stickRadius);
    vec3 axis = (end - start) / span;
    vec3 from = rayStart() - start;
    vec3 along = rayStep();
    // Seen down its axis, the side of the stick is a circle.
    vec2 inside = crossing(from - axis * dot(from, axis), along - axis * dot(along, axis), stickRadius);
    if (inside.y <= 0.0) discard;
    z = inside.x - sqrt(inside.y);
    share = dot(from + z * along, axis) / span;
    if (share <= 0.0 || share >= 1.0) {
      share = clamp(share, 0.0, 1.0);
      inside = crossing(from - share * (end - start), along, stickRadius);
      if (inside.y <= 0.0) discard;
      z = inside.x - sqrt(inside.y);
    }
    if (z <= nearest) discard;
    normal = (from + z * along - share * (end - start)).xy / stickRadius;
  }
  gl_FragDepth = encodeDepth(z);
  pixel = isPicking ? vec4(0.0) : vec4(light(share < 0.5 ? startColour : endColour, normal, 1.0), 1.0);
}`,
};
