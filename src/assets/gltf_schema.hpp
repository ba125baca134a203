#pragma once

#include <nlohmann/json.hpp>

namespace shoal::detail {

/// The properties of a glTF document that Shoal reads, and no others. Each has the right type, each index is within its
/// list, and none that is required is missing. A fault is thrown as a Refusal that names its place.
///
/// tinygltf needs this before it: it takes a property of the wrong type for one that is absent, drops a broken
/// primitive or channel in silence, and follows `extras` to any depth.
nlohmann::json checked_gltf(std::string_view text, std::uint64_t max_bytes);

/// Whether a model that uses it looks as it should.
bool is_known_extension(std::string_view name);

}  // namespace shoal::detail
