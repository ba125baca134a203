#include <shoal/scene/scene.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/reflect.hpp>

#include <algorithm>

#include "scene/authoring/baked_scene.hpp"
#include "scene/authoring/name_matching.hpp"
#include "scene/authoring/scene_file.hpp"
#include "scene/authoring/scene_loading.hpp"
#include "scene/authoring/scene_sections.hpp"

namespace shoal {
namespace {

using detail::TomlNode;

std::optional<std::uint64_t> seed_in(const detail::SceneSections& sections) {
    const TomlNode* const node = sections.seed;
    if (!node) return std::nullopt;
    std::uint64_t seed = 0;
    const Schema& schema = detail::find_schema<std::uint64_t>();
    if (node->is(TomlNode::Kind::real) ? schema.write(&seed, node->real)
                                       : node->is(TomlNode::Kind::integer) && schema.write(&seed, node->integer))
        return seed;
    node->refuse_type("seed", "a whole number, 0 or more");
}

/// Throws the error of a rule that relates several settings, at the line of the first setting that the error names.
[[noreturn]] void refuse_rule(const Error& error, std::span<const detail::SceneSetting> settings) {
    const auto mentioned_at = [&](const detail::SceneSetting& each) {
        return error.message.find(each.assignment.name);
    };
    const auto first = std::ranges::min_element(settings, {}, mentioned_at);
    detail::refuse_at(first == settings.end() ? detail::SourceLocation() : first->node->key_location, {error.message});
}

std::vector<Assignment> assignments_of(std::span<const detail::SceneSetting> settings) {
    std::vector<Assignment> assignments;
    for (const detail::SceneSetting& setting : settings) assignments.push_back(setting.assignment);
    return assignments;
}

}  // namespace

Result<Scene> Scene::read(std::string_view path) {
    const Result<std::string> text = read_file(path, max_bytes);
    return text ? parse(*text, path) : text.error();
}

Result<Scene> Scene::parse(std::string_view text, std::string_view name) {
    const DefaultFloatMode float_mode;
    if (container::is_shoal_file(text))
        return Error{detail::concat({name, ": this is a save, a replay or a baked model, not a scene"})};
    if (text.size() > max_bytes)
        return Error{detail::concat({name, ": a scene may have ", max_bytes, " bytes at most"})};
    return detail::unless_refused({name, ":"}, [&] {
        return Scene(std::make_shared<const detail::SceneFile>(
            detail::SceneFile{std::string(name), detail::read_toml(text), Hasher().add(text).value()}));
    });
}

Scene Scene::placing(std::string_view path) {
    return Scene(std::make_shared<const detail::SceneFile>(detail::SceneFile::placing(path, {}, {}, false)));
}

const std::string& Scene::name() const { return file_->name; }

Result<std::vector<std::string_view>> Scene::plugins(std::span<const std::string_view> known) const {
    return detail::unless_refused({name(), ":"}, [&] {
        std::vector<bool> listed(known.size());
        if (const TomlNode* const list = detail::SceneSections(file_->root).plugins) {
            const bool is_one = list->is(TomlNode::Kind::string);
            for (const TomlNode& item :
                 is_one ? std::span(list, 1)
                        : std::span(list->expect(TomlNode::Kind::array, "plugins", "a list of names").items)) {
                item.expect(TomlNode::Kind::string, "each of plugins", "a name in quotes");
                listed[detail::match_name(item.location, "plugin", item.text, known)] = true;
            }
        }
        std::vector<std::string_view> chosen;
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (listed[i]) chosen.push_back(known[i]);
        }
        return chosen;
    });
}

Result<std::vector<Assignment>> Scene::settings_for(const App& app) const {
    const DefaultFloatMode float_mode;
    return detail::unless_refused({name(), ":"}, [&] {
        return assignments_of(detail::SceneSections(file_->root).read_settings(app.settings()));
    });
}

Status Scene::add_to(App& app, const SceneOptions& options) const {
    const Result<Entity> added = detail::add_scene(*file_, app, options);
    return added ? Status() : added.error();
}

Result<Entity> detail::add_scene(const SceneFile& file, App& app, const SceneOptions& options) {
    Entity first;
    const Status added =
        bake_scene(file, app, options, [&](BakedScene& baked, std::span<const Assignment> assignments) {
            insist(app.settings().set(assignments));
            baked.files.commit();
            first = std::move(baked).instantiate(app.world(), [&] {
                // A baker may have replaced the singleton that a setting is bound to, but the caller's settings must
                // win.
                if (!options.settings.empty()) static_cast<void>(app.settings().set(options.settings));
            });
            app.note_edit();
        });
    return added ? Result<Entity>(first) : added.error();
}

Status detail::bake_scene(const SceneFile& file, App& app, const SceneOptions& options,
                          FunctionRef<void(BakedScene&, std::span<const Assignment>)> use, PrefabVersions* versions) {
    const DefaultFloatMode float_mode;
    Settings& settings = app.settings();
    app.world().require_exclusive("add a scene");
    for (const Assignment& assignment : options.settings) {
        if (Status valid = settings.check(assignment); !valid) return valid;
    }

    return unless_refused({file.has_text ? file.name + ":" : ""}, [&] {
        const SceneSections sections(file.root);
        const std::uint64_t seed =
            options.seed.value_or(seed_in(sections).value_or(app.world().singleton<const Seed>().value));
        const std::vector<SceneSetting> own = sections.read_settings(settings);
        std::vector<Assignment> assignments = assignments_of(own);
        assignments.insert(assignments.end(), options.settings.begin(), options.settings.end());

        // Bakers and spawners read the settings, so the new values are applied for the time of baking and then undone.
        std::optional<BakedScene> baked;
        const Status valid = settings.try_out(assignments, [&, old_rate = app.tick_rate()] {
            float& dt = app.world().singleton<Time>().dt;
            const ScopeGuard undo([&dt, old_dt = dt] { dt = old_dt; });
            if (const float rate = app.tick_rate(); rate != old_rate) dt = Time::dt_at(rate);
            baked.emplace(file, sections, app, seed, options.max_entities, versions);
        });
        if (!valid) refuse_rule(valid.error(), own);
        if (baked) use(*baked, assignments);
    });
}

}  // namespace shoal
