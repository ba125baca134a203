#include <shoal/core/input_file.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/scene.hpp>

#include <filesystem>

#include "scene/authoring/baker_registry.hpp"
#include "scene/authoring/baked_scene.hpp"

namespace shoal {
namespace {

constexpr std::chrono::milliseconds time_between_looks{250};

std::pair<std::int64_t, std::uintmax_t> stamp_of(const std::string& path) {
    std::error_code absent;
    return {std::filesystem::last_write_time(path, absent).time_since_epoch().count(),
            std::filesystem::file_size(path, absent)};
}

void hash_node(Hasher& hasher, const detail::Node& node) {
    hasher.add(normalize_name(node.key)).add(node.described()).add(node.text).add(node.items.size());
    for (const detail::Node& item : node.items) hash_node(hasher, item);
}

/// What a file says besides its settings, as hashes.
struct Fingerprints {
    struct Singleton {
        const TypeInfo* type;
        std::uint64_t hash;
    };

    /// Those that can be reloaded.
    std::vector<Singleton> singletons;
    std::uint64_t rest = 0;
};

Result<Fingerprints> fingerprints_of(const detail::SceneFile& file, App& app) {
    return detail::unless_refused({file.name, ":"}, [&] {
        const detail::Sections sections(file.root);
        const TypeRegistry registry;
        const detail::Outline outline(sections, registry);
        Fingerprints found;
        Hasher rest;
        for (const detail::Mention& mention : outline.singletons) {
            const TypeInfo& type = mention.entry->type;
            // Its Entity fields would lead into the draft, and a form's baker may do anything.
            const bool stays = untyped::has_entity_field(type.schema()) || detail::find_baker(app, type);
            Hasher own;
            hash_node(stays ? rest : own, *mention.node);
            if (!stays) found.singletons.push_back({&type, own.value()});
        }
        for (const detail::Node& section : file.root.items) {
            if (&section != sections.settings && &section != sections.singletons) hash_node(rest, section);
        }
        found.rest = rest.value();
        return found;
    });
}

}  // namespace

SceneWatcher::SceneWatcher(App& app, const Scene& scene, Report report)
    : app_(app), scene_(scene), report_(std::move(report)), seen_(scene.file_->text_hash) {
    if (const Result<std::vector<Assignment>> settings = scene.settings_for(app)) {
        for (const Assignment& each : *settings) values_[each.name] = each.value;
    }
    if (const Result<Fingerprints> contents = fingerprints_of(*scene.file_, app)) {
        for (const auto [type, hash] : contents->singletons) singletons_[type->name] = hash;
        rest_ = contents->rest;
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
    if (const Status whole = edited.bake(app_, outcome, [](auto&&...) {}); !whole) return whole.error();
    const Result<Fingerprints> contents = fingerprints_of(*edited.file_, app_);
    if (!contents) return contents.error();
    std::vector<Fingerprints::Singleton> changed = contents->singletons;
    std::erase_if(changed, [&](const auto& each) { return singletons_[each.type->name] == each.hash; });

    // A singleton may hold settings, so it comes from a second draft that has them just as they are about to be.
    SceneOptions coming{.settings = app_.settings().values()};
    coming.settings.insert(coming.settings.end(), live.begin(), live.end());
    std::vector<ValueArray> fresh;
    const auto copy_changed = [&](detail::Draft& draft, std::span<const Assignment> /*settings*/) {
        for (const auto [type, hash] : changed) {
            if (const void* value = untyped::singleton(draft.world, *type)) fresh.emplace_back(*type, value, 1);
        }
    };
    if (const Status copied = changed.empty() ? Status() : edited.bake(app_, coming, copy_changed); !copied)
        return copied.error();

    if (const Status set = app_.settings().set(live); !set)
        return Error{detail::concat({scene_.name(), ": ", set.error().message})};
    for (const ValueArray& value : fresh) untyped::set_singleton(app_.world(), value.type(), value.at(0));
    if (!fresh.empty()) app_.note_edit();
    for (const Assignment& each : *settings) values_[each.name] = each.value;
    for (const auto [type, hash] : changed) singletons_[type->name] = hash;

    if (contents->rest != rest_) later += later.empty() ? "the rest" : " and the rest";
    std::string done;
    for (const Assignment& each : live)
        done += detail::concat({done.empty() ? "" : ", ", each.name, " = ", each.value});
    for (const ValueArray& value : fresh)
        done += detail::concat({done.empty() ? "" : ", ", short_name(value.type()), " is reloaded"});
    const std::string sentence = scene_.name() + ": " + (done.empty() ? "no live setting has changed" : done);
    return later.empty() ? sentence : detail::concat({sentence, "; ", later, " will count from the next start"});
}

}  // namespace shoal
