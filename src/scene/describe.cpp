#include <shoal/scene/describe.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>

#include <map>
#include <utility>

#include "scene/encoding/stored_types.hpp"
#include "scene/replays/replay_contents.hpp"
#include "scene/saves/save_contents.hpp"

namespace shoal {
namespace {

using detail::ReplayContents;
using detail::SaveContents;

void add_fields(std::vector<FileFact>& facts, const detail::StoredTypes& types) {
    std::map<std::string_view, std::uint32_t> by_name;
    for (std::uint32_t type = 0; type < types.types.size(); ++type) by_name.emplace(types.types[type].name, type);
    for (const auto& [name, type] : by_name) facts.push_back({"fields", std::string(name), types.fields_of(type)});
}

void describe_save(std::vector<FileFact>& facts, const SaveContents& save) {
    const auto name_of = [&](std::uint32_t type) { return std::string(save.types.types[type].name); };
    std::uint64_t entities = 0;
    std::map<std::string, std::uint64_t> holders;
    for (const SaveContents::Table& table : save.tables) {
        entities += table.rows;
        for (const SaveContents::Column& column : table.columns) holders[name_of(column.type)] += table.rows;
    }
    for (const SaveContents::SparseValues& sparse : save.sparse_values) holders[name_of(sparse.type)] += sparse.count;
    facts.insert(facts.end(), {{"", "label", std::string(save.label)},
                               {"", "tick", save.tick},
                               {"", "entities", entities},
                               {"", "archetypes", save.tables.size()}});
    for (const auto& [name, count] : holders) facts.push_back({"components", name, count});
    for (const SaveContents::Values& singleton : save.singletons)
        facts.push_back({"singleton_bytes", name_of(singleton.type), singleton.bytes.size()});
    for (const SaveContents::UnreadEvents& unread : save.unread_events)
        facts.push_back({"unread_events", name_of(unread.type), unread.count});
    add_fields(facts, save.types);
}

void describe_replay(std::vector<FileFact>& facts, const ReplayContents& replay) {
    std::uint64_t hashes = 0;
    std::uint64_t saves = 0;
    std::uint64_t changes = 0;
    for (const ReplayContents::Step& step : replay.steps) {
        hashes += step.hashes.empty() ? 0 : 1;
        saves += step.world.empty() ? 0 : 1;
        changes += step.settings.size();
    }
    facts.insert(facts.end(), {{"", "label", replay.label},
                               {"", "shoal_version", replay.shoal_version},
                               {"", "program_version", replay.program_version},
                               {"", "seed", replay.seed},
                               {"", "first_tick", replay.steps.size() > 1 ? replay.steps[1].tick : 0},
                               {"", "ticks", replay.steps.size() - 1},
                               {"", "hashes", hashes},
                               {"", "saves", saves},
                               {"", "setting_changes", changes}});
    for (const Assignment& setting : replay.settings) facts.push_back({"settings", setting.name, setting.value});
    for (const std::string& type : replay.unhashed_types) facts.push_back({"unhashed", type, "written"});
    add_fields(facts, replay.types);
}

}  // namespace

Result<std::vector<FileFact>> describe_file(std::string_view path, std::uint64_t max_bytes) {
    Result<container::Unpacked> file = container::read(path, nullptr, max_bytes);
    if (!file) return file.error();
    return detail::unless_refused({"cannot read '", path, "': "}, [&] {
        std::vector<FileFact> facts{{"", "kind", std::string(file->format->noun)},
                                    {"", "version", file->version},
                                    {"", "bytes", file->file_bytes},
                                    {"", "unpacked_bytes", file->contents.size()}};
        if (file->format == &container::save_format) {
            detail::Budget memory(max_bytes, "bytes in memory");
            describe_save(facts, SaveContents::read(*file, memory));
        } else if (file->format == &container::replay_format) {
            describe_replay(facts, *ReplayContents::read(*std::move(file), max_bytes));
        }
        return facts;
    });
}

}  // namespace shoal
