// bench_hexworld [meshing | flight]: the block world's figures of docs/performance.md.

#include <fmt/core.h>

#include <string_view>

#include "parts.hpp"

int main(int count, char** arguments) {
    const std::string_view part = count > 1 ? arguments[1] : "";
    if (count > 2 || (!part.empty() && part != "meshing" && part != "flight")) {
        fmt::print(stderr, "bench_hexworld: the parts are meshing and flight\n");
        return 2;
    }
    // The flights come first, since they count the memory that the process has when they start.
#if SHOAL_GRAPHICS
    if (part != "meshing") time_flights();
#endif
    return part == "flight" || time_meshing() ? 0 : 1;
}
