#include "render/gl.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace shoal::detail::gl {

Result<Program> Program::compile(const char* common, const char* vertex, const char* fragment) {
    Program program;
    program.id_ = glCreateProgram();
    std::array<char, 2048> log{};
    GLint succeeded = 0;
    for (const auto& [stage, source] : {std::pair{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
        const GLuint shader = glCreateShader(stage);
        const char* const parts[] = {"#version 410 core\n", common, source};
        glShaderSource(shader, 3, parts, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (!succeeded) return Error{concat({"the graphics driver refused a shader: ", log.data()})};
        glAttachShader(program.id_, shader);
    }
    glLinkProgram(program.id_);
    glGetProgramiv(program.id_, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program.id_, log.size(), nullptr, log.data());
    if (!succeeded) return Error{concat({"the graphics driver could not link a shader: ", log.data()})};
    return program;
}

GLuint make_vertex_array() {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

GLuint add_buffer(GLuint first_location, std::initializer_list<int> lengths, bool per_instance) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    const auto stride = static_cast<GLsizei>(std::reduce(lengths.begin(), lengths.end()) * sizeof(float));
    std::uintptr_t offset = 0;
    GLuint location = first_location;
    for (const int length : lengths) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, length, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
        glVertexAttribDivisor(location++, per_instance ? 1 : 0);
        offset += length * sizeof(float);
    }
    return buffer;
}

Status Surface::begin(ivec2 size) {
    if (drawn_ == 0) {
        glGenFramebuffers(1, &drawn_);
        glGenFramebuffers(1, &resolved_);
        glGenRenderbuffers(3, storage_);
    }
    if (size != size_) {
        GLint most_samples = 0;
        glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
        const auto attach = [&](GLuint framebuffer, GLenum point, GLuint storage, GLenum format, int samples) {
            glBindRenderbuffer(GL_RENDERBUFFER, storage);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(samples, most_samples), format, size.x, size.y);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
        };
        attach(resolved_, GL_COLOR_ATTACHMENT0, storage_[0], GL_RGBA8, 0);
        attach(drawn_, GL_COLOR_ATTACHMENT0, storage_[1], GL_RGBA8, 4);
        attach(drawn_, GL_DEPTH_ATTACHMENT, storage_[2], GL_DEPTH_COMPONENT24, 4);
        const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
        size_ = complete ? size : ivec2(0);
        if (!complete) return Error{concat({"the graphics driver cannot draw ", size.x, " by ", size.y, " pixels"})};
    }
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
    glViewport(0, 0, size.x, size.y);
    return {};
}

void Surface::resolve() const { blit(drawn_, resolved_); }

void Surface::copy_to_window() const { blit(resolved_, 0); }

void Surface::read(std::uint8_t* pixels) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size_.x, size_.y, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

void Surface::blit(GLuint from, GLuint to) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace shoal::detail::gl
