#pragma once

#include <shoal/render/camera.hpp>
#include <shoal/render/canvas.hpp>

#include "render/gl.hpp"

namespace shoal::detail {

/// Draws a Canvas into the bound framebuffer of the current OpenGL context.
class Renderer {
public:
    Status initialize();
    void draw(const Canvas& canvas, const OrbitCamera& camera, ivec2 size);

private:
    /// A vertex array, and the buffer of it that is refilled each frame.
    struct Stream {
        GLuint array = 0;
        GLuint buffer = 0;
    };

    void draw_meshes(const Canvas& canvas);
    void draw_lines(const Canvas& canvas) const;
    void draw_text(std::string text, ivec2 size);

    gl::Program backdrop_program_;
    gl::Program mesh_program_;
    gl::Program line_program_;
    gl::Program text_program_;
    GLuint no_vertices_ = 0;
    std::vector<Stream> meshes_;
    Stream lines_;
    Stream text_;
    std::vector<vec4> glyph_corners_;
    std::vector<vec2> glyph_triangles_;
};

}  // namespace shoal::detail
