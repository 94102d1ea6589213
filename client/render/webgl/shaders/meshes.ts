import { CUT_FACE_LIGHT } from '#shared/raster/light/lighting';
import { float, LIGHTING, PLACING, type Shader, VIEW } from './common.ts';

export const MESHES: Shader = {
  vertex: `${VIEW}${PLACING}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 givenNormal;
layout(location = 2) in vec4 givenColour;

uniform mat4 normalToEye;

out vec3 normal, colour;
// Above 0 all over a triangle that has a corner hidden or cut away.
out float leftOut;
out float z;

void main() {
  vec3 point = (toEye * vec4(position, 1.0)).xyz;
  float divisor = divisorAt(point.z);
  normal = mat3(normalToEye) * givenNormal;
  colour = givenColour.rgb;
  leftOut = float(givenColour.a == 0.0 || isCutAway(position));
  z = point.z;
  // The GPU clips halfway from the eye to the near cut, and the pixels do the rest.
  vec2 clip = 2.0 * (pictureCentre * divisor + point.xy * focalPixels) / pictureSize - divisor;
  gl_Position = vec4(clip, perspective * (point.z - nearest), divisor);
}`,
  fragment: `${VIEW}${LIGHTING}
uniform bool isPicking, isBlending;

in vec3 normal, colour;
in float leftOut, z;
out vec4 pixel;

void main() {
  if (leftOut > 0.0 || z <= nearest) discard;
  gl_FragDepth = encodeDepth(z);
  vec3 lit = gl_FrontFacing ? light(colour, normalize(normal).xy, 1.0) : light(colour, vec2(0.0), ${float(CUT_FACE_LIGHT)});
  pixel = isPicking ? vec4(1.0) : isBlending ? fade(lit, z) : vec4(lit, 1.0);
}`,
};
