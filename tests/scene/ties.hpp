#pragma once

#include "scene/game.hpp"

// Sparse components and relations for the test game. samples/version3.save was made with them, so their behaviour must
// not change.
namespace game {

struct Ablaze {
    static constexpr auto shoal_kind = ComponentKind::sparse;
    int heat = 1;

    shoal::Status shoal_validate() const { return heat >= 0 ? shoal::Status() : shoal::Error{"too cold"}; }
};
SHOAL_REFLECT(Ablaze, heat);

struct Wanted {
    static constexpr auto shoal_kind = ComponentKind::sparse;
};
SHOAL_REFLECT(Wanted);

struct Carries {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_source = true, .target_dies_with_source = true};
    int count = 1;

    shoal::Status shoal_validate() const { return count > 0 ? shoal::Status() : shoal::Error{"too few"}; }
};
SHOAL_REFLECT(Carries, count);

struct Admires {
    static constexpr auto shoal_kind = ComponentKind::relation;
};
SHOAL_REFLECT(Admires);

struct Follows {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_target = true};
    std::string reason;
    float distance = 0;
};
SHOAL_REFLECT(Follows, reason, distance);

struct Trades {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.symmetric = true};
    int price = 0;
};
SHOAL_REFLECT(Trades, price);

/// Adds systems that make random changes to those, and add what they see of them to the Tally.
inline void add_ties(shoal::App& app) {
    using namespace shoal;
    app.add_system("ties.watch",
                   [](Query<Changed<Ablaze, Trades>> fires, Query<Changed<Diary>, Without<Wanted>> diaries,
                      Query<PairsOf<const Admires>> admirers, RelationLookup<const Admires> admired, Tally& tally) {
                       Hasher hasher;
                       hasher.add(tally.heard).add(fires.count()).add(diaries.count());
                       admirers.each([&](PairsOf<const Admires> pairs) {
                           for (const auto [idol, admires] : pairs)
                               hasher.add(idol.index).add(admired.sources(idol).first().index);
                       });
                       tally.heard = hasher.value();
                   });
    app.add_system("ties.churn", [](World& world, Dice& dice) {
        for (int step = 0; step < 4; ++step) {
            const std::vector<Entity> all = world.query<>().entities();
            if (all.empty()) return;
            const Entity entity = all[dice.random.below(static_cast<std::uint32_t>(all.size()))];
            const Entity other =
                all[dice.random.below(static_cast<std::uint32_t>(std::min<std::size_t>(all.size(), 6)))];
            const int number = static_cast<int>(dice.random.below(100));
            switch (dice.random.below(8)) {
                case 0: world.add(entity, Ablaze{number}); break;
                case 1: world.remove<Wanted>(entity) ? void() : world.add<Wanted>(entity); break;
                case 2: world.relate(entity, Carries{number + 1}, world.spawn(Hungry{})); break;
                case 3: world.relate(entity, Follows{std::string(number % 25, 'f'), 0.5F}, other); break;
                case 4: world.relate(entity, Trades{number}, other); break;
                case 5: world.unrelate<Admires>(world.sources<Admires>(other).first(), other); break;
                default: world.relate<Admires>(entity, other);
            }
        }
    });
}

}  // namespace game
