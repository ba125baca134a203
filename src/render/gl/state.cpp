#include "render/gl/state.hpp"

#include <numeric>

namespace shoal::gl {
namespace {

/// In the order of Unit.
constexpr const char* sampler_names[] = {"u_texture",      "u_shadows", "u_frames", "u_matrices",  "u_previous",
                                         "u_slot_offsets", "u_tints",   "u_values", "u_animation", "u_poses"};

/// OpenGL 4.1 has at least this many, and no driver is known to have more.
constexpr GLenum clip_distances = 8;

}  // namespace

void assign_units(const Program& program) {
    program.use();
    int unit = 0;
    for (const char* name : sampler_names) program.set(name, unit++);
}

void bind(Unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

void set_sampling(GLint min_filter, GLint mag_filter, GLint wrap_u, GLint wrap_v) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, mag_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_u);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_v);
}

void PassState::apply() const {
    const auto enable = [](GLenum capability, bool enabled) { enabled ? glEnable(capability) : glDisable(capability); };
    enable(GL_DEPTH_TEST, tests_depth);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(writes_depth ? GL_TRUE : GL_FALSE);
    enable(GL_BLEND, blends);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    enable(GL_CULL_FACE, culls_back_faces);
    glCullFace(GL_BACK);
    glFrontFace(clockwise ? GL_CW : GL_CCW);
    enable(GL_DEPTH_CLAMP, casts_shadows);
    enable(GL_POLYGON_OFFSET_FILL, casts_shadows);
    glPolygonOffset(1.5F, 2);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void restore_defaults() {
    for (const GLenum capability :
         {GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB,
          GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_SHADING,
          GL_LINE_SMOOTH, GL_POLYGON_SMOOTH, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_PROGRAM_POINT_SIZE,
          GL_TEXTURE_CUBE_MAP_SEAMLESS})
        glDisable(capability);
    for (GLenum plane = 0; plane < clip_distances; ++plane) glDisable(GL_CLIP_DISTANCE0 + plane);
    glEnable(GL_MULTISAMPLE);
    glEnable(GL_DITHER);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    glLineWidth(1);
    glPointSize(1);
    glDepthRange(0, 1);
    glClearDepth(1);
    glClearColor(0, 0, 0, 0);

    for (const GLenum parameter :
         {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT,
          GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
          GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES})
        glPixelStorei(parameter, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);

    for (const GLenum target : {GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_UNIFORM_BUFFER})
        glBindBuffer(target, 0);
    for (GLuint unit = 0; unit < std::size(sampler_names); ++unit) glBindSampler(unit, 0);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(0);
    glUseProgram(0);
}

Vertices::Vertices(std::initializer_list<int> lengths) {
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    const auto stride = static_cast<GLsizei>(std::reduce(lengths.begin(), lengths.end()) * sizeof(float));
    std::size_t bytes = 0;
    GLuint location = 0;
    for (const int length : lengths) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location++, length, GL_FLOAT, GL_FALSE, stride, offset(bytes));
        bytes += length * sizeof(float);
    }
}

}  // namespace shoal::gl
