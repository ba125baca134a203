#pragma once

#include <shoal/render/gl.hpp>

#include <epoxy/gl.h>

#include <initializer_list>
#include <span>

// The renderer's own helpers for OpenGL's state: texture units, fixed-function state and vertex arrays.
namespace shoal::gl {

// What the current context has.

/// Whether it is OpenGL ES, for which the renderer keeps to what WebGL 2 has too.
inline bool is_es() { return !epoxy_is_desktop_gl(); }
/// Whether the processor does the drawing.
bool is_software();
/// Whether half floats can be drawn into.
bool has_float_targets();
/// The integer of glGetIntegerv.
int limit(GLenum name);
int max_texture_side();
/// The most samples of anisotropic filtering, which are 1 where there is none.
int max_anisotropy();
/// The most samples a pixel that a renderbuffer of this format can have. For half floats, OpenGL ES may have none.
int max_samples(GLenum format);
bool has_depth_clamp();
/// The texels in a row of a DataTexture: a power of two.
int data_row();

/// For tests: lowers `max_texture_side` for windows that open from now on, as a small driver would. 0 lifts the cap.
void cap_texture_side(int side);

/// The texture unit of each sampler of the renderer's shaders. The sampler is called "u_" and the name here.
enum class Unit : std::uint8_t {
    texture,
    // In the order of `Material::maps`.
    metallic_roughness_map,
    normal_map,
    occlusion_map,
    emissive_map,
    frames,
    matrices,
    previous,
    slot_offsets,
    tints,
    values,
    animation,
    poses,
    depths,
    /// The four of a user's Shader.
    first_custom,
    // Those of lighting.glsl lie beyond the 16 that a RenderPass may use.
    sun_shadows = first_custom + 4,
    light_shadows,
    lights,
    clusters,
    sky,
    dfg,
    count
};

/// Points each sampler of a program at its Unit, or only those of lighting.glsl. It leaves the program in use.
void assign_units(const Program& program);
void assign_scene_units(const Program& program);
/// Binds a texture to a unit, and leaves that unit active.
void bind(Unit unit, GLenum target, GLuint texture);
/// Sets the minification and magnification filters, and the wrap modes, of the bound texture.
void set_sampling(GLint min_filter, GLint mag_filter, GLint wrap_u = GL_CLAMP_TO_EDGE, GLint wrap_v = GL_CLAMP_TO_EDGE,
                  GLenum target = GL_TEXTURE_2D);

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
    /// For a shadow map: a depth bias.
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
