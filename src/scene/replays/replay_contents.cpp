#include "scene/replays/replay_contents.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>

namespace shoal::detail {
namespace {

std::vector<Assignment> read_assignments(ByteReader& in, Budget& memory) {
    const std::size_t count = in.count();
    memory.spend(count, sizeof(Assignment));
    std::vector<Assignment> assignments;
    while (assignments.size() < count) assignments.push_back({std::string(in.text()), std::string(in.text())});
    return assignments;
}

/// Refuses a step whose hashes or inputs are malformed, so that playback can index `hash_names` without checking.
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
        switch (static_cast<RecordKind>(in.number(static_cast<int>(RecordKind::external_state)))) {
            case RecordKind::tick:
                memory.spend(2, sizeof(Step));
                steps.push_back({in.number(), in.text()});
                break;
            case RecordKind::hashes: steps.back().hashes = in.text(); break;
            case RecordKind::world:
                steps.back().world = in.text();
                steps.back().external_state = {};
                break;
            case RecordKind::external_state: steps.back().external_state = in.text(); break;
            case RecordKind::settings:
                for (Assignment& each : read_assignments(in, memory)) steps.back().settings.push_back(std::move(each));
                break;
        }
    }
    for (const Step& step : steps) check_step(*replay, step);
    return replay;
}

}  // namespace shoal::detail
