#pragma once

#include <shoal/assets/model.hpp>

// What drawing and posing rely on. Each says what is wrong, or is empty.
namespace shoal::detail {

std::string_view fault_of(const Mesh& mesh);
std::string_view fault_of(const Texture& texture);
std::string_view fault_of(const Model& model);

}  // namespace shoal::detail
