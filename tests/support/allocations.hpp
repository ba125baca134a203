#pragma once

#include <cstddef>

namespace support {

/// Calls of operator new so far, on all threads. Linking this replaces the global operator.
std::size_t allocation_count();

}  // namespace support
