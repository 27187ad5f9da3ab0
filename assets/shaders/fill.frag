#version 330
// Large areas skip the texture, which is most of a pixel's cost on software GL.
noperspective in vec4 colour;
out vec4 pixel;

void main() {
    pixel = colour;
}
