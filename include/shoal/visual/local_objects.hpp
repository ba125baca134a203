#pragma once

#include <shoal/app/app.hpp>
#include <shoal/transform/components.hpp>

#include <memory>

namespace shoal {

/// What becomes of a local object whose anchor entity is gone.
enum class AnchorLoss : std::uint8_t {
    /// The object is hidden at once, and destroyed unless the entity comes back.
    destroy,
    /// The object stays where the entity was last shown.
    stay
};

/// Attaches a local object to an entity of the simulation. The object's Position, Rotation and Scale are then relative
/// to where that entity is shown, as a child's are to its parent. The object is hidden while the entity is `Disabled`.
/// An object that has a parent ignores its anchor.
struct LocalAnchor {
    /// An entity of the simulation's world, with a LocalToWorld.
    Entity entity;
    /// Whether the object turns and scales with the entity. If not, it takes only the entity's position.
    bool turns = true;
    AnchorLoss on_loss = AnchorLoss::destroy;
    /// For how many real seconds an entity that is gone may come back, as one does whose death was mispredicted.
    float patience = 0.5F;
};

/// Destroys a local object and its children once its `age` is over `seconds`. Both are real time. However short its
/// life, an object is in one picture.
struct LocalLifetime {
    float seconds = 1;
    float age = 0;
};

/// Singleton: a second world, for *local objects*: things that only this machine shows, such as a muzzle flash. They
/// take no ids from the simulation, and no hash, snapshot or save has them, so they outlast a restore. Only systems of
/// the initialization and presentation groups should take this singleton.
///
/// Local objects have transforms, hierarchies, Looks and Playbacks as other entities do, but move on once a frame, by
/// real time. A handle of one world means nothing in the other.
class LocalObjects {
public:
    static constexpr bool shoal_transient = true;

    /// Multiplies the real time that local objects live by. With 0 they stop ageing, as behind a pause menu.
    float time_scale = 1;

    /// Makes a local object with these components, and with a LocalToWorld unless that is among them.
    template <class... Components>
    Entity spawn(Components... components) {
        if constexpr ((std::is_same_v<Components, LocalToWorld> || ...)) {
            return world().spawn(std::move(components)...);
        } else {
            return world().spawn(std::move(components)..., LocalToWorld{});
        }
    }

    /// Adds a system of the local world, which runs once a frame, before the objects get their matrices. Its
    /// `Time::dt` is the frame's, times `time_scale`, and may be 0.
    template <class System>
    Placement add_system(std::string_view name, System system) {
        return app_->add_system(name, std::move(system));
    }

    World& world() { return app_->world(); }
    const World& world() const { return app_->world(); }

private:
    friend struct LocalObjectsPlugin;

    /// `simulation` is the world that this is to be a singleton of.
    explicit LocalObjects(const World& simulation);
    /// The system "visual.local_objects".
    static void update(const World& simulation, LocalObjects& objects);

    std::unique_ptr<App> app_;
};

/// Adds the VisualPlugin, the LocalObjects singleton, and the system "visual.local_objects", which moves them on at the
/// end of the presentation group, before the picture is drawn. Peers agree whether or not they have this plugin.
struct LocalObjectsPlugin {
    static void build(App& app);
};

}  // namespace shoal
