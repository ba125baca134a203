#include <shoal/assets.hpp>
#include <shoal/core/input_file.hpp>

#include "support/checks.hpp"

namespace hdr_tests {
namespace {

using namespace shoal;

// The sample has 16 by 8 pixels in runs: red rises by an eighth to the right, and blue doubles from row to row.
TEST(HdrImages, AreReadInRunsAndFlat) {
    const HdrImage runs = *load_hdr_image(SAMPLES "ramp.hdr");
    ASSERT_EQ(ivec2(runs.width, runs.height), ivec2(16, 8));
    EXPECT_EQ(runs.pixels[3], vec3(0.375F, 0, 2));
    EXPECT_EQ(runs.pixels.back().b, 256);
    const Result<HdrImage> flat = parse_hdr_image("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x81");
    EXPECT_EQ(flat->pixels, std::vector{vec3(1, 0.5F, 0.25F)});
}

TEST(HdrImages, ThatAreCutShortHugeOrOfAnotherKindAreRefused) {
    const std::string whole = *read_file(SAMPLES "ramp.hdr", 1 << 20);
    for (std::size_t size = 0; size < whole.size(); ++size)
        ASSERT_FALSE(parse_hdr_image(whole.substr(0, size))) << size;
    const std::string heading = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    EXPECT_ERROR(parse_hdr_image(heading + "-Y 4096 +X 8192\nabcd"), "cut short");
    EXPECT_ERROR(parse_hdr_image(heading + "-Y 90000 +X 90000\n"), "90000 by 90000", "8192");
    EXPECT_ERROR(load_hdr_image(SAMPLES "arm.gltf"), "arm.gltf", "no Radiance image");
    EXPECT_ERROR((HdrImage{1, 1, {vec3(NAN)}}.validate()), "NaN");
}

}  // namespace
}  // namespace hdr_tests
