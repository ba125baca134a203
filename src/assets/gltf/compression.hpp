#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <nlohmann/json.hpp>

#include <map>
#include <vector>

// Decodes the two kinds of compressed geometry. Each function takes its extension's object, which has passed the
// schema. Bad input is thrown as a Refusal.
namespace shoal::detail {

/// Decodes a buffer view of EXT_meshopt_compression from the buffer that the extension names.
std::string decode_meshopt(const nlohmann::json& extension, std::string_view buffer, Budget& memory);

/// A primitive of KHR_draco_mesh_compression.
struct DracoMesh {
    /// The components of each vertex, as the file's numbers: not yet normalised.
    struct Attribute {
        std::size_t width = 0;
        std::vector<float> numbers;
    };

    std::vector<std::uint32_t> indices;
    /// By the names of glTF, such as POSITION.
    std::map<std::string, Attribute> attributes;
};

DracoMesh decode_draco(const nlohmann::json& extension, std::string_view bytes, Budget& memory);

}  // namespace shoal::detail
