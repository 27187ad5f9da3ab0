#version 330
// Colour is premultiplied, so a tint with no alpha adds light and hides nothing.
uniform sampler2D atlas;

noperspective in vec2 uv;
flat in vec4 colour;
out vec4 pixel;

void main() {
    pixel = texture(atlas, uv) * colour;
}
