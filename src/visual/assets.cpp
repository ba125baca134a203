#include <shoal/visual/assets.hpp>

#include <shoal/core/float_mode.hpp>

#include <atomic>

#include "visual/model_asset.hpp"

namespace shoal {
namespace {

using detail::ModelAsset;

void require_valid_asset(std::string_view name, const Status& valid) {
    SHOAL_REQUIRE(valid, "cannot add the asset '", name, "': ", valid.error().message);
}

Model of_one_part(Mesh mesh, Material material = {}) {
    const auto count = static_cast<std::uint32_t>(mesh.indices.size());
    return {.mesh = std::move(mesh), .parts = {{0, count, std::move(material)}}};
}

/// A sprite's quad: 1 high, and facing +z.
Mesh rectangle(float width) {
    Mesh mesh{.indices = {0, 1, 2, 0, 2, 3}};
    for (const vec2 uv : {vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 0)})
        mesh.vertices.push_back({.position = {(uv.x - 0.5F) * width, 0.5F - uv.y, 0}, .normal = {0, 0, 1}, .uv = uv});
    return mesh;
}

}  // namespace

Status detail::validate_sheet(const SpriteSheet& sheet, const Texture& texture) {
    if (sheet.columns < 1 || sheet.columns > texture.width || sheet.rows < 1 || sheet.rows > texture.height) {
        return Error{concat({"an image of ", texture.width, " by ", texture.height, " pixels cannot have ",
                             sheet.columns, " columns and ", sheet.rows, " rows"})};
    }
    if (!(sheet.rate >= 0.001F && sheet.rate <= 10'000))
        return Error{"its rate must be from 0.001 to 10000 frames a second"};
    constexpr std::int64_t max_frames = 1 << 20;
    const int cells = sheet.columns * sheet.rows;
    std::int64_t frames = sheet.clips.empty() ? cells : 0;
    for (const SpriteClip& clip : sheet.clips) {
        if (clip.first < 0 || clip.count < 1 || clip.count > cells - clip.first)
            return Error{concat({"the clip '", clip.name, "' is no run of its cells, which are 0 to ", cells - 1})};
        frames += clip.count;
    }
    if (frames > max_frames) return Error{concat({"it has more than ", max_frames, " frames"})};
    return {};
}

Assets::Assets() {
    // A learning environment builds an app for each episode, so all share one set of shapes.
    static const ByName<ModelAsset> shapes = [this] {
        const DefaultFloatMode float_mode;
        const vec3 white(1);
        add("cube", Mesh::cube(white));
        add("plane", Mesh::plane(white));
        for (const auto& [name, make] : {std::pair{"sphere", &Mesh::sphere},
                                         {"cylinder", &Mesh::cylinder},
                                         {"cone", &Mesh::cone},
                                         {"capsule", &Mesh::capsule}})
            add(name, make(white, 32), {{make(white, 16), 64}, {make(white, 8), 18}, {make(white, 5), 6}});
        return models_;
    }();
    models_ = shapes;
}

void Assets::add(std::string_view name, Model model, Levels levels) {
    const DefaultFloatMode float_mode;
    require_valid_asset(name, model.validate());
    if (model.parts.empty()) model.parts.push_back({0, static_cast<std::uint32_t>(model.mesh.indices.size()), {}});
    ModelAsset asset{std::move(model)};
    if (levels == Levels::none) asset.levels.emplace();
    std::uint32_t frames = 0;
    for (const Clip& clip : asset.model.clips) {
        asset.first_frames.push_back(frames);
        asset.has_markers |= !clip.markers.empty();
        frames += static_cast<std::uint32_t>(clip.times.size());
    }
    set_model(name, std::make_shared<ModelAsset>(std::move(asset)));
}

void Assets::add(std::string_view name, Mesh mesh, Levels levels) { add(name, of_one_part(std::move(mesh)), levels); }

void Assets::add(std::string_view name, Mesh mesh, std::vector<MeshLevel> levels) {
    const DefaultFloatMode float_mode;
    require_valid_asset(name, mesh.validate());
    SHOAL_REQUIRE(levels.size() < max_levels, "the mesh '", name, "' has over ", max_levels - 1, " coarser levels");
    float limit = INFINITY;
    for (const MeshLevel& level : levels) {
        require_valid_asset(name, level.mesh.validate());
        require_valid_asset(name, level.pixels > 0 && level.pixels < limit
                                      ? Status()
                                      : Error{"its levels' pixels must fall towards 0"});
        limit = level.pixels;
    }
    set_model(name, std::make_shared<ModelAsset>(ModelAsset{of_one_part(std::move(mesh)), std::move(levels)}));
}

void Assets::add(std::string_view name, Texture texture, const SpriteSheet& sheet) {
    const DefaultFloatMode float_mode;
    require_valid_asset(name, texture.validate());
    require_valid_asset(name, detail::validate_sheet(sheet, texture));
    const vec2 cell = vec2(texture.width, texture.height) / vec2(sheet.columns, sheet.rows);
    const Material material{.texture = 0,
                            .wrap_u = Material::Wrap::clamp,
                            .wrap_v = Material::Wrap::clamp,
                            .smooth = sheet.smooth,
                            .alpha = Material::Alpha::blend,
                            .two_sided = true,
                            .lit = false};
    ModelAsset sprite{.model = of_one_part(rectangle(cell.x / cell.y), material), .sheet = sheet};
    sprite.model.textures.push_back(std::move(texture));

    const std::vector<SpriteClip> all{{"all", 0, sheet.columns * sheet.rows}};
    for (const SpriteClip& run : sheet.clips.empty() ? all : sheet.clips) {
        Clip& clip = sprite.model.clips.emplace_back(Clip{.name = run.name, .bounds = sprite.model.mesh.bounds()});
        for (int frame = 0; frame <= run.count; ++frame) clip.times.push_back(static_cast<float>(frame) / sheet.rate);
        sprite.first_frames.push_back(run.first);
    }
    set_model(name, std::make_shared<ModelAsset>(std::move(sprite)));
}

void Assets::add(std::string_view name, Texture texture) {
    require_valid_asset(name, texture.validate());
    textures_[std::string(name)] = std::make_shared<Texture>(std::move(texture));
}

void Assets::add(std::string_view name, Shader shader) {
    require_valid_asset(name,
                        shader.glsl.size() <= Shader::max_bytes ? Status() : Error{"a shader may have 1 MiB at most"});
    shaders_[std::string(name)] = std::make_shared<Shader>(std::move(shader));
}

void Assets::add(std::string_view name, HdrImage image) {
    require_valid_asset(name, image.validate());
    hdr_images_[std::string(name)] = std::make_shared<HdrImage>(std::move(image));
}

Result<std::shared_ptr<const Texture>> Assets::texture(std::string_view name) const {
    return detail::AssetsAccess::find(textures_, "texture", name);
}

Result<std::shared_ptr<const HdrImage>> Assets::hdr_image(std::string_view name) const {
    return detail::AssetsAccess::find(hdr_images_, "HDR image", name);
}

bool Assets::remove(std::string_view name) {
    const std::string key(name);
    files_.erase(key);
    const bool has_model = models_.contains(key);
    if (has_model) set_model(name, nullptr);
    return textures_.erase(key) + shaders_.erase(key) + hdr_images_.erase(key) > 0 || has_model;
}

void Assets::set_model(std::string_view name, std::shared_ptr<const ModelAsset> model) {
    // One count for the process, since a copy that has gone its own way may be assigned to the world's Assets.
    static std::atomic<std::uint64_t> last_revision = 1;
    models_revision_ = ++last_revision;
    if (model) {
        models_[std::string(name)] = std::move(model);
    } else {
        models_.erase(std::string(name));
    }
}

Result<std::shared_ptr<const Model>> Assets::shared_model(std::string_view name) const {
    const auto found = detail::AssetsAccess::model(*this, name);
    if (!found) return found.error();
    return std::shared_ptr<const Model>(*found, &(*found)->model);
}

std::vector<std::string_view> Assets::model_names(std::string_view prefix) const {
    std::vector<std::string_view> names;
    for (auto each = models_.lower_bound(prefix); each != models_.end() && each->first.starts_with(prefix); ++each)
        names.push_back(each->first);
    return names;
}

Result<const Model*> Assets::model(std::string_view name) const {
    const auto found = detail::AssetsAccess::model(*this, name);
    if (!found) return found.error();
    return &(*found)->model;
}

}  // namespace shoal
