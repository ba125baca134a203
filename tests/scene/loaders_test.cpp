#include "scene/loaders.hpp"

#include <shoal/container/file.hpp>
#include <shoal/core/input_file.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

TEST(Loaders, TakeTheSamplesAndSurviveTheirMutations) {
    const auto contents = [](const char* file) { return container::read(file, nullptr, 1 << 24)->contents; };
    const std::pair<bool (*)(std::string_view), std::string> targets[] = {
        {loaders::scene, *read_file(SAMPLES "version1.toml", 1 << 20)},
        {loaders::save, contents(SAMPLES "small.save")},
        {loaders::save, contents(SAMPLES "version2.save")},
        {loaders::save, contents(SAMPLES "version3.save")},
        {loaders::scene, *read_file(SAMPLES "pairs.toml", 1 << 20)},
        {loaders::replay, contents(SAMPLES "small.replay")},
        {loaders::replay, contents(SAMPLES "version2.replay")}};
    Random random(1);
    for (const auto& [load, sample] : targets) {
        EXPECT_TRUE(load(sample));
        int taken = 0;
        for (int round = 0; round < 200; ++round) {
            std::string bytes = sample;
            const auto size = static_cast<std::uint32_t>(bytes.size());
            const char stray = bytes[random.below(size)];
            bytes[random.below(size)] = round % 2 == 0 ? stray : static_cast<char>(random.below(256));
            taken += load(bytes) ? 1 : 0;
        }
        EXPECT_TRUE(taken > 0 && taken < 200) << taken;
    }
}

}  // namespace
