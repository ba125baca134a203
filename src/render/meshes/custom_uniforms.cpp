#include "render/meshes/custom_uniforms.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::pair<GLenum, int> numbers_by_type[] = {{GL_SAMPLER_2D, 0}, {GL_FLOAT, 1},      {GL_INT, 1},
                                                      {GL_BOOL, 1},       {GL_FLOAT_VEC2, 2}, {GL_FLOAT_VEC3, 3},
                                                      {GL_FLOAT_VEC4, 4}, {GL_FLOAT_MAT3, 9}, {GL_FLOAT_MAT4, 16}};

const Uniform* find_uniform(std::span<const Uniform> uniforms, std::string_view name) {
    const auto found = std::ranges::find(uniforms, name, &Uniform::name);
    return found == uniforms.end() ? nullptr : &*found;
}

}  // namespace

Result<CustomUniforms> CustomUniforms::of(const gl::Program& program) {
    CustomUniforms found;
    GLint count = 0;
    glGetProgramiv(program.name(), GL_ACTIVE_UNIFORMS, &count);
    int textures = 0;
    for (GLuint index = 0; std::cmp_less(index, count); ++index) {
        std::array<char, 256> text{};
        Declaration uniform{};
        glGetActiveUniform(program.name(), index, text.size(), nullptr, &uniform.elements, &uniform.type, text.data());
        uniform.location = glGetUniformLocation(program.name(), text.data());
        uniform.name = text.data();
        if (uniform.location < 0 || uniform.name.starts_with("u_")) continue;
        if (uniform.name.ends_with("[0]")) uniform.name.resize(uniform.name.size() - 3);
        const auto* const known = std::ranges::find(numbers_by_type, uniform.type, &std::pair<GLenum, int>::first);
        if (known == std::end(numbers_by_type) || (known->second == 0 && uniform.elements > 1)) {
            return Error{concat({"its uniform '", uniform.name,
                                 "' must be a sampler2D, or a float, int, bool, vec2, vec3, vec4, mat3 or mat4"})};
        }
        uniform.numbers = known->second;
        if (uniform.numbers == 0) {
            if (textures == max_textures) return Error{concat({"it may have ", max_textures, " textures of its own"})};
            program.use();
            glUniform1i(uniform.location, static_cast<int>(gl::Unit::first_custom) + textures++);
        }
        found.declarations_.push_back(std::move(uniform));
    }
    return found;
}

Status CustomUniforms::set(std::span<const Uniform> own, std::span<const Uniform> global, const Assets& assets,
                           GpuAssetCache& cache, int anisotropy) const {
    Status first;
    auto unit = static_cast<std::uint8_t>(gl::Unit::first_custom);
    for (const Declaration& uniform : declarations_) {
        const auto fail = [&](std::string_view reason) {
            if (first) first = Error{concat({"its uniform '", uniform.name, "' ", reason})};
        };
        const Uniform* given = find_uniform(own, uniform.name);
        if (!given) given = find_uniform(global, uniform.name);
        if (!given) fail("is in neither the Look's uniforms nor the GlobalUniforms");

        if (uniform.numbers == 0) {
            const auto texture = assets.texture(given ? given->texture : "");
            if (texture) {
                cache.bind(gl::Unit{unit++}, *texture, **texture, {.anisotropy = anisotropy});
            } else {
                gl::bind(gl::Unit{unit++}, GL_TEXTURE_2D, 0);
                fail("needs a texture: " + texture.error().message);
            }
            continue;
        }
        // A driver may drop the end of an array that the shader never reads.
        const std::size_t needed = std::size_t{1} * uniform.elements * uniform.numbers;
        if (given && given->value.size() >= needed && given->value.size() % uniform.numbers == 0) {
            set_numbers(uniform, given->value.data());
        } else {
            set_numbers(uniform, std::vector<float>(needed).data());
            if (given) fail(concat({"takes ", needed, " numbers, not ", given->value.size()}));
        }
    }
    return first;
}

void CustomUniforms::set_numbers(const Declaration& uniform, const float* values) {
    const auto& [name, location, type, elements, numbers] = uniform;
    switch (type) {
        case GL_FLOAT_VEC2: return glUniform2fv(location, elements, values);
        case GL_FLOAT_VEC3: return glUniform3fv(location, elements, values);
        case GL_FLOAT_VEC4: return glUniform4fv(location, elements, values);
        case GL_FLOAT_MAT3: return glUniformMatrix3fv(location, elements, GL_FALSE, values);
        case GL_FLOAT_MAT4: return glUniformMatrix4fv(location, elements, GL_FALSE, values);
        case GL_INT: {
            std::vector<GLint> whole(elements);
            std::transform(values, values + elements, whole.begin(),
                           [](float value) { return static_cast<GLint>(std::lrint(value)); });
            return glUniform1iv(location, elements, whole.data());
        }
        default: return glUniform1fv(location, elements, values);
    }
}

}  // namespace shoal::detail
