// bench_physics [pairs | pile | rays | few_against_many]...

#include "contest.hpp"

int main(int argc, char** argv) {
    const std::pair<std::string_view, void (*)()> parts[] = {{"pairs", bench::pairs},
                                                             {"pile", bench::pile},
                                                             {"rays", bench::rays},
                                                             {"few_against_many", bench::few_against_many}};
    const std::vector<std::string_view> wanted(argv + 1, argv + argc);
    for (const std::string_view name : wanted) {
        if (std::ranges::any_of(parts, [&](const auto& part) { return part.first == name; })) continue;
        std::fprintf(stderr, "Unknown part '%s'. There are pairs, pile, rays and few_against_many.\n",
                     std::string(name).c_str());
        return 2;
    }
    for (const auto& [name, run] : parts) {
        if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) run();
    }
}
