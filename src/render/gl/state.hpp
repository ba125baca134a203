#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <epoxy/gl.h>

#include <initializer_list>
#include <span>

// Thin helpers over OpenGL. An object's context must be current whenever it is made, used or ended.
namespace shoal::detail::gl {

enum class Kind : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, program };

GLuint make(Kind kind);
void end(Kind kind, GLuint id);

template <Kind kind>
class Object {
public:
    Object() = default;
    Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Object() { end(kind, id_); }

    operator GLuint() const { return id_; }

private:
    GLuint id_ = make(kind);
};

using Buffer = Object<Kind::buffer>;
using Texture = Object<Kind::texture>;
using VertexArray = Object<Kind::vertex_array>;
using Framebuffer = Object<Kind::framebuffer>;
using Renderbuffer = Object<Kind::renderbuffer>;

/// The texture unit of each sampler that a shader may have, which is called "u_" and the name here.
enum class Unit : std::uint8_t { texture, shadows, frames, matrices, older, origins, tints, values, poses };

void bind(Unit unit, GLenum target, GLuint texture);
/// For the bound 2D texture.
void set_sampling(GLint far_filter, GLint near_filter, GLint wrap_u = GL_CLAMP_TO_EDGE,
                  GLint wrap_v = GL_CLAMP_TO_EDGE);

/// All the fixed-function state that drawing depends on. Each pass sets the whole of it, so that none depends on what
/// another has left.
struct PassState {
    bool tests_depth = true;
    bool writes_depth = true;
    /// With premultiplied alpha.
    bool blends = false;
    bool culls_back_faces = false;
    /// For mirrored instances, whose front faces wind the other way.
    bool clockwise = false;
    /// Offsets the depth, and presses what is nearer to the sun than the map reaches flat against it.
    bool casts_shadows = false;

    void apply() const;
};

class Program {
public:
    /// Both stages are made of the same pieces, after common.glsl; VERTEX is defined in the first. The error is what
    /// the driver says.
    static Result<Program> compile(std::initializer_list<std::string_view> pieces);

    void use() const { glUseProgram(id_); }
    void set(const char* name, int value) const { glUniform1i(location(name), value); }
    void set(const char* name, float value) const { glUniform1f(location(name), value); }
    void set(const char* name, vec2 value) const { glUniform2fv(location(name), 1, &value.x); }
    void set(const char* name, vec3 value) const { glUniform3fv(location(name), 1, &value.x); }
    void set(const char* name, ivec3 value) const { glUniform3iv(location(name), 1, &value.x); }
    void set(const char* name, vec4 value) const { glUniform4fv(location(name), 1, &value.x); }
    void set(const char* name, const mat4& value) const {
        glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
    }
    void set(const char* name, std::span<const vec4> values) const {
        glUniform4fv(location(name), static_cast<GLsizei>(values.size()), &values.front().x);
    }

private:
    GLint location(const char* name) const { return glGetUniformLocation(id_, name); }

    Object<Kind::program> id_;
};

/// A vertex array with one buffer.
class Vertices {
public:
    /// Each vertex is a run of float vectors of these lengths, for the attributes from 0 on.
    explicit Vertices(std::initializer_list<int> lengths);

    void bind() const { glBindVertexArray(array_); }

    /// Binds it too.
    template <class T>
    void fill(std::span<T> vertices, GLenum usage = GL_STREAM_DRAW) const {
        bind();
        glBindBuffer(GL_ARRAY_BUFFER, buffer_);
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size_bytes()), vertices.data(), usage);
    }

private:
    VertexArray array_;
    Buffer buffer_;
};

/// OpenGL takes offsets into buffers as pointers.
inline const void* offset(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

}  // namespace shoal::detail::gl
