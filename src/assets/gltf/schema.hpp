#pragma once

#include <shoal/core/function.hpp>

#include <nlohmann/json.hpp>

namespace shoal::detail {

/// Parses and validates a glTF document, and returns only the properties that Shoal reads. Each has the right type,
/// each index is within its list, and none that is required is missing. Bad input is thrown as a Refusal that names its
/// place.
///
/// This must run before tinygltf, which takes a property of the wrong type for one that is absent, drops a broken
/// primitive or channel in silence, and follows `extras` to any depth.
///
/// A wrong property that a model can do without, such as a name or a normal map, is left out with a `note`.
nlohmann::json parse_validated_gltf(std::string_view text, std::uint64_t max_bytes,
                                    FunctionRef<void(std::string_view)> note);

/// Whether Shoal reads a glTF extension.
bool is_read_extension(std::string_view name);

}  // namespace shoal::detail
