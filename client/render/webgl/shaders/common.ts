import type { Vector } from '#shared/projection/camera';
import {
  AMBIENT,
  HALFWAY,
  HEAD_LIGHT,
  KEY_LIGHT,
  LIGHT,
  SHININESS,
  SPECULAR,
} from '#shared/raster/light/lighting';

/*
 * The shaders follow the rules of shared/raster. Every target has the picture's top row first, so that
 * `gl_FragCoord` is the pixel of the shared projection. Only the copy to the canvas turns it over.
 */

export interface Shader {
  vertex: string;
  fragment: string;
}

export function float(value: number): string {
  return value.toExponential();
}

function vec3(vector: Vector): string {
  return `vec3(${vector.map(float).join()})`;
}

/** The depth of the near cut. Depths below it rank the balls that the cut slices. */
const CUT_DEPTH = 2 ** -10;

/** An encoded depth rises with z and never reaches 1, so no far plane cuts off a stray ball. */
export const VIEW = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;

uniform vec2 pictureSize, pictureCentre;
uniform float focalPixels, nearest, depthScale;
// 1 in perspective, 0 when orthographic.
uniform float perspective;

float divisorAt(float z) {
  return z * perspective + (1.0 - perspective);
}

float pixelsPerUnit(float z) {
  return focalPixels / divisorAt(z);
}

float encodeDepth(float z) {
  float beyond = z - nearest;
  float share = beyond / (abs(beyond) + depthScale);
  return ${float(CUT_DEPTH)} + share * (beyond < 0.0 ? ${float(CUT_DEPTH)} : ${float(1 - CUT_DEPTH)});
}

float decodeDepth(float depth) {
  return nearest + depthScale * max(0.0, depth - ${float(CUT_DEPTH)}) / (1.0 - depth);
}
`;

export const LIGHTING = `
uniform vec4 background;
// The z where the depth cue starts, its growth with z, and its limit.
uniform vec3 depthCue;

vec3 light(vec3 colour, vec2 normal, float brightness) {
  vec3 whole = vec3(normal, -sqrt(max(0.0, 1.0 - dot(normal, normal))));
  float key = max(0.0, dot(whole, ${vec3(LIGHT)}));
  float diffuse = min(1.0, ${float(AMBIENT)} + ${float(KEY_LIGHT)} * key - ${float(HEAD_LIGHT)} * whole.z);
  float specular = ${float(SPECULAR)} * pow(max(1e-3, dot(whole, ${vec3(HALFWAY)})), ${float(SHININESS)});
  return mix(colour * diffuse * brightness, vec3(1.0), specular);
}

vec4 fade(vec3 colour, float z) {
  return mix(vec4(colour, 1.0), background, clamp((z - depthCue.x) * depthCue.y, 0.0, depthCue.z));
}
`;

/** For vertex shaders. A rectangle is left, top, right and bottom, in pixels. */
export const PLACING = `
uniform mat4 toEye;
uniform mat3 cutTurn;
uniform vec3 cutMin, cutMax;

const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

bool isCutAway(vec3 position) {
  vec3 turned = position * cutTurn;
  return any(lessThan(turned, cutMin)) || any(greaterThan(turned, cutMax));
}

vec2 project(vec3 point) {
  return pictureCentre + point.xy * pixelsPerUnit(point.z);
}

vec2 toClip(vec2 pixel) {
  return 2.0 * pixel / pictureSize - 1.0;
}

// Of the corners of a strip of two triangles.
vec2 corner() {
  return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

// Holds the part of a box that lies beyond the near cut.
vec4 boxRectangle(vec3 low, vec3 high) {
  vec4 near = vec4(low.xy, high.xy) * pixelsPerUnit(max(low.z, nearest));
  vec4 far = vec4(low.xy, high.xy) * pixelsPerUnit(high.z);
  return pictureCentre.xyxy + vec4(min(near.xy, far.xy), max(near.zw, far.zw));
}

// From the tangents through the eye, so the sphere must lie well ahead of it.
vec4 sphereRectangle(vec3 centre, float radius) {
  float ahead = perspective * (centre.z * centre.z - radius * radius) + (1.0 - perspective);
  vec2 middle = centre.xy * divisorAt(centre.z);
  vec2 reach = radius * sqrt(perspective * centre.xy * centre.xy + ahead);
  return pictureCentre.xyxy + vec4(middle - reach, middle + reach) * (focalPixels / ahead);
}

bool isWellAhead(float z, float radius) {
  return perspective == 0.0 || z > 1.1 * radius;
}

vec4 withinPicture(vec4 rectangle) {
  return clamp(rectangle, vec4(0.0), pictureSize.xyxy);
}
`;

/**
 * For fragment shaders. A pixel's ray is `rayStart() + z · rayStep()`. `crossing` gives the z at which a line comes
 * closest to the origin, and the square of the z that it then spends within the radius on either side. Unlike the
 * quadratic formula, this keeps a small, distant ball exact in float32.
 */
export const CASTING = `
vec2 raySide() {
  return (gl_FragCoord.xy - pictureCentre) / focalPixels;
}

vec3 rayStart() {
  return vec3(raySide() * (1.0 - perspective), 0.0);
}

vec3 rayStep() {
  return vec3(raySide() * perspective, 1.0);
}

vec2 crossing(vec3 start, vec3 along, float radius) {
  float perSquare = 1.0 / max(1e-12, dot(along, along));
  float closest = -dot(start, along) * perSquare;
  vec3 miss = start + closest * along;
  return vec2(closest, (radius * radius - dot(miss, miss)) * perSquare);
}
`;
