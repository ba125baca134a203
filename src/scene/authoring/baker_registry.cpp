#include "scene/authoring/baker_registry.hpp"

#include <shoal/core/check.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <deque>
#include <utility>

#include "scene/authoring/angles.hpp"

namespace shoal::detail {
namespace {

/// The singleton that holds an app's bakers, in the order of their registration.
struct Bakers {
    static constexpr bool shoal_transient = true;

    Bakers() = default;
    Bakers(Bakers&&) = default;

    std::deque<std::pair<const TypeInfo*, Baker>> by_type;
    std::vector<const TypeInfo*> first;
};

Status bake_angles(const void* authoring, Baking& baking) {
    baking.add(Rotation{rotation_of(*static_cast<const Angles*>(authoring))});
    return {};
}

/// An app's Bakers singleton, which is made on first use with the built-in baker for Angles.
Bakers& bakers_of(App& app) {
    if (!app.world().has_singleton<Bakers>())
        app.world().set_singleton(Bakers()).by_type.emplace_back(&type_info<Angles>, bake_angles);
    return app.world().singleton<Bakers>();
}

}  // namespace

Baker* find_baker(App& app, const TypeInfo& authoring) {
    auto& all = bakers_of(app).by_type;
    const std::size_t index = baker_index(app, authoring);
    return index < all.size() ? &all[index].second : nullptr;
}

std::size_t baker_index(App& app, const TypeInfo& authoring) {
    const auto& all = bakers_of(app).by_type;
    return std::ranges::find_if(all, [&](const auto& each) { return *each.first == authoring; }) - all.begin();
}

BakeOrder bake_order(App& app, const TypeInfo& authoring) {
    const bool is_first = std::ranges::any_of(bakers_of(app).first, [&](auto* each) { return *each == authoring; });
    return is_first ? BakeOrder::first : BakeOrder::usual;
}

void bake_first(App& app, const TypeInfo& authoring) { bakers_of(app).first.push_back(&authoring); }

void add_baker(App& app, const TypeInfo& authoring, Baker baker) {
    SHOAL_REQUIRE(!find_baker(app, authoring), "the form ", authoring.name, " has a baker already");
    bakers_of(app).by_type.emplace_back(&authoring, std::move(baker));
}

}  // namespace shoal::detail
