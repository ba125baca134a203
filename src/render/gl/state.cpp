#include "render/gl/state.hpp"

#include <shoal/core/detail/on_exit.hpp>

#include <array>
#include <numeric>

namespace shoal::detail::gl {
namespace {

constexpr std::string_view common_glsl =
#include "shaders/common.glsl.inc"
    ;

/// In the order of Unit.
constexpr const char* sampler_names[] = {"u_texture", "u_shadows", "u_frames", "u_matrices", "u_older",
                                         "u_origins", "u_tints",   "u_values", "u_poses"};

}  // namespace

GLuint make(Kind kind) {
    GLuint id = 0;
    switch (kind) {
        case Kind::buffer: glGenBuffers(1, &id); break;
        case Kind::texture: glGenTextures(1, &id); break;
        case Kind::vertex_array: glGenVertexArrays(1, &id); break;
        case Kind::framebuffer: glGenFramebuffers(1, &id); break;
        case Kind::renderbuffer: glGenRenderbuffers(1, &id); break;
        case Kind::program: id = glCreateProgram(); break;
    }
    return id;
}

void end(Kind kind, GLuint id) {
    if (id == 0) return;
    switch (kind) {
        case Kind::buffer: glDeleteBuffers(1, &id); break;
        case Kind::texture: glDeleteTextures(1, &id); break;
        case Kind::vertex_array: glDeleteVertexArrays(1, &id); break;
        case Kind::framebuffer: glDeleteFramebuffers(1, &id); break;
        case Kind::renderbuffer: glDeleteRenderbuffers(1, &id); break;
        case Kind::program: glDeleteProgram(id); break;
    }
}

void bind(Unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

void set_sampling(GLint far_filter, GLint near_filter, GLint wrap_u, GLint wrap_v) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, far_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, near_filter);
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

Result<Program> Program::compile(std::initializer_list<std::string_view> pieces) {
    Program program;
    std::array<char, 2048> log{};
    GLint succeeded = 0;
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        std::string source =
            concat({"#version 410 core\n", stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "", common_glsl});
        for (const std::string_view piece : pieces) source += piece;
        const GLuint shader = glCreateShader(stage);
        const OnExit when_detached([shader] { glDeleteShader(shader); });
        const char* const text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (!succeeded) return Error{log.data()};
        glAttachShader(program.id_, shader);
    }
    glLinkProgram(program.id_);
    glGetProgramiv(program.id_, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program.id_, log.size(), nullptr, log.data());
    if (!succeeded) return Error{log.data()};

    // Its one block of uniforms is at binding 0 already.
    program.use();
    int unit = 0;
    for (const char* name : sampler_names) program.set(name, unit++);
    return program;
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

}  // namespace shoal::detail::gl
