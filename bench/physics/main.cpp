// bench_physics [PART...]: runs the named parts, or all.

#include "contest.hpp"

int main(int argc, char** argv) {
    using namespace bench;
    const std::pair<std::string_view, void (*)()> parts[] = {{"pile", pile},
                                                             {"hulls", hulls},
                                                             {"pyramid", pyramid},
                                                             {"hills", hills},
                                                             {"net", net},
                                                             {"ragdolls", ragdolls},
                                                             {"level", level},
                                                             {"level_with_rays", level_with_rays},
                                                             {"level_growth", level_growth},
                                                             {"loads", loads},
                                                             {"searches", searches},
                                                             {"pairs", pairs},
                                                             {"few_against_many", few_against_many}};
    const std::vector<std::string_view> wanted(argv + 1, argv + argc);
    for (const std::string_view name : wanted) {
        if (std::ranges::any_of(parts, [&](const auto& part) { return part.first == name; })) continue;
        fmt::print(stderr, "Unknown part '{}'. There are:", name);
        for (const auto& part : parts) fmt::print(stderr, " {}", part.first);
        fmt::print(stderr, "\n");
        return 2;
    }
    for (const auto& [name, run] : parts) {
        if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) run();
    }
}
