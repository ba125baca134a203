#pragma once

#include <shoal/render/gl.hpp>

#include <epoxy/gl.h>

#include <initializer_list>
#include <span>

// The renderer's own helpers for OpenGL's state: texture units, fixed-function state and vertex arrays.
namespace shoal::gl {

/// The texture unit of each sampler of the renderer's shaders. The sampler is called "u_" and the name here.
enum class Unit : std::uint8_t {
    texture,
    shadows,
    frames,
    matrices,
    previous,
    slot_offsets,
    tints,
    values,
    animation,
    poses
};

/// Points each sampler of a program at its Unit. It leaves the program in use.
void assign_units(const Program& program);
/// Binds a texture to a unit, and leaves that unit active.
void bind(Unit unit, GLenum target, GLuint texture);
/// Sets the minification and magnification filters, and the wrap modes, of the bound 2D texture.
void set_sampling(GLint min_filter, GLint mag_filter, GLint wrap_u = GL_CLAMP_TO_EDGE, GLint wrap_v = GL_CLAMP_TO_EDGE);

/// The fixed-function state that differs between the renderer's passes. Each pass sets the whole of it, so that none
/// depends on what another has left.
struct PassState {
    bool tests_depth = true;
    bool writes_depth = true;
    /// Whether colours blend, with premultiplied alpha.
    bool blends = false;
    bool culls_back_faces = false;
    /// Whether front faces wind clockwise, as those of mirrored instances do.
    bool clockwise = false;
    /// For the shadow map: a depth bias, and depth clamping, which flattens what is nearer to the sun than the map
    /// reaches against its near plane (pancaking).
    bool casts_shadows = false;

    void apply() const;
};

/// Restores OpenGL's defaults for the state that the renderer relies on but PassState does not set, such as the stencil
/// test, the pixel storage modes and sampler objects. A user's RenderPass may have changed any of it.
void restore_defaults();

/// A vertex array with one buffer.
class Vertices {
public:
    /// Each vertex is a run of float vectors of these lengths, for the attributes from 0 on.
    explicit Vertices(std::initializer_list<int> lengths);

    void bind() const { glBindVertexArray(array_); }

    /// Binds the vertex array, and replaces the contents of its buffer.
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

/// A byte offset into a buffer, as the pointer that OpenGL takes it for.
inline const void* offset(std::size_t bytes) { return reinterpret_cast<const void*>(bytes); }

}  // namespace shoal::gl
