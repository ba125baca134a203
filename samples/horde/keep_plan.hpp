#pragma once

#include <string>

namespace horde {

/// Makes the bytes of keep.glb anew, from the plan of the field, the walls and the hall.
std::string generate_keep();

}  // namespace horde
