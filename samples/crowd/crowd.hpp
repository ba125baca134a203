#pragma once

#include <shoal/math.hpp>
#include <shoal/visual.hpp>

namespace crowd {

/// Singleton: the "crowd." settings.
struct Crowd {
    int count = 10'000;
    /// Square metres for each character.
    float room = 4;
    /// The path of a glTF or baked model, or nothing for the sample's own.
    std::string model = {};

    /// The radius of the round field that the characters keep to.
    float radius() const;
};
SHOAL_REFLECT(Crowd, count, room, model);

/// A form for scenes. It makes each of its entities a Wanderer somewhere on the field, that looks like the model.
struct Character {
    /// In metres: about what the model's longest side becomes.
    float size = 1.8F;
};
SHOAL_REFLECT(Character, size);

/// A form for scenes. It makes each of its entities a tree in a belt round the field.
struct Tree {
    float depth = 30;
};
SHOAL_REFLECT(Tree, depth);

/// A character that now and then picks another heading and pace. Headings are in radians round +y, from +z.
struct Wanderer {
    shoal::Random random{};
    float heading = 0;
    float speed = 0;
    float wanted_heading = 0;
    float wanted_speed = 0;
    /// The seconds until the character picks again.
    float patience = 0;
};
SHOAL_REFLECT(Wanderer, random, heading, speed, wanted_heading, wanted_speed, patience);

/// Which of a model's clips are for which pace.
struct Gaits {
    static constexpr auto shoal_kind = shoal::ComponentKind::shared;

    std::uint32_t idle = 0;
    std::uint32_t walk = 0;
    std::uint32_t run = 0;

    /// Chooses a model's clips by their names. For a pace that has none, another pace's clip stands in.
    static Gaits of(const shoal::Model& model);

    friend bool operator==(const Gaits&, const Gaits&) = default;
};
SHOAL_REFLECT(Gaits, idle, walk, run);

/// Adds the VisualPlugin, the "crowd." settings and systems, and the bakers of Character and Tree. A scene brings the
/// entities.
struct Plugin {
    static void build(shoal::App& app);
};

/// crowd.toml, built in. The window, the tests and the benchmarks all start from it.
std::string_view scene_text();

/// How many characters go at each pace.
struct Stats {
    std::size_t idle = 0;
    std::size_t walking = 0;
    std::size_t running = 0;
};

Stats measure(const shoal::World& world);

}  // namespace crowd
