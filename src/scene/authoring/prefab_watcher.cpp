#include "scene/authoring/prefab_watcher.hpp"

#include <algorithm>

#include "scene/authoring/prefab_patch.hpp"
#include "scene/authoring/scene_loading.hpp"

namespace shoal::detail {

PrefabWatcher::PrefabWatcher(App& app, std::shared_ptr<const SceneFile> scene) : app_(app), scene_(std::move(scene)) {
    const auto* const library = app.world().try_singleton<const PrefabLibrary>();
    if (!library || library->files.empty()) return;
    // A scene that cannot be expanded has not been added, and so has nothing to reload.
    static_cast<void>(unless_refused({}, [&] {
        const TypeRegistry registry;
        const ParsedScene parsed(SceneSections(scene_->root), registry);
        PrefabFiles files(app, *scene_, registry, nullptr);
        const ExpandedScene expanded(parsed, files, ExpandedScene::max_declared_entities);
        pin(files);
    }));
}

void PrefabWatcher::pin(const PrefabFiles& files) {
    pinned_.clear();
    stale_.clear();
    std::vector<InputFile> inputs;
    for (const PrefabFiles::Used& used : files.used) {
        pinned_[used.name] = used.loaded;
        for (const InputFile& input : used.loaded.inputs) {
            // A file that was only touched has a later stamp here.
            const auto known = std::ranges::find(inputs_, input.path, &InputFile::path);
            inputs.push_back(input);
            if (known != inputs_.end() && known->hash == input.hash) inputs.back().stamp = known->stamp;
        }
    }
    inputs_ = std::move(inputs);
}

bool PrefabWatcher::poll() {
    std::vector<FileStamp> now;
    for (const InputFile& input : inputs_) now.push_back(stamp_of(input.path));
    return std::exchange(stamps_, now) == now && !std::ranges::equal(now, inputs_, {}, {}, &InputFile::stamp);
}

bool PrefabWatcher::find_changes() {
    bool has_changed = false;
    for (InputFile& input : inputs_) {
        const std::uint64_t before = input.hash;
        static_cast<void>(input.read());
        if (input.hash == before) continue;
        stale_.insert(input.prefab);
        has_changed = true;
    }
    return has_changed;
}

Result<std::string> PrefabWatcher::reload() {
    const SceneOptions options{.seed = app_.world().singleton<const Seed>().value,
                               .settings = app_.settings().values()};
    PrefabVersions old_versions{pinned_};
    PrefabVersions new_versions{pinned_, stale_};
    std::string reloaded;
    const auto apply = [&](BakedScene& before, BakedScene& after) {
        for (const PrefabFiles::Used& used : after.files.used) {
            if (!used.is_new) continue;
            if (used.loaded.file->adopt) used.loaded.file->adopt(after.world, app_.world());
            reloaded += concat({reloaded.empty() ? "" : ", ", used.name, " is reloaded"});
        }
        patch_placements(before, after, app_.world());
        after.files.commit();
        pin(after.files);
        app_.note_edit();
    };

    Status old_baked;
    const Status new_baked = bake_scene(
        *scene_, app_, options,
        [&](BakedScene& after, std::span<const Assignment> /*settings*/) {
            const auto use = [&](BakedScene& before, std::span<const Assignment> /*settings*/) {
                apply(before, after);
            };
            old_baked = bake_scene(*scene_, app_, options, use, &old_versions);
        },
        &new_versions);
    if (new_baked && old_baked) return scene_->has_text ? concat({scene_->name, ": ", reloaded}) : reloaded;

    // The edit may name a file that is yet to be written, and whose coming must count as a change.
    for (const InputFile& input : new_versions.read_log) {
        if (std::ranges::count(inputs_, input.path, &InputFile::path) == 0) inputs_.push_back(input);
    }
    return new_baked ? old_baked.error() : new_baked.error();
}

}  // namespace shoal::detail
