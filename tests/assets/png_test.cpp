#include <shoal/assets.hpp>
#include <shoal/math/random.hpp>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

TEST(Png, IsReadBackAsItWasWritten) {
    const support::TempFolder folder;
    shoal::Random random(1);
    // Noise does not compress, so this takes several chunks.
    std::vector<std::uint8_t> rgb;
    std::vector<std::uint8_t> rgba;
    for (int i = 0; i < 3 * 131 * 77; ++i) {
        rgba.push_back(rgb.emplace_back(random.below(256)));
        if (i % 3 == 2) rgba.push_back(255);
    }
    ASSERT_TRUE(shoal::save_png(folder.path("noise.png"), 131, 77, rgb));
    const shoal::Texture read = *shoal::load_texture(folder.path("noise.png"));
    EXPECT_EQ(read.width, 131);
    EXPECT_EQ(read.pixels, rgba);
    EXPECT_ERROR(shoal::save_png(folder.path("wrong.png"), 131, 78, rgb), "wrong.png", "does not fit");
}

}  // namespace
