#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace shoal {

/// The context that a baker is given: the staging world, the entity that is being baked, and the scene around it. It is
/// valid only during the baker's call.
class Baking {
public:
    /// A callback for `when_made`.
    using WhenMade = Function<void(World& world, std::span<const Entity> entities)>;

    /// The staging world, in which the scene is put together. What a baker adds to it reaches the app's world only if
    /// the whole scene is valid. It already has every entity of the scene, with the components that need no baker.
    virtual World& world() = 0;

    /// The entity in `world()` that the authoring component was written on. A default handle if it was written under
    /// `[singletons]`.
    virtual Entity entity() const = 0;

    /// Adds a component to `entity()`. Fields of that component which the scene writes beside the authoring component,
    /// or in a later override, win over the baker's.
    template <class T>
    void add(T component) {
        if (apply_overrides(type_info<T>, &component)) world().add(entity(), std::move(component));
    }

    /// The app that the scene is for. The scene's settings are in effect, but nothing else of the scene is in it yet.
    virtual const App& app() const = 0;
    /// The value that the Seed singleton will have.
    virtual std::uint64_t seed() const = 0;

    /// Finds an entity or prefab in `world()` by name, with the scope that an Entity field of the authoring component
    /// has.
    virtual Result<Entity> find(std::string_view name) const = 0;

    /// Turns a path that is relative to the scene's folder into one that the program can open.
    virtual std::string path(std::string_view written) const = 0;

    /// Calls `finish` once the scene is in the app's world, with the copy of `entity()` there, or with all instances if
    /// it is a spawner. This is the place to make instances differ. Handles from `world()` are not valid in the app's
    /// world.
    virtual void when_made(WhenMade finish) = 0;

protected:
    ~Baking() = default;

private:
    /// Writes the scene's overrides into a component that a baker is adding. Returns false if there is no entity for
    /// it.
    virtual bool apply_overrides(const TypeInfo& type, void* component) = 0;
};

namespace detail {
using Baker = Function<Status(const void* authoring, Baking& baking)>;
void add_baker(App& app, const TypeInfo& authoring, Baker baker);
/// Has a type's baker run before the others, since they use what it makes.
void bake_first(App& app, const TypeInfo& authoring);
}  // namespace detail

/// Registers a baker, so that the app's scenes can write an *authoring component* where a component goes. Messages call
/// such a type a "form". It is not stored: `bake(const Authoring&, Baking&)` converts it to run-time components. `bake`
/// may return a Status, whose error is reported at the authoring component's place in the file.
template <class Authoring, class F>
void add_baker(App& app, F bake) {
    static_assert(Reflected<Authoring> && std::is_default_constructible_v<Authoring>,
                  "A baker's form must have a default value, and be named by SHOAL_REFLECT");
    detail::add_baker(app, type_info<Authoring>,
                      [run = std::move(bake)](const void* authoring, Baking& baking) mutable -> Status {
                          if constexpr (std::is_void_v<std::invoke_result_t<F&, const Authoring&, Baking&>>) {
                              run(*static_cast<const Authoring*>(authoring), baking);
                              return {};
                          } else {
                              return run(*static_cast<const Authoring*>(authoring), baking);
                          }
                      });
}

/// Euler angles in degrees: an authoring component that every scene may use, and that is baked to a Rotation. It rolls
/// about +z, then pitches about +x, then yaws about +y, each anticlockwise as seen from the tip of the axis.
struct Angles {
    float yaw = 0;
    float pitch = 0;
    float roll = 0;
};
SHOAL_REFLECT(Angles, yaw, pitch, roll);

}  // namespace shoal
