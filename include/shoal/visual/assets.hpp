#pragma once

#include <shoal/assets/hdr_image.hpp>
#include <shoal/assets/model.hpp>

#include <map>
#include <memory>

namespace shoal {

namespace detail {
struct ModelAsset;
struct AssetsAccess;
}  // namespace detail

/// A level of detail (LOD): a coarser mesh, for an entity that is small on the screen.
struct MeshLevel {
    Mesh mesh;
    /// This level is used while the entity is at most this many pixels across.
    float pixels = 0;
};

/// Whether levels of detail (LODs) are generated for a model. A model that must meet its neighbours exactly, or that is
/// replaced often, wants none.
enum class Levels : std::uint8_t { made, none };

/// A flipbook animation: a run of a sprite sheet's cells, which count from 0 along each row from the top.
struct SpriteClip {
    std::string name;
    int first = 0;
    int count = 1;

    friend bool operator==(const SpriteClip&, const SpriteClip&) = default;
};
SHOAL_DETAIL_DESCRIBE(SpriteClip, name, first, count);

/// Cuts a texture into a grid of frames. The sprite is a rectangle, 1 high and as wide as its cells say.
struct SpriteSheet {
    int columns = 1;
    int rows = 1;
    /// Frames a second.
    float rate = 12;
    /// The sheet's named animations. With none, the sheet has the one clip "all".
    std::vector<SpriteClip> clips = {};
    /// Whether the texture is filtered linearly. Turn it off for pixel art.
    bool smooth = true;
    /// Whether the sprite is a billboard, of whose entity's rotation only that about z counts. Otherwise the sprite
    /// lies in the entity's own x and y.
    bool faces_camera = true;

    friend bool operator==(const SpriteSheet&, const SpriteSheet&) = default;
};

/// A custom shader: GLSL that changes the vertices or the pixels of a Look. docs/visual.md says what it may use.
struct Shader {
    static constexpr std::size_t max_bytes = std::size_t{1} << 20;

    std::string glsl;
};

/// Singleton: the models, textures, shaders and HDR images that others can name. Each kind has names of its own, and
/// adding under a name that is taken replaces the old asset, from the next picture on. It starts with the white models
/// "cube", "plane", "sphere", "cylinder", "cone" and "capsule". Copies share their contents.
class Assets {
public:
    static constexpr bool shoal_transient = true;
    /// The most levels of detail that a model can have, counting the finest.
    static constexpr std::size_t max_levels = 6;

    Assets();

    // Each `add` fails a check if the asset's indices or sizes do not fit together.

    void add(std::string_view name, Model model, Levels levels = Levels::made);
    void add(std::string_view name, Mesh mesh, Levels levels = Levels::made);
    /// Adds a mesh with levels of detail of your own, whose `pixels` must fall from each to the next.
    void add(std::string_view name, Mesh mesh, std::vector<MeshLevel> levels);
    /// Adds a model that is a sprite.
    void add(std::string_view name, Texture texture, const SpriteSheet& sheet);
    void add(std::string_view name, Texture texture);
    void add(std::string_view name, Shader shader);
    void add(std::string_view name, HdrImage image);

    /// Drops the assets of a name. Returns false if there was none.
    bool remove(std::string_view name);

    /// The model of a name, which lasts until it is replaced or removed. A sprite's model has clips, but cannot be
    /// posed. The error suggests the nearest name.
    Result<const Model*> model(std::string_view name) const;
    /// Like `model`, for one who keeps it beyond that.
    Result<std::shared_ptr<const Model>> shared_model(std::string_view name) const;
    /// The texture or the HDR image of a name. The error suggests the nearest name.
    Result<std::shared_ptr<const Texture>> texture(std::string_view name) const;
    Result<std::shared_ptr<const HdrImage>> hdr_image(std::string_view name) const;
    /// The names of the models that begin with `prefix`, in order. They last until the Assets change.
    std::vector<std::string_view> model_names(std::string_view prefix = {}) const;
    /// A number that is another one whenever a model has come, gone or been replaced. It is never 0, and means nothing
    /// to another process.
    std::uint64_t models_revision() const { return models_revision_; }

private:
    friend struct detail::AssetsAccess;

    template <class T>
    using ByName = std::map<std::string, std::shared_ptr<const T>, std::less<>>;

    /// Adds or replaces a model, or with null removes it.
    void set_model(std::string_view name, std::shared_ptr<const detail::ModelAsset> model);

    ByName<detail::ModelAsset> models_;
    std::uint64_t models_revision_ = 1;
    ByName<Texture> textures_;
    ByName<Shader> shaders_;
    ByName<HdrImage> hdr_images_;
    /// For each asset that a scene has read from a file, the path of that file.
    std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace shoal
