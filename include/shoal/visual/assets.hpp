#pragma once

#include <shoal/assets/model.hpp>

#include <map>
#include <memory>

namespace shoal {

namespace detail {
struct Drawable;
struct AssetsInside;
}  // namespace detail

/// A coarser mesh, for an entity that is small on the screen.
struct MeshLevel {
    Mesh mesh;
    /// It is used while the entity is at most this many pixels across.
    float pixels = 0;
};

/// Whether coarser meshes are made for a model. One that must meet its neighbours exactly, or that is replaced often,
/// wants none.
enum class Levels : std::uint8_t { made, none };

/// A run of a sprite sheet's cells, which count from 0 along each row from the top.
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
    /// Frames in a second.
    float rate = 12;
    /// If there are none, it has the one clip "all".
    std::vector<SpriteClip> clips = {};
    /// Off for pixel art.
    bool smooth = true;
    /// If so, only the entity's turn about z counts. Otherwise the sprite lies in the entity's own x and y.
    bool faces_camera = true;

    friend bool operator==(const SpriteSheet&, const SpriteSheet&) = default;
};

/// GLSL that changes the vertices or the pixels of a Look. docs/visual.md says what it may use.
struct Shader {
    static constexpr std::size_t max_bytes = std::size_t{1} << 20;

    std::string glsl;
};

/// Singleton: what a Look can name. Models, textures and shaders each have names of their own, and adding under one
/// that is taken replaces the old, from the next picture on. It starts with the white models "cube", "plane", "sphere",
/// "cylinder", "cone" and "capsule". Copies share their contents.
class Assets {
public:
    static constexpr bool shoal_transient = true;
    /// Of one model, with the finest.
    static constexpr std::size_t max_levels = 6;

    Assets();

    // Each of these fails a check if its indices or sizes do not fit together.

    void add(std::string_view name, Model model, Levels levels = Levels::made);
    void add(std::string_view name, Mesh mesh, Levels levels = Levels::made);
    /// The levels must get smaller in `pixels`.
    void add(std::string_view name, Mesh mesh, std::vector<MeshLevel> levels);
    /// Adds a model that is a sprite.
    void add(std::string_view name, Texture texture, const SpriteSheet& sheet);
    void add(std::string_view name, Texture texture);
    void add(std::string_view name, Shader shader);

    /// Drops the model, the texture and the shader of a name. Returns false if there was none.
    bool remove(std::string_view name);

    /// It lasts until it is replaced or removed. That of a sprite has clips, but cannot be posed. The error names the
    /// nearest.
    Result<const Model*> model(std::string_view name) const;

private:
    friend struct detail::AssetsInside;

    template <class T>
    using Shelf = std::map<std::string, std::shared_ptr<const T>, std::less<>>;

    Shelf<detail::Drawable> models_;
    Shelf<Texture> textures_;
    Shelf<Shader> shaders_;
    /// For each name that a scene has read from a file, that file.
    std::map<std::string, std::string, std::less<>> files_;
};

}  // namespace shoal
