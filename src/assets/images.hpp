#pragma once

#include <shoal/assets/model.hpp>

#include "scene/refusal.hpp"

namespace shoal::detail {

/// A PNG or a JPEG, whatever colour space it claims. A fault is thrown as a Refusal.
Texture decode_image(std::string_view bytes, Budget& memory);

}  // namespace shoal::detail
