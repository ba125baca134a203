#include "render/gl/state.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

namespace shoal::gl {
namespace {

// clang-format off
/// In the order of Unit, before `first_custom` and from `sun_shadows` on.
constexpr const char* mesh_samplers[] = {
    "u_texture", "u_metallic_roughness_map", "u_normal_map", "u_occlusion_map", "u_emissive_map", "u_frames",
    "u_matrices", "u_previous", "u_slot_offsets", "u_tints", "u_values", "u_animation", "u_poses", "u_depths"};
constexpr const char* scene_samplers[] = {"u_sun_shadows", "u_light_shadows", "u_lights", "u_clusters", "u_sky", "u_dfg"};
// clang-format on

/// OpenGL 4.1 has at least this many, and no driver is known to have more.
[[maybe_unused]] constexpr GLenum clip_distances = 8;

std::atomic<int> texture_side_cap = 0;

/// The state that OpenGL has and OpenGL ES has not.
void restore_desktop_defaults() {
#ifndef __EMSCRIPTEN__
    for (const GLenum capability :
         {GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_MASK,
          GL_SAMPLE_SHADING, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT,
          GL_PROGRAM_POINT_SIZE})
        glDisable(capability);
    for (GLenum plane = 0; plane < clip_distances; ++plane) glDisable(GL_CLIP_DISTANCE0 + plane);
    glEnable(GL_MULTISAMPLE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);  // As it always is in OpenGL ES.
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    glPointSize(1);
    for (const GLenum parameter : {GL_UNPACK_SWAP_BYTES, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES})
        glPixelStorei(parameter, 0);
#endif
}

}  // namespace

bool is_software() {
    constexpr GLenum unmasked_renderer = 0x9246;
    const bool is_masked = epoxy_has_gl_extension("GL_WEBGL_debug_renderer_info");
    const std::string_view name =
        reinterpret_cast<const char*>(glGetString(is_masked ? unmasked_renderer : GL_RENDERER));
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"},
                               [&](const char* part) { return name.find(part) != std::string_view::npos; });
}

bool has_float_targets() { return !is_es() || epoxy_has_gl_extension("GL_EXT_color_buffer_float"); }

int limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

int max_texture_side() { return texture_side_cap > 0 ? texture_side_cap.load() : limit(GL_MAX_TEXTURE_SIZE); }

bool has_depth_clamp() { return !is_es() || epoxy_has_gl_extension("GL_EXT_depth_clamp"); }

int max_samples(GLenum format) {
    if (!is_es()) return limit(GL_MAX_SAMPLES);
    GLint most = 0;
    glGetInternalformativ(GL_RENDERBUFFER, format, GL_SAMPLES, 1, &most);
    return most;
}

int max_anisotropy() {
    return epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") ? limit(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT) : 1;
}

int data_row() { return static_cast<int>(std::bit_floor(std::min(static_cast<unsigned>(max_texture_side()), 4096U))); }

void cap_texture_side(int side) { texture_side_cap = side; }

void assign_units(const Program& program) {
    assign_scene_units(program);
    for (int unit = 0; const char* name : mesh_samplers) program.set(name, unit++);
}

void assign_scene_units(const Program& program) {
    program.use();
    for (int unit = static_cast<int>(Unit::sun_shadows); const char* name : scene_samplers) program.set(name, unit++);
}

void bind(Unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

void set_sampling(GLint min_filter, GLint mag_filter, GLint wrap_u, GLint wrap_v, GLenum target) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, mag_filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap_u);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap_v);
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
    enable(GL_POLYGON_OFFSET_FILL, casts_shadows);
    glPolygonOffset(1.5F, 2);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void restore_defaults() {
    if (!is_es()) restore_desktop_defaults();
    if (has_depth_clamp()) glDisable(GL_DEPTH_CLAMP);
    for (const GLenum capability :
         {GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE})
        glDisable(capability);
    glEnable(GL_DITHER);
    glLineWidth(1);
    glDepthRangef(0, 1);
    glClearDepthf(1);
    glClearColor(0, 0, 0, 0);

    for (const GLenum parameter :
         {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT,
          GL_UNPACK_SKIP_IMAGES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS})
        glPixelStorei(parameter, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);

    for (const GLenum target : {GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_UNIFORM_BUFFER})
        glBindBuffer(target, 0);
    for (GLuint unit = 0; unit < static_cast<GLuint>(Unit::count); ++unit) glBindSampler(unit, 0);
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
