#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

/// What a baker works with. It lasts for the call.
class Baking {
public:
    using WhenMade = Function<void(World& world, std::span<const Entity> entities)>;

    /// A world of its own, in which the scene is put together. What a baker adds to it reaches the app's world only if
    /// the whole scene is right. Every entity of the scene is in it, with the components that need no baker.
    virtual World& world() = 0;

    /// The one that the form was written on, in `world()`. A default handle for a form under `[singletons]`.
    virtual Entity entity() const = 0;

    /// Gives that entity a component. What the scene writes of it beside the form, or later, wins field by field.
    template <class T>
    void add(T component) {
        if (prepare(type_info<T>, &component)) world().add(entity(), std::move(component));
    }

    /// The app, with the scene's settings and nothing else of it yet.
    virtual const App& app() const = 0;
    virtual std::uint64_t seed() const = 0;

    /// The entity or prefab of a name, as an Entity field of the form would find it.
    virtual Result<Entity> find(std::string_view name) const = 0;

    /// A path that the scene gives from its own folder, as one that the program can open.
    virtual std::string path(std::string_view written) const = 0;

    /// Calls `finish` once the scene is in the app's world, with what the entity has become there: itself, or each of a
    /// spawner's instances. This is the place to make those differ. Handles of `world()` mean nothing there.
    virtual void when_made(WhenMade finish) = 0;

protected:
    ~Baking() = default;

private:
    /// Returns whether the component can be added.
    virtual bool prepare(const TypeInfo& type, void* component) = 0;
};

namespace detail {
using Baker = Function<Status(const void* form, Baking& baking)>;
void add_baker(App& app, const TypeInfo& form, Baker baker);
}  // namespace detail

/// Lets the scenes of an app write a `Form` where a component goes. It is not stored: `bake(const Form&, Baking&)`
/// turns it into components. It may return a Status, whose error is reported at the form's place in the file.
template <class Form, class F>
void add_baker(App& app, F bake) {
    static_assert(Reflected<Form> && std::is_default_constructible_v<Form>,
                  "A baker's form must have a default value, and be named by SHOAL_REFLECT");
    detail::add_baker(app, type_info<Form>,
                      [run = std::move(bake)](const void* form, Baking& baking) mutable -> Status {
                          if constexpr (std::is_void_v<std::invoke_result_t<F&, const Form&, Baking&>>) {
                              run(*static_cast<const Form*>(form), baking);
                              return {};
                          } else {
                              return run(*static_cast<const Form*>(form), baking);
                          }
                      });
}

/// A form that every scene may use: a Rotation, in degrees. It rolls about +z, then pitches about +x, then yaws about
/// +y, each anticlockwise as seen from the tip of the axis.
struct Angles {
    float yaw = 0;
    float pitch = 0;
    float roll = 0;
};
SHOAL_REFLECT(Angles, yaw, pitch, roll);

}  // namespace shoal
