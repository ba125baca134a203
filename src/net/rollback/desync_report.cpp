#include "net/rollback/desync_report.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/compare.hpp>

#include <filesystem>

namespace shoal::detail::net {
namespace {

Status write_whole_file(const std::string& path, std::string_view bytes) {
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    file->write(bytes);
    return std::move(*file).commit();
}

}  // namespace

DesyncReport::DesyncReport(World& world)
    : world_(world.jobs()),
      tick_(world.singleton<const Time>().tick),
      save_(save_to_memory(world, "desync", {.self_contained = true})) {
    if (Snapshot snapshot; snapshot.capture(world)) snapshot.restore(world_);
}

std::string DesyncReport::describe(const Download& answer, const World& mended) const {
    const std::string start = concat({"desync after tick ", tick_, ": "});
    if (answer.replay().empty())
        return start +
               "the server cannot give its world of that tick, which is too old or comes out differently when it is "
               "run again. Try --sync-test";
    const std::optional<WorldDifference> difference = first_difference(world_, mended);
    return start + (difference ? "on this client, " + difference->text : "the hashes differ, but the worlds agree");
}

std::string DesyncReport::write_files(const Download& answer, std::string_view folder, std::string_view prefix) const {
    constexpr std::string_view endings[] = {".client.save", ".server.save", ".replay"};
    const std::string first_choice =
        path_text((native_path(folder) / native_path(concat({prefix, "-tick", tick_}))).lexically_normal());
    std::string stem = first_choice;
    const auto is_taken = [&](std::string_view ending) {
        std::error_code ignored;
        return std::filesystem::exists(std::filesystem::symlink_status(native_path(concat({stem, ending})), ignored));
    };
    for (int number = 2; std::ranges::any_of(endings, is_taken); ++number) stem = concat({first_choice, "-", number});

    if (!save_) return save_.error().message;
    const std::string_view contents[] = {*save_, answer.save(), answer.replay()};
    for (std::size_t i = 0; i < std::size(endings); ++i) {
        if (const Status written = write_whole_file(concat({stem, endings[i]}), contents[i]); !written)
            return written.error().message;
    }
    return concat({"see ", stem, ".replay, and: shoal inspect ", stem, endings[0], " ", stem, endings[1]});
}

}  // namespace shoal::detail::net
