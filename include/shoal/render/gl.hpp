#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

// OpenGL objects for a RenderPass. Their window's context must be current whenever one is made, used or destroyed, as
// it is in a pass's constructor, stages and destructor. For OpenGL's own functions, include
// <shoal/render/opengl.hpp>.
namespace shoal::gl {

/// The types of object that an `Object` can own.
enum class ObjectType : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, program };

/// Creates an OpenGL object, and returns its name.
unsigned create(ObjectType type);
/// Deletes an OpenGL object. The name 0 is ignored.
void destroy(ObjectType type, unsigned name);

/// Owns one OpenGL object, and converts to its name (a GLuint).
template <ObjectType type>
class Object {
public:
    Object() = default;
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() { destroy(type, name_); }

    operator unsigned() const { return name_; }

private:
    unsigned name_ = create(type);
};

using Buffer = Object<ObjectType::buffer>;
using Texture = Object<ObjectType::texture>;
using VertexArray = Object<ObjectType::vertex_array>;
using Framebuffer = Object<ObjectType::framebuffer>;
using Renderbuffer = Object<ObjectType::renderbuffer>;

/// An array that a shader can read at any index, with `shoal_fetch(sampler, index)`. It is a texture of unsigned
/// integers, since WebGL 2 has neither buffer textures nor storage buffers; `uintBitsToFloat` gets floats back.
/// Changing it leaves texture unit 0 active, with this texture bound.
class DataTexture {
public:
    /// Each texel has 1, 2 or 4 `words` of 32 bits.
    explicit DataTexture(int words);

    /// The most texels that the driver has room for: at least 4 million.
    static std::size_t max_size();
    std::size_t size() const { return std::size_t{1} * sides_.x * sides_.y; }

    /// Makes room for at least so many texels. It may give the texture another name.
    void grow(std::size_t texels, bool keeps_contents = true);
    /// Writes `count` texels, from the texel `first` on.
    void write(std::size_t first, const void* texels, std::size_t count) const;
    /// Grows as needed, and writes from the start. A T is one texel.
    template <class T>
    void assign(std::span<const T> texels) {
        grow(texels.size(), false);
        write(0, texels.data(), texels.size());
    }

    operator unsigned() const { return texture_; }

private:
    int words_;
    int row_;
    ivec2 sides_{0};
    Texture texture_;
};

/// A linked shader program, which can read the frame's uniforms.
class Program {
public:
    /// Compiles one GLSL text, given in pieces, as both the vertex and the fragment shader; `VERTEX` is defined in the
    /// first. Shoal puts the `#version` and the frame's uniforms before it, which docs/passes.md lists. The error is
    /// the driver's log.
    static Result<Program> compile(std::initializer_list<std::string_view> pieces);

    /// The program's OpenGL name.
    unsigned name() const { return name_; }
    /// Makes this the current program.
    void use() const;

    // Each `set` sets a uniform of this program, which must be the current one. An unknown name is ignored.

    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, vec2 value) const;
    void set(const char* uniform, vec3 value) const;
    void set(const char* uniform, ivec3 value) const;
    void set(const char* uniform, vec4 value) const;
    void set(const char* uniform, const mat4& value) const;
    void set(const char* uniform, std::span<const vec4> values) const;

private:
    Program() = default;

    int location(const char* uniform) const;

    Object<ObjectType::program> name_;
};

}  // namespace shoal::gl
