// bench_rollback_cost [horde | pile]: what a rollback costs beside its ticks, for docs/performance.md.

#include <fmt/core.h>

#include <string_view>

#include "parts.hpp"

int main(int argc, char** argv) {
    const std::string_view part = argc > 1 ? argv[1] : "";
    if (argc > 2 || (!part.empty() && part != "horde" && part != "pile")) {
        fmt::print(stderr, "usage: bench_rollback_cost [horde | pile]\n");
        return 2;
    }
    if (part != "pile") bench::horde_rollback();
    if (part != "horde") bench::pile_rollback();
}
