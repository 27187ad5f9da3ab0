#version 330
// One instance is one turned rectangle, in field pixels.
const vec2 HALF_FIELD = vec2(640.0, 360.0);

in vec2 corner;
in vec2 place;
in vec2 size;
in float angle;
in vec4 region;
in vec4 tint;
noperspective out vec2 uv;
flat out vec4 colour;

void main() {
    vec2 offset = (corner - 0.5) * size;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    gl_Position = vec4((place + turn * offset) / HALF_FIELD - 1.0, 0.0, 1.0);
    uv = mix(region.xy, region.zw, corner);
    colour = tint;
}
