#include <shoal/transform/components.hpp>

#include <algorithm>
#include <deque>

#include "scene/authoring/angles.hpp"
#include "scene/authoring/baker_registry.hpp"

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
    baking.add(Rotation{rotation_of(*static_cast<const Angles*>(form))});
    return {};
}

Bakers& bakers_of(App& app) {
    if (!app.world().has_singleton<Bakers>())
        app.world().set_singleton(Bakers()).by_form.emplace_back(&type_info<Angles>, bake_angles);
    return app.world().singleton<Bakers>();
}

}  // namespace

Baker* find_baker(App& app, const TypeInfo& form) {
    auto& all = bakers_of(app).by_form;
    const std::size_t rank = baker_rank(app, form);
    return rank < all.size() ? &all[rank].second : nullptr;
}

std::size_t baker_rank(App& app, const TypeInfo& form) {
    const auto& all = bakers_of(app).by_form;
    return std::ranges::find_if(all, [&](const auto& each) { return *each.first == form; }) - all.begin();
}

void add_baker(App& app, const TypeInfo& form, Baker baker) {
    SHOAL_REQUIRE(!find_baker(app, form), "the form ", form.name, " has a baker already");
    bakers_of(app).by_form.emplace_back(&form, std::move(baker));
}

}  // namespace shoal::detail
