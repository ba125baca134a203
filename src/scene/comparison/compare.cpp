#include <shoal/scene/compare.hpp>

#include <shoal/container/file.hpp>

#include <array>
#include <memory>

#include "scene/comparison/listing_differences.hpp"

namespace shoal {

std::optional<WorldDifference> first_difference(const World& a, const World& b) {
    std::vector<WorldDifference> all = detail::differences(detail::StateListing(a), detail::StateListing(b));
    if (all.empty()) return std::nullopt;
    return std::move(all.front());
}

Result<std::vector<WorldDifference>> compare_saves(std::string_view path_a, std::string_view path_b,
                                                   std::uint64_t max_bytes) {
    const std::array paths{path_a, path_b};
    std::array<container::Unpacked, 2> files;
    std::array<std::unique_ptr<detail::StateListing>, 2> listings;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        Result<container::Unpacked> file = container::read(paths[i], &container::save_format, max_bytes);
        if (!file) return file.error();
        files[i] = *std::move(file);
        const Status listed = detail::unless_refused({"cannot read '", paths[i], "': "}, [&] {
            detail::Budget memory(max_bytes, "bytes in memory");
            listings[i] = std::make_unique<detail::StateListing>(detail::SaveContents::read(files[i], memory), memory);
        });
        if (!listed) return listed.error();
    }
    return detail::unless_refused({"cannot compare '", path_a, "' with '", path_b, "': "},
                                  [&] { return detail::differences(*listings[0], *listings[1]); });
}

}  // namespace shoal
