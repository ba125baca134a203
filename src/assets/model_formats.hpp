#pragma once

#include <shoal/assets/level_file.hpp>

#include "assets/gltf/external_files.hpp"

// Converts models from and to bytes. Bad input is thrown as a Refusal.
namespace shoal::detail {

/// Imports a .gltf or .glb file, and bakes its clips.
Model read_gltf(std::string_view bytes, ExternalFileReader read_external, const ModelOptions& options);
/// Imports a .gltf or .glb file as a level.
LevelFile read_gltf_level(std::string_view bytes, ExternalFileReader read_external, const ModelOptions& options);

/// Serialises a baked model, without the file container round it. docs/formats.md has the layout.
std::string encode_model(const Model& model);
/// Reads what `encode_model` has written in a version of the format, taking at most `max_bytes` of memory.
Model decode_model(std::string_view contents, std::uint32_t version, std::uint64_t max_bytes);

}  // namespace shoal::detail
