#include <shoal/render/gl.hpp>

#include <shoal/core/detail/scope_guard.hpp>

#include <array>
#include <bit>
#include <string>

#include "render/gl/state.hpp"

namespace shoal::gl {
namespace {

constexpr std::string_view common_glsl =
#include "shaders/common.glsl.inc"
    ;

constexpr std::string_view es_heading =
    "#version 300 es\n"
    "precision highp float; precision highp int; precision highp sampler2D; precision highp usampler2D;\n"
    "precision highp isampler2D; precision highp samplerCube; precision highp sampler2DArrayShadow;\n";

}  // namespace

GLuint create(ObjectType type) {
    GLuint name = 0;
    switch (type) {
        case ObjectType::buffer: glGenBuffers(1, &name); break;
        case ObjectType::texture: glGenTextures(1, &name); break;
        case ObjectType::vertex_array: glGenVertexArrays(1, &name); break;
        case ObjectType::framebuffer: glGenFramebuffers(1, &name); break;
        case ObjectType::renderbuffer: glGenRenderbuffers(1, &name); break;
        case ObjectType::program: name = glCreateProgram(); break;
    }
    return name;
}

void destroy(ObjectType type, GLuint name) {
    if (name == 0) return;
    switch (type) {
        case ObjectType::buffer: glDeleteBuffers(1, &name); break;
        case ObjectType::texture: glDeleteTextures(1, &name); break;
        case ObjectType::vertex_array: glDeleteVertexArrays(1, &name); break;
        case ObjectType::framebuffer: glDeleteFramebuffers(1, &name); break;
        case ObjectType::renderbuffer: glDeleteRenderbuffers(1, &name); break;
        case ObjectType::program: glDeleteProgram(name); break;
    }
}

Result<Program> Program::compile(std::initializer_list<std::string_view> pieces) {
    Program program;
    std::array<char, 2048> log{};
    GLint succeeded = 0;
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        std::string source = detail::concat(
            {is_es() ? es_heading : "#version 410 core\n", stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
             "const int shoal_row_bits = ", std::countr_zero(static_cast<unsigned>(data_row())), ";\n", common_glsl,
             "#line 1\n"});
        for (const std::string_view piece : pieces) source += piece;
        const GLuint shader = glCreateShader(stage);
        const detail::ScopeGuard when_detached([shader] { glDeleteShader(shader); });
        const char* const text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (!succeeded)
            return Error{std::string(stage == GL_VERTEX_SHADER ? "vertex" : "fragment") + " shader: " + log.data()};
        glAttachShader(program.name_, shader);
    }
    glLinkProgram(program.name_);
    glGetProgramiv(program.name_, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program.name_, log.size(), nullptr, log.data());
    if (!succeeded) return Error{log.data()};
    // The block Frame needs no glUniformBlockBinding: every block starts at binding 0, which is where the renderer puts
    // it.
    return program;
}

void Program::use() const { glUseProgram(name_); }

int Program::location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

void Program::set(const char* uniform, int value) const { glUniform1i(location(uniform), value); }
void Program::set(const char* uniform, float value) const { glUniform1f(location(uniform), value); }
void Program::set(const char* uniform, vec2 value) const { glUniform2fv(location(uniform), 1, &value.x); }
void Program::set(const char* uniform, vec3 value) const { glUniform3fv(location(uniform), 1, &value.x); }
void Program::set(const char* uniform, ivec3 value) const { glUniform3iv(location(uniform), 1, &value.x); }
void Program::set(const char* uniform, vec4 value) const { glUniform4fv(location(uniform), 1, &value.x); }

void Program::set(const char* uniform, const mat4& value) const {
    glUniformMatrix4fv(location(uniform), 1, GL_FALSE, &value[0].x);
}

void Program::set(const char* uniform, std::span<const vec4> values) const {
    if (!values.empty()) glUniform4fv(location(uniform), static_cast<GLsizei>(values.size()), &values.front().x);
}

}  // namespace shoal::gl
