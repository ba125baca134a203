#include "render/renderer.hpp"

#include <shoal/math/rotation.hpp>

#include <stb_easy_font.h>

#include "render/shaders.hpp"

namespace shoal::detail {

Status Renderer::initialize() {
    struct Recipe {
        gl::Program& program;
        const char* vertex;
        const char* fragment;
    };
    for (const Recipe& recipe : {Recipe{backdrop_program_, shaders::backdrop_vertex, shaders::backdrop_fragment},
                                 Recipe{mesh_program_, shaders::mesh_vertex, shaders::shade_fragment},
                                 Recipe{line_program_, shaders::line_vertex, shaders::shade_fragment},
                                 Recipe{text_program_, shaders::text_vertex, shaders::shade_fragment}}) {
        const Result<gl::Program> program = gl::Program::compile(shaders::common, recipe.vertex, recipe.fragment);
        if (!program) return program.error();
        recipe.program = *program;
    }
    no_vertices_ = gl::make_vertex_array();
    lines_ = {gl::make_vertex_array(), gl::add_buffer(0, {3, 4})};
    text_ = {gl::make_vertex_array(), gl::add_buffer(0, {2})};
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return {};
}

void Renderer::draw(const Canvas& canvas, const OrbitCamera& camera, ivec2 size) {
    const Environment& environment = canvas.environment;
    const mat4 world_to_clip = camera.world_to_clip(static_cast<float>(size.x) / static_cast<float>(size.y));
    const auto use = [&](const gl::Program& program) {
        program.use();
        program.set("world_to_clip", world_to_clip);
        program.set("eye", camera.eye());
        program.set("above", environment.above);
        program.set("below", environment.below);
        program.set("fog", vec2(std::max(camera.distance + environment.fog_start, 0.0F),
                                environment.fog_depth > 0 ? 1 / environment.fog_depth : 0));
    };

    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    use(backdrop_program_);
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    use(mesh_program_);
    mesh_program_.set("sun_color", environment.sun_color);
    mesh_program_.set("towards_sun", math::normalize_or(environment.towards_sun, {0, 1, 0}));
    draw_meshes(canvas);
    glDisable(GL_CULL_FACE);

    glEnable(GL_BLEND);
    use(line_program_);
    draw_lines(canvas);
    glDisable(GL_DEPTH_TEST);
    draw_text(canvas.text_, size);
    glDisable(GL_BLEND);
}

void Renderer::draw_meshes(const Canvas& canvas) {
    for (std::size_t i = 0; i < canvas.batches_.size(); ++i) {
        const auto& [mesh, instances] = canvas.batches_[i];
        if (i == meshes_.size()) {
            meshes_.push_back({gl::make_vertex_array(), gl::add_buffer(5, {3, 3, 3, 3}, true)});
            gl::upload(GL_ARRAY_BUFFER, gl::add_buffer(0, {3, 3, 3, 1, 2}), std::span(mesh.vertices), GL_STATIC_DRAW);
            GLuint indices = 0;
            glGenBuffers(1, &indices);
            gl::upload(GL_ELEMENT_ARRAY_BUFFER, indices, std::span(mesh.indices), GL_STATIC_DRAW);
        }
        if (instances.empty()) continue;
        glBindVertexArray(meshes_[i].array);
        gl::upload(GL_ARRAY_BUFFER, meshes_[i].buffer, std::span(instances));
        glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT, nullptr,
                                static_cast<GLsizei>(instances.size()));
    }
}

void Renderer::draw_lines(const Canvas& canvas) const {
    glBindVertexArray(lines_.array);
    gl::upload(GL_ARRAY_BUFFER, lines_.buffer, std::span(canvas.lines_));
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(canvas.lines_.size()));
}

void Renderer::draw_text(std::string text, ivec2 size) {
    // The font writes quads of 16-byte corners, and stops when the buffer is full. No glyph has more than 16 quads.
    constexpr std::size_t most_letters = 16'384;
    text.resize(std::min(text.size(), most_letters));
    glyph_corners_.resize(text.size() * 16 * 4);
    const int quads = stb_easy_font_print(0, 0, text.data(), nullptr, glyph_corners_.data(),
                                          static_cast<int>(std::span(glyph_corners_).size_bytes()));
    glyph_triangles_.clear();
    for (int quad = 0; quad < quads; ++quad) {
        for (const int corner : {0, 1, 2, 0, 2, 3}) glyph_triangles_.emplace_back(glyph_corners_[4 * quad + corner]);
    }

    text_program_.use();
    glBindVertexArray(text_.array);
    gl::upload(GL_ARRAY_BUFFER, text_.buffer, std::span(glyph_triangles_));
    const int zoom = std::max(1, size.y / 360);
    const vec2 step = vec2(2 * zoom, -2 * zoom) / vec2(size);
    for (const auto& [inset, color] : {std::pair{8.5F, vec4(0, 0, 0, 0.5F)}, {8.0F, vec4(0.9F, 0.97F, 1, 1)}}) {
        text_program_.set("placement", vec4(step, vec2(-1, 1) + inset * step));
        text_program_.set("color", color);
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(glyph_triangles_.size()));
    }
}

}  // namespace shoal::detail
