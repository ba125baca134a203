#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>

#include "scene/replays/replay_contents.hpp"

namespace shoal {
namespace detail {
namespace {

std::vector<Assignment> read_assignments(ByteReader& in, Budget& memory) {
    const std::size_t count = in.count();
    memory.spend(count, sizeof(Assignment));
    std::vector<Assignment> assignments;
    while (assignments.size() < count) assignments.push_back({std::string(in.text()), std::string(in.text())});
    return assignments;
}

void check_step(const ReplayContents& replay, const ReplayContents::Step& step) {
    for (ByteReader in(step.hashes); !in.done(); in.fixed(4)) in.index(replay.hash_names.size());
    if (&step == replay.steps.data()) return;
    ByteReader in(step.inputs);
    for (std::size_t left = replay.types.types.size(); left > 0; --left) in.text();
    in.finish();
}

}  // namespace

std::shared_ptr<const ReplayContents> ReplayContents::read(container::Unpacked file, std::uint64_t max_bytes) {
    const auto replay = std::make_shared<ReplayContents>(ReplayContents{std::move(file.contents), max_bytes});
    Budget memory(max_bytes, "bytes in memory");
    ByteReader in(replay->bytes);
    replay->label = in.text();
    if (file.version >= 2) {
        replay->shoal_version = in.text();
        replay->program_version = in.text();
    }
    replay->seed = in.number();
    replay->settings = read_assignments(in, memory);
    replay->types = StoredTypes::read(in, file.version, memory);
    const std::size_t names = in.count();
    memory.spend(names, sizeof(std::string_view));
    while (replay->hash_names.size() < names) replay->hash_names.push_back(in.text());
    const std::size_t unhashed = file.version >= 2 ? in.count() : 0;
    memory.spend(unhashed, sizeof(std::string));
    while (replay->unhashed_types.size() < unhashed) replay->unhashed_types.emplace_back(in.text());

    std::vector<Step>& steps = replay->steps;
    for (steps.emplace_back(); !in.done();) {
        switch (static_cast<Record>(in.number(static_cast<int>(Record::external_state)))) {
            case Record::tick:
                memory.spend(2, sizeof(Step));
                steps.push_back({in.number(), in.text()});
                break;
            case Record::hashes: steps.back().hashes = in.text(); break;
            case Record::world:
                steps.back().world = in.text();
                steps.back().external_state = {};
                break;
            case Record::external_state: steps.back().external_state = in.text(); break;
            case Record::settings:
                for (Assignment& each : read_assignments(in, memory)) steps.back().settings.push_back(std::move(each));
                break;
        }
    }
    for (const Step& step : steps) check_step(*replay, step);
    return replay;
}

}  // namespace detail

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
