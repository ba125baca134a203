#include "visual/scene_bakers.hpp"

#include <shoal/core/input_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/math/random.hpp>
#include <shoal/scene/bakers.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/camera.hpp>
#include <shoal/visual/lights.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/particle_emitter.hpp>
#include <shoal/visual/playback.hpp>
#include <shoal/visual/sky_light.hpp>
#include <shoal/visual/viewports.hpp>

#include <algorithm>
#include <filesystem>

#include "visual/levels/level_prefab.hpp"
#include "visual/model_asset.hpp"

namespace shoal {
namespace forms {

/// The scene form of a sprite: an image file, and the fields of a SpriteSheet.
struct Sprite {
    std::string image;
    int columns = SpriteSheet().columns;
    int rows = SpriteSheet().rows;
    float rate = SpriteSheet().rate;
    std::vector<SpriteClip> clips;
    bool smooth = SpriteSheet().smooth;
    bool faces_camera = SpriteSheet().faces_camera;
};
SHOAL_REFLECT(Sprite, image, columns, rows, rate, clips, smooth, faces_camera);

/// The scene form of a Playback, which names its clip.
struct Play {
    std::string clip;
    float time = 0;
    float speed = 1;
    bool loop = true;
    /// Whether each of a spawner's instances starts at a random time of its own.
    bool stagger = false;
};
SHOAL_REFLECT(Play, clip, time, speed, loop, stagger);

/// The scene form of a Camera's first five fields, under a name that stored scenes use.
struct OrbitCamera {
    vec3 target = Camera().target;
    float distance = Camera().distance;
    float yaw = Camera().yaw;
    float pitch = Camera().pitch;
    float field_of_view = Camera().field_of_view;
};
SHOAL_REFLECT(OrbitCamera, target, distance, yaw, pitch, field_of_view);

}  // namespace forms

namespace detail {
namespace {

Assets& draft_assets(Baking& baking) { return staged_assets(baking.world(), baking.app()); }

/// Makes sure that the asset `name` is in the Assets. `known` is the result of looking it up. If that is an error, and
/// `file` has a dot, `read(path)` is called to add the asset.
template <class T>
Status provide(Baking& baking, const Result<T>& known, const std::string& name, std::string_view file,
               FunctionRef<Status(const std::string& path)> read) {
    if (!known && file.find('.') == std::string_view::npos) return known.error();
    if (std::ranges::any_of(file, [](unsigned char letter) { return letter < ' '; }))
        return Error{"a name has a control character. In double quotes, write / or \\\\ between folders"};
    auto& files = AssetsAccess::files(draft_assets(baking));
    const std::string path = baking.path(file);
    std::error_code ignored;
    if (const auto earlier = files.find(name);
        earlier != files.end() && earlier->second != path &&
        !std::filesystem::equivalent(native_path(earlier->second), native_path(path), ignored))
        return Error{concat({"'", file, "' already stands for the file '", earlier->second, "' of another scene"})};
    if (known) return {};
    if (std::filesystem::is_other(native_path(path), ignored)) return Error{concat({"'", path, "' is no plain file"})};
    if (Status added = read(path); !added) return added;
    files[name] = path;
    return {};
}

template <class T>
Status add_loaded(Assets& assets, const std::string& name, Result<T> loaded) {
    if (!loaded) return loaded.error();
    assets.add(name, *std::move(loaded));
    return {};
}

Status add_sprite(Assets& assets, const std::string& name, const std::string& path, const SpriteSheet& sheet) {
    Result<Texture> image = load_texture(path);
    if (!image) return image.error();
    if (Status valid = validate_sheet(sheet, *image); !valid) return valid;
    assets.add(name, *std::move(image), sheet);
    return {};
}

Result<Shader> load_shader(const std::string& path) {
    Result<std::string> text = read_file(path, Shader::max_bytes);
    if (!text) return text.error();
    return Shader{*std::move(text)};
}

bool is_image(std::string_view name) {
    const std::string lower = normalize_name(name);
    return lower.ends_with(".png") || lower.ends_with(".jpg") || lower.ends_with(".jpeg");
}

/// Provides a texture, unless its name is empty.
Status provide_texture(Baking& baking, const std::string& name) {
    Assets& assets = draft_assets(baking);
    const auto read = [&](const std::string& path) { return add_loaded(assets, name, load_texture(path)); };
    return name.empty() ? Status() : provide(baking, assets.texture(name), name, name, read);
}

Status provide_for(std::span<const Uniform> uniforms, Baking& baking) {
    for (const Uniform& uniform : uniforms) {
        if (Status provided = provide_texture(baking, uniform.texture); !provided) return provided;
    }
    return {};
}

Status provide_for(const Look& look, Baking& baking) {
    Assets& assets = draft_assets(baking);
    Status status = provide_model(baking, look.model);
    if (status) status = provide_texture(baking, look.texture);
    if (status) status = provide_for(look.uniforms, baking);
    if (const std::string& name = look.shader; status && !name.empty()) {
        status = provide(baking, AssetsAccess::shader(assets, name), name, name,
                         [&](const std::string& path) { return add_loaded(assets, name, load_shader(path)); });
    }
    return status;
}

void show(Baking& baking, const Look& look) {
    baking.add(look);
    if (baking.entity() && !baking.world().has<LocalToWorld>(baking.entity())) baking.add(LocalToWorld{});
}

Status bake_sprite(const forms::Sprite& sprite, Baking& baking) {
    if (!is_image(sprite.image)) return Error{"its image must name a PNG or JPEG file"};
    Assets& assets = draft_assets(baking);
    const SpriteSheet sheet{sprite.columns, sprite.rows, sprite.rate, sprite.clips, sprite.smooth, sprite.faces_camera};
    // Saves hold the sprite's asset name, so it is a number and not the sheet's fields, to outlive an edit of the
    // sheet.
    std::string name;
    for (int cut = 1;; ++cut) {
        name = concat({sprite.image, " #", cut});
        const ModelAsset* const known = AssetsAccess::try_model(assets, name);
        if (!known || known->sheet == sheet) break;
    }
    Status status = provide(baking, assets.model(name), name, sprite.image,
                            [&](const std::string& path) { return add_sprite(assets, name, path, sheet); });
    if (!status) return status;
    show(baking, {.model = name});
    if (sprite.columns * sprite.rows > 1) baking.add(Playback{});
    return {};
}

Status bake_look(Look look, Baking& baking) {
    if (!glm::all(glm::lessThanEqual(glm::abs(look.color - 0.5F), vec4(0.5F))))
        return Error{"its color's parts must be from 0 to 1"};
    if (!(look.metallic >= 0 && look.metallic <= 1 && look.roughness >= 0 && look.roughness <= 1))
        return Error{"its metallic and roughness must be from 0 to 1"};
    if (Status provided = provide_for(look, baking); !provided) return provided;
    const auto* const of_sprite = baking.world().try_get<const Look>(baking.entity());
    if (of_sprite && look.model != Look().model) return Error{"it cannot name a model, since the Sprite is that"};
    if (of_sprite) look.model = of_sprite->model;
    show(baking, look);
    return {};
}

Status bake_play(const forms::Play& play, Baking& baking) {
    const auto* const look = baking.world().try_get<const Look>(baking.entity());
    if (!look) return Error{"it needs a Look or a Sprite beside it"};
    const Result<const Model*> model = draft_assets(baking).model(look->model);
    if (!model) return model.error();
    if ((*model)->clips.empty()) return Error{concat({"the model '", look->model, "' has no clips"})};
    const Result<std::size_t> index = play.clip.empty() ? 0 : (*model)->find_clip(play.clip);
    if (!index) return index.error();
    baking.add(Playback{static_cast<std::uint32_t>(*index), play.time, play.speed, play.loop});
    if (!play.stagger) return {};

    const Clip& clip = (*model)->clips[*index];
    baking.when_made([start = clip.start, end = clip.duration(), seed = baking.seed()](
                         World& world, std::span<const Entity> entities) {
        for (const Entity entity : entities) {
            if (auto* const playback = world.try_get<Playback>(entity))
                playback->time = Random(~seed, entity.index).uniform(start, end);
        }
    });
    return {};
}

Status bake_orbit_camera(const forms::OrbitCamera& orbit, Baking& baking) {
    return baking.world()
        .set_singleton(Camera{orbit.target, orbit.distance, orbit.yaw, orbit.pitch, orbit.field_of_view})
        .shoal_validate();
}

/// Adds a component that shows only where it has a place, which is the origin if the scene gives none.
template <class T>
void bake_placed(const T& component, Baking& baking) {
    baking.add(component);
    if (baking.entity() && !baking.world().has<LocalToWorld>(baking.entity())) baking.add(LocalToWorld{});
}

Status bake_emitter(const ParticleEmitter& emitter, Baking& baking) {
    bake_placed(emitter, baking);
    return provide_texture(baking, emitter.texture);
}

Status bake_sky_light(const SkyLight& sky, Baking& baking) {
    if (Status valid = baking.world().set_singleton(sky).shoal_validate(); !valid || sky.image.empty()) return valid;
    Assets& assets = draft_assets(baking);
    return provide(baking, assets.hdr_image(sky.image), sky.image, sky.image,
                   [&](const std::string& path) { return add_loaded(assets, sky.image, load_hdr_image(path)); });
}

Status bake_global_uniforms(const GlobalUniforms& globals, Baking& baking) {
    return provide_for(baking.world().set_singleton(globals).uniforms, baking);
}

/// A texture that a camera draws into needs no file.
Status bake_viewports(const Viewports& viewports, Baking& baking) {
    constexpr int side = 512;
    Assets& assets = draft_assets(baking);
    for (const Viewport& each : viewports.others) {
        if (!each.texture.empty() && !assets.texture(each.texture))
            assets.add(each.texture, Texture{side, side, std::vector<std::uint8_t>(std::size_t{4} * side * side)});
    }
    return baking.world().set_singleton(viewports).shoal_validate();
}

}  // namespace

void add_visual_bakers(App& app) {
    add_baker<forms::Sprite>(app, bake_sprite);
    add_baker<Look>(app, bake_look);
    add_baker<forms::Play>(app, bake_play);
    add_baker<forms::OrbitCamera>(app, bake_orbit_camera);
    add_baker<PointLight>(app, bake_placed<PointLight>);
    add_baker<SpotLight>(app, bake_placed<SpotLight>);
    add_baker<DirectionalLight>(app, bake_placed<DirectionalLight>);
    add_baker<ParticleEmitter>(app, bake_emitter);
    add_baker<SkyLight>(app, bake_sky_light);
    add_baker<GlobalUniforms>(app, bake_global_uniforms);
    add_baker<Viewports>(app, bake_viewports);
    bake_first(app, type_info<Viewports>);
    add_levels(app);
}

}  // namespace detail

Status provide_model(Baking& baking, const std::string& name) {
    Assets& assets = detail::draft_assets(baking);
    if (const std::size_t length = detail::level_name_length(name); length > 0) {
        const std::string file = name.substr(0, length);
        const Result<bool> known = assets.model_names(file + "#").empty() ? Result<bool>(Error{}) : true;
        const auto read = [&](const std::string& path) { return detail::add_level_models(assets, file, path); };
        if (Status provided = detail::provide(baking, known, file + "#", file, read); !provided) return provided;
        const Result<const Model*> model = assets.model(name);
        return model ? Status() : model.error();
    }
    return detail::provide(baking, assets.model(name), name, name, [&](const std::string& path) {
        return detail::is_image(path) ? detail::add_sprite(assets, name, path, {})
                                      : detail::add_loaded(assets, name, load_model(path));
    });
}

}  // namespace shoal
