#include "visual/levels/level_prefab.hpp"

#include <shoal/core/detail/glue.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/camera_lens.hpp>
#include <shoal/visual/lights.hpp>
#include <shoal/visual/look.hpp>

#include "visual/levels/level_models.hpp"

namespace shoal {
namespace forms {

/// The scene form that starts the Camera at the entity's CameraLens.
struct LookThrough {};
SHOAL_REFLECT(LookThrough);

}  // namespace forms

namespace detail {
namespace {

constexpr std::string_view level_extensions[] = {".glb", ".gltf"};

void add_light(PrefabFile::Node& node, const LevelFile::Light& light) {
    const vec3 color = glm::clamp(light.color, 0.0F, 1.0F);
    switch (light.type) {
        case LevelFile::Light::Type::directional: return node.add(DirectionalLight{color, light.intensity});
        case LevelFile::Light::Type::point: return node.add(PointLight{color, light.intensity, light.range});
        case LevelFile::Light::Type::spot:
            return node.add(SpotLight{color, light.intensity, light.range, light.inner_angle, light.outer_angle});
    }
}

CameraLens lens_of(const LevelFile::Camera& camera) {
    const float nearest = std::max(camera.near_plane, 0.0F);
    return {camera.field_of_view > 0 ? camera.field_of_view : CameraLens().field_of_view, camera.height, nearest,
            camera.far_plane > nearest ? camera.far_plane : 0};
}

PrefabFile::Node prefab_node(const LevelFile& level, const LevelFile::Node& source, const std::string& model) {
    const std::string& label = source.is_instance && source.parent ? level.nodes[*source.parent].name : source.name;
    PrefabFile::Node node{
        .name = source.name,
        .place = concat({"nodes[", source.source, "]", label.empty() ? "" : " '" + label.substr(0, 100) + "'"}),
        .parent = source.parent};
    node.add(Position{source.transform.translation});
    node.add(Rotation{source.transform.rotation});
    if (source.transform.scale != vec3(1)) node.add(Scale{source.transform.scale});
    if (!model.empty() && source.is_drawn) node.add(Look{.model = model});
    if (source.camera) node.add(lens_of(*source.camera));
    if (source.light) add_light(node, *source.light);
    return node;
}

/// Gives each node its extras. Those of an instanced node go where its mesh has gone, to each of its instances.
void add_properties(PrefabFile& file, LevelFile& level) {
    std::vector<std::optional<std::uint32_t>> lists(level.nodes.size());
    for (std::size_t index = 0; index < level.nodes.size(); ++index) {
        LevelFile::Node& node = level.nodes[index];
        if (!node.extras.empty()) {
            file.nodes[index].properties = lists[index] = file.property_lists.size();
            std::vector<PrefabFile::Property>& list = file.property_lists.emplace_back();
            for (LevelFile::Extra& extra : node.extras) list.push_back({std::move(extra.key), std::move(extra.json)});
        }
        if (!node.is_instance || !node.model || !node.parent) continue;
        file.nodes[index].properties = lists[*node.parent];
        file.nodes[*node.parent].properties.reset();
    }
}

PrefabFile prefab_of(LevelFile level, LevelModels models) {
    PrefabFile file{.notes = std::move(level.notes)};
    std::vector<std::string> node_models;
    for (const LevelFile::Node& node : level.nodes)
        file.nodes.push_back(
            prefab_node(level, node, node_models.emplace_back(node.model ? models.name_of(*node.model) : "")));
    add_properties(file, level);

    file.prepare = [models = std::move(models)](World& staging, const App& app, bool is_new) {
        Assets& assets = staged_assets(staging, app);
        is_new ? models.replace(assets) : models.add_missing(assets);
    };
    file.adopt = [](const World& staging, World& world) { world.set_singleton(staging.singleton<Assets>()); };
    if (const auto finish = LevelSeam::linked().finish_node) {
        file.finish = [finish, names = std::move(node_models)](World& staging, Entity entity, std::size_t node) {
            return finish(staging, entity, names[node]);
        };
    }
    return file;
}

Result<PrefabFile> read_level_prefab(const std::string& name, const std::string& path,
                                     FunctionRef<Result<std::string>(const std::string&)> read) {
    Result<LevelFile> level = load_level(path, read);
    Result<LevelModels> models = level ? LevelModels::take(*level, name) : level.error();
    if (!models) return models.error();
    return prefab_of(*std::move(level), *std::move(models));
}

Status bake_look_through(const forms::LookThrough& /*form*/, Baking& baking) {
    if (!baking.world().has<CameraLens>(baking.entity())) return Error{"it needs a CameraLens beside it"};
    if (!baking.world().has<LocalToWorld>(baking.entity())) baking.add(LocalToWorld{});
    baking.when_made([](World& world, std::span<const Entity> made) {
        if (made.empty() || world.has<Prefab>(made.front())) return;
        Camera& camera = world.has_singleton<Camera>() ? world.singleton<Camera>() : world.set_singleton(Camera());
        if (const Status looked = look_through(camera, world, made.front()); !looked)
            warn("LookThrough: " + looked.error().message);
    });
    return {};
}

}  // namespace

Assets& staged_assets(World& staging, const App& app) {
    if (!staging.has_singleton<Assets>()) staging.set_singleton(app.world().singleton<Assets>());
    return staging.singleton<Assets>();
}

LevelSeam LevelSeam::linked() {
    LevelSeam seam;
    Glue::attach_all(seam);
    return seam;
}

void add_levels(App& app) {
    for (const std::string_view extension : level_extensions) add_prefab_format(app, extension, read_level_prefab);
    add_baker<forms::LookThrough>(app, bake_look_through);
    if (const auto build = LevelSeam::linked().build) build(app);
}

std::size_t level_name_length(std::string_view model) {
    const std::string lower = normalize_name(model);
    for (const std::string_view extension : level_extensions) {
        if (const std::size_t at = lower.find(concat({extension, "#"})); at != std::string::npos)
            return at + extension.size();
    }
    return 0;
}

Status add_level_models(Assets& assets, std::string_view name, const std::string& path) {
    Result<LevelFile> level = load_level(path);
    const Result<LevelModels> models = level ? LevelModels::take(*level, name) : level.error();
    if (!models) return models.error();
    for (const std::string& note : level->notes) warn(concat({path, ": ", note}));
    models->add_missing(assets);
    return {};
}

}  // namespace detail

Status add_level(App& app, std::string_view name, LevelFile level) {
    SHOAL_REQUIRE(app.world().has_singleton<Assets>(), "add the VisualPlugin before the level ", name);
    Result<detail::LevelModels> models = detail::LevelModels::take(level, name);
    if (!models) return models.error();
    models->replace(app.world().singleton<Assets>());
    add_prefab_file(app, name, detail::prefab_of(std::move(level), *std::move(models)));
    return {};
}

}  // namespace shoal
