#include <shoal/scene/replay.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>

#include "scene/replays/replay_contents.hpp"

namespace shoal {

Result<Recording> Recording::read(std::string_view path, std::uint64_t max_bytes) {
    Result<container::Unpacked> file = container::read(path, &container::replay_format, max_bytes);
    if (!file) return file.error();
    return detail::unless_refused({"cannot read '", path, "': "},
                                  [&] { return Recording(detail::ReplayContents::read(*std::move(file), max_bytes)); });
}

const std::string& Recording::label() const { return contents_->label; }
std::uint64_t Recording::seed() const { return contents_->seed; }
std::span<const Assignment> Recording::settings() const { return contents_->settings; }
std::uint64_t Recording::ticks() const { return contents_->steps.size() - 1; }
std::span<const std::string> Recording::unhashed_types() const { return contents_->unhashed_types; }

std::string Recording::other_release(std::string_view program_version) const {
    const auto sentence = [](std::string_view what, std::string_view then, std::string_view now) {
        return detail::concat(
            {"it was recorded by another release: ", what, then.substr(0, 60), ", and this is ", now});
    };
    const std::string& recorded = contents_->program_version;
    if (!recorded.empty() && !program_version.empty() && recorded != program_version)
        return sentence("version ", recorded, program_version);
    return contents_->shoal_version == engine_version ? ""
                                                      : sentence("Shoal ", contents_->shoal_version, engine_version);
}

}  // namespace shoal
