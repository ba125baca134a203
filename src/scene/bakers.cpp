#include <shoal/math.hpp>
#include <shoal/transform/components.hpp>

#include <deque>

#include "scene/baker_table.hpp"

namespace shoal::detail {
namespace {

/// Singleton.
struct Bakers {
    static constexpr bool shoal_transient = true;

    Bakers() = default;
    Bakers(Bakers&&) = default;

    std::deque<std::pair<const TypeInfo*, Baker>> by_form;
};

Status bake_angles(const void* form, Baking& baking) {
    if (!baking.entity()) return Error{"it belongs on an entity"};
    const auto& [yaw, pitch, roll] = *static_cast<const Angles*>(form);
    const auto turn = [](float degrees, vec3 axis) { return math::angle_axis(math::radians(degrees), axis); };
    baking.add(Rotation{turn(yaw, {0, 1, 0}) * turn(pitch, {1, 0, 0}) * turn(roll, {0, 0, 1})});
    return {};
}

Bakers& bakers_of(App& app) {
    if (!app.world().has_singleton<Bakers>())
        app.world().set_singleton(Bakers()).by_form.emplace_back(&type_info<Angles>, bake_angles);
    return app.world().singleton<Bakers>();
}

}  // namespace

Baker* find_baker(App& app, const TypeInfo& form) {
    for (auto& [type, baker] : bakers_of(app).by_form) {
        if (*type == form) return &baker;
    }
    return nullptr;
}

void add_baker(App& app, const TypeInfo& form, Baker baker) {
    SHOAL_REQUIRE(!find_baker(app, form), "the form ", form.name, " has a baker already");
    bakers_of(app).by_form.emplace_back(&form, std::move(baker));
}

}  // namespace shoal::detail
