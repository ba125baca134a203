#include <shoal/scene/scene.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>

#include "scene/authoring/baked_scene.hpp"
#include "scene/authoring/baker_registry.hpp"
#include "scene/authoring/parsed_scene.hpp"
#include "scene/authoring/prefab_watcher.hpp"
#include "scene/authoring/scene_file.hpp"
#include "scene/authoring/scene_loading.hpp"
#include "scene/authoring/scene_sections.hpp"

namespace shoal {
namespace {

constexpr std::chrono::milliseconds poll_interval{250};

void hash_node(Hasher& hasher, const detail::TomlNode& node) {
    hasher.add(normalize_name(node.key)).add(node.describe()).add(node.text).add(node.items.size());
    for (const detail::TomlNode& item : node.items) hash_node(hasher, item);
}

/// Hashes of all parts of a scene file but its settings, by which hot reload finds the parts that have been edited.
struct SceneHashes {
    struct Singleton {
        const TypeInfo* type;
        std::uint64_t hash;
    };

    /// The singletons that can be reloaded while the app runs.
    std::vector<Singleton> singletons;
    /// One hash of everything that takes effect only at the next start, such as entities and prefabs.
    std::uint64_t start_only = 0;
};

Result<SceneHashes> hash_scene(const detail::SceneFile& file, App& app) {
    return detail::unless_refused({file.name, ":"}, [&] {
        const detail::SceneSections sections(file.root);
        const TypeRegistry registry;
        const detail::ParsedScene parsed(sections, registry);
        SceneHashes found;
        Hasher start_only;
        for (const detail::ComponentDecl& declared : parsed.singletons) {
            const TypeInfo& type = declared.registration->type;
            // Two kinds of singleton cannot be reloaded: one with Entity fields, which would refer to the staging
            // world, and an authoring component, whose baker may do anything.
            const bool is_start_only = untyped::has_entity_field(type.schema()) || detail::find_baker(app, type);
            Hasher own;
            hash_node(is_start_only ? start_only : own, *declared.node);
            if (!is_start_only) found.singletons.push_back({&type, own.value()});
        }
        for (const detail::TomlNode& section : file.root.items) {
            if (&section != sections.settings && &section != sections.singletons) hash_node(start_only, section);
        }
        found.start_only = start_only.value();
        return found;
    });
}

}  // namespace

SceneWatcher::SceneWatcher(App& app, const Scene& scene, Report report)
    : app_(app),
      scene_(scene),
      report_(std::move(report)),
      prefabs_(std::make_shared<detail::PrefabWatcher>(app, scene.file_)),
      text_hash_(scene.file_->text_hash) {
    if (const Result<std::vector<Assignment>> settings = scene.settings_for(app)) {
        for (const Assignment& each : *settings) setting_values_[each.name] = each.value;
    }
    if (const Result<SceneHashes> hashes = hash_scene(*scene.file_, app)) {
        for (const auto [type, hash] : hashes->singletons) singleton_hashes_[type->name] = hash;
        start_only_hash_ = hashes->start_only;
    }
}

void SceneWatcher::poll_if_due() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_poll_) return;
    next_poll_ = now + poll_interval;
    // Debouncing: an editor may write the file in steps or remove it first, so it is read only when two polls agree.
    const auto stamp = detail::stamp_of(scene_.name());
    if (std::exchange(stamp_, stamp) == stamp && std::exchange(stamp_when_read_, stamp) != stamp) look_at_scene();
    if (prefabs_->poll()) look_at_prefabs();
}

void SceneWatcher::look() {
    look_at_scene();
    look_at_prefabs();
}

void SceneWatcher::look_at_prefabs() {
    if (prefabs_->find_changes()) report_(prefabs_->reload());
}

void SceneWatcher::look_at_scene() {
    if (!scene_.file_->has_text) return;
    const Result<std::string> text = read_file(scene_.name(), Scene::max_bytes);
    const std::uint64_t hash = text ? Hasher().add(*text).value() : 0;
    if (std::exchange(text_hash_, hash) == hash) return;
    const Result<Scene> edited = text ? Scene::parse(*text, scene_.name()) : text.error();
    report_(edited ? reload(*edited) : edited.error());
}

Result<std::string> SceneWatcher::reload(const Scene& edited) {
    const Result<std::vector<Assignment>> settings = edited.settings_for(app_);
    if (!settings) return settings.error();

    // Only edited settings are applied, so that the others keep any value from the command line or the debugger.
    SceneOptions trial_options;
    std::vector<Assignment> live;
    std::string deferred;
    for (const Assignment& each : *settings) {
        const Settings::Entry& entry = **app_.settings().find(each.name);
        const auto before = setting_values_.find(each.name);
        const bool is_edited = before == setting_values_.end() || before->second != each.value;
        if (is_edited && entry.at_start_only) deferred += detail::concat({deferred.empty() ? "" : ", ", each.name});
        if (is_edited && !entry.at_start_only) live.push_back(each);
        if (!is_edited) trial_options.settings.push_back({each.name, entry.value()});
    }
    if (const Status trial = detail::bake_scene(*edited.file_, app_, trial_options, [](auto&&...) {}); !trial)
        return trial.error();
    const Result<SceneHashes> hashes = hash_scene(*edited.file_, app_);
    if (!hashes) return hashes.error();
    std::vector<SceneHashes::Singleton> changed = hashes->singletons;
    std::erase_if(changed, [&](const auto& each) { return singleton_hashes_[each.type->name] == each.hash; });

    // A singleton may have fields that are bound to settings, so the reloaded singletons come from a second bake, with
    // the settings exactly as they are about to be.
    SceneOptions next_options{.settings = app_.settings().values()};
    next_options.settings.insert(next_options.settings.end(), live.begin(), live.end());
    std::vector<ValueArray> reloaded;
    const auto copy_changed = [&](detail::BakedScene& baked, std::span<const Assignment> /*settings*/) {
        for (const auto [type, hash] : changed) {
            if (const void* value = untyped::singleton(baked.world, *type)) reloaded.emplace_back(*type, value, 1);
        }
    };
    if (const Status copied =
            changed.empty() ? Status() : detail::bake_scene(*edited.file_, app_, next_options, copy_changed);
        !copied)
        return copied.error();

    if (const Status set = app_.settings().set(live); !set)
        return Error{detail::concat({scene_.name(), ": ", set.error().message})};
    for (const ValueArray& value : reloaded) untyped::set_singleton(app_.world(), value.type(), value.at(0));
    if (!reloaded.empty()) app_.note_edit();
    for (const Assignment& each : *settings) setting_values_[each.name] = each.value;
    for (const auto [type, hash] : changed) singleton_hashes_[type->name] = hash;

    if (hashes->start_only != start_only_hash_) deferred += deferred.empty() ? "the rest" : " and the rest";
    std::string done;
    for (const Assignment& each : live)
        done += detail::concat({done.empty() ? "" : ", ", each.name, " = ", each.value});
    for (const ValueArray& value : reloaded)
        done += detail::concat({done.empty() ? "" : ", ", short_name(value.type()), " is reloaded"});
    const std::string sentence = scene_.name() + ": " + (done.empty() ? "no live setting has changed" : done);
    return deferred.empty() ? sentence : detail::concat({sentence, "; ", deferred, " will count from the next start"});
}

}  // namespace shoal
