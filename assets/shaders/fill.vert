#version 330
const vec2 HALF_FIELD = vec2(640.0, 360.0);

in vec2 place;
in vec4 tint;
noperspective out vec4 colour;

void main() {
    gl_Position = vec4(place / HALF_FIELD - 1.0, 0.0, 1.0);
    colour = tint;
}
