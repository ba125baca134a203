#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <epoxy/gl.h>

#include <initializer_list>
#include <span>

// Thin helpers over OpenGL. Objects are never deleted one by one: they end with their context.
namespace shoal::detail::gl {

class Program {
public:
    Program() = default;

    /// `common` goes at the head of both stages.
    static Result<Program> compile(const char* common, const char* vertex, const char* fragment);

    void use() const { glUseProgram(id_); }
    void set(const char* name, vec2 value) const { glUniform2fv(location(name), 1, &value.x); }
    void set(const char* name, vec3 value) const { glUniform3fv(location(name), 1, &value.x); }
    void set(const char* name, vec4 value) const { glUniform4fv(location(name), 1, &value.x); }
    void set(const char* name, const mat4& value) const {
        glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
    }

private:
    GLint location(const char* name) const { return glGetUniformLocation(id_, name); }

    GLuint id_ = 0;
};

GLuint make_vertex_array();

/// Makes a buffer and feeds it to the bound vertex array. Each of its elements is a run of float vectors of these
/// lengths, for the attributes from `first_location` on.
GLuint add_buffer(GLuint first_location, std::initializer_list<int> lengths, bool per_instance = false);

template <class T>
void upload(GLenum target, GLuint buffer, std::span<T> data, GLenum usage = GL_STREAM_DRAW) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), usage);
}

/// A multisampled picture to draw into, and a plain one to resolve it to. A window and a screenshot both come from the
/// second, so they have the same pixels.
class Surface {
public:
    /// Binds the picture to draw into, remaking both if the size is new.
    Status begin(ivec2 size);
    /// Leaves the plain one bound, to be drawn over.
    void resolve() const;
    void copy_to_window() const;
    /// Three bytes a pixel, from the bottom row up.
    void read(std::uint8_t* pixels) const;

    ivec2 size() const { return size_; }

private:
    void blit(GLuint from, GLuint to) const;

    ivec2 size_{0};
    GLuint drawn_ = 0;
    GLuint resolved_ = 0;
    GLuint storage_[3] = {};
};

}  // namespace shoal::detail::gl
