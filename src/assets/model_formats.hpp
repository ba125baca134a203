#pragma once

#include <shoal/assets/model.hpp>

#include "assets/outside_files.hpp"

// Models from and to bytes. A fault is thrown as a Refusal.
namespace shoal::detail {

Model read_gltf(std::string_view bytes, OutsideFiles outside, const ModelOptions& options);

/// The contents of a baked model, without the container. docs/formats.md has the layout.
std::string encode_model(const Model& model);
Model decode_model(std::string_view contents, std::uint64_t max_bytes);

}  // namespace shoal::detail
