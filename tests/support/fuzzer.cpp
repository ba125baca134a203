#include "assets/loaders.hpp"
#include "audio/loaders.hpp"
#include "gym/loaders.hpp"
#include "menus/loaders.hpp"
#include "navigation/loaders.hpp"
#include "scene/loaders.hpp"

// FUZZED is one of the functions in those headers.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    loaders::FUZZED({reinterpret_cast<const char*>(data), size});
    return 0;
}
