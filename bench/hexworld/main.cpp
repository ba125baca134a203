// bench_hexworld [flight | meshing | fairies | agents [PROGRAM]]: the block world's figures of docs/performance.md.
// PROGRAM is the bench_hexworld of another build, to compare with.

#include <fmt/core.h>

#include <string_view>

#include "parts.hpp"

int main(int count, char** arguments) {
    const std::string_view part = count > 1 ? arguments[1] : "";
    const auto wants = [&](std::string_view name) { return part.empty() || part == name; };
    if (count == 3 && part == "agents") return time_agents_against(arguments[2]) ? 0 : 1;
    if (count > 2 || !(wants("flight") || wants("meshing") || wants("fairies") || wants("agents"))) {
        fmt::print(stderr, "bench_hexworld: the parts are flight, meshing, fairies and agents [PROGRAM]\n");
        return 2;
    }
    // The flights come first, since they count the memory that the process has when they start.
#if SHOAL_GRAPHICS
    if (wants("flight")) time_flights();
#endif
    const bool meshes_agree = !wants("meshing") || time_meshing();
    const bool fairies_agree = !wants("fairies") || time_fairies();
    if (wants("agents")) time_agents();
    return meshes_agree && fairies_agree ? 0 : 1;
}
