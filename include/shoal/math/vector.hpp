#pragma once

#include <shoal/core/reflect.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace shoal {

// GLM's types under their shader names. Space is right-handed with +y up, and a model faces +z.
using glm::ivec2;
using glm::ivec3;
using glm::mat3;
using glm::mat4;
using glm::mat4x3;
using glm::quat;
using glm::vec2;
using glm::vec3;
using glm::vec4;

/// The rotation that does nothing. GLM's constructor takes w first, though it stores w last.
inline constexpr quat no_rotation{1, 0, 0, 0};

namespace detail {

template <glm::length_t N, class T>
const Schema& shoal_schema(SchemaTag<glm::vec<N, T>> /*tag*/) {
    return fixed_list_schema<glm::vec<N, T>, T, N>();
}

/// A quaternion is reflected as the list x, y, z, w.
template <class T>
const Schema& shoal_schema(SchemaTag<glm::qua<T>> /*tag*/) {
    return fixed_list_schema<glm::qua<T>, T, 4>();
}

/// A matrix is reflected as the list of its columns.
template <glm::length_t Columns, glm::length_t Rows, class T>
const Schema& shoal_schema(SchemaTag<glm::mat<Columns, Rows, T>> /*tag*/) {
    return fixed_list_schema<glm::mat<Columns, Rows, T>, glm::vec<Rows, T>, Columns>();
}

}  // namespace detail
}  // namespace shoal
