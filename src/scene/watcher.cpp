#include <shoal/core/input_file.hpp>
#include <shoal/scene/scene.hpp>

#include <filesystem>

#include "scene/outline.hpp"

namespace shoal {
namespace {

constexpr std::chrono::milliseconds time_between_looks{250};

std::pair<std::int64_t, std::uintmax_t> stamp_of(const std::string& path) {
    std::error_code absent;
    return {std::filesystem::last_write_time(path, absent).time_since_epoch().count(),
            std::filesystem::file_size(path, absent)};
}

void hash_node(Hasher& hasher, const detail::Node& node) {
    hasher.add(detail::folded(node.key)).add(node.described()).add(node.text).add(node.items.size());
    for (const detail::Node& item : node.items) hash_node(hasher, item);
}

/// Of all that a file says besides its settings.
std::uint64_t hash_of_contents(const detail::SceneFile& file) {
    Hasher hasher;
    for (const detail::Node& section : file.root.items) {
        if (detail::loosely(section.key) != "settings") hash_node(hasher, section);
    }
    return hasher.value();
}

}  // namespace

SceneWatcher::SceneWatcher(App& app, const Scene& scene, Report report)
    : app_(app), scene_(scene), report_(std::move(report)), seen_(scene.file_->text_hash) {
    if (const Result<std::vector<Assignment>> settings = scene.settings_for(app)) {
        for (const Assignment& each : *settings) values_[each.name] = each.value;
    }
}

void SceneWatcher::look_if_due() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return;
    next_look_ = now + time_between_looks;
    // An editor may write in steps, or remove the file first. So it must stand still from one look to the next.
    const auto stamp = stamp_of(scene_.name());
    if (std::exchange(stamp_, stamp) == stamp && std::exchange(stamp_when_read_, stamp) != stamp) look();
}

void SceneWatcher::look() {
    const Result<std::string> text = read_file(scene_.name(), Scene::max_bytes);
    const std::uint64_t hash = text ? Hasher().add(*text).value() : 0;
    if (std::exchange(seen_, hash) == hash) return;
    const Result<Scene> edited = text ? Scene::parse(*text, scene_.name()) : text.error();
    report_(edited ? take_over(*edited) : edited.error());
}

Result<std::string> SceneWatcher::take_over(const Scene& edited) {
    const Result<std::vector<Assignment>> settings = edited.settings_for(app_);
    if (!settings) return settings.error();

    // Only what has been edited, so that a value from the command line or the debugger stays until then.
    SceneOptions outcome;
    std::vector<Assignment> live;
    std::string later;
    for (const Assignment& each : *settings) {
        const Settings::Entry& entry = **app_.settings().find(each.name);
        const auto before = values_.find(each.name);
        const bool is_edited = before == values_.end() || before->second != each.value;
        if (is_edited && entry.at_start_only) later += detail::concat({later.empty() ? "" : ", ", each.name});
        if (is_edited && !entry.at_start_only) live.push_back(each);
        if (!is_edited) outcome.settings.push_back({each.name, entry.value()});
    }
    if (const Status whole = edited.bake(app_, outcome, false); !whole) return whole.error();
    if (const Status set = app_.settings().set(live); !set)
        return Error{detail::concat({scene_.name(), ": ", set.error().message})};
    for (const Assignment& each : *settings) values_[each.name] = each.value;

    if (hash_of_contents(*edited.file_) != hash_of_contents(*scene_.file_))
        later += later.empty() ? "the rest" : " and the rest";
    std::string sentence = scene_.name() + ": ";
    for (const Assignment& each : live)
        sentence += detail::concat({&each == live.data() ? "" : ", ", each.name, " = ", each.value});
    if (live.empty()) sentence += "no live setting has changed";
    return later.empty() ? sentence : detail::concat({sentence, "; ", later, " will count from the next start"});
}

}  // namespace shoal
