#include "boons.hpp"

#include <shoal/transform/components.hpp>

#include "effects.hpp"
#include "items.hpp"
#include "players.hpp"
#include "weapons.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr BoonTraits boons[boon_count] = {{"Shotgun", "A weapon that clears a doorway", 1},
                                          {"Flamer", "A weapon that burns all before you", 1},
                                          {"Lance", "A weapon whose beam nothing stops", 1},
                                          {"Heavy shot", "Half as much damage again", 8},
                                          {"Quick hands", "Fire a fifth faster", 5},
                                          {"Long shot", "Shots go through two more", 4},
                                          {"Stout heart", "25 more health", 6},
                                          {"Light boots", "Run a tenth faster", 4},
                                          {"Black powder", "Wider blasts, and a full pouch", 4},
                                          {"Second wind", "Each kill heals a little", 4}};

void take_picks(World& world, const Siege& siege) {
    for (const Entity entity : standing_players(world)) {
        const std::size_t pick = world.get<const Intent>(entity).pick;
        if (pick == 0 || world.get<const Player>(entity).picks == 0) continue;
        const std::vector<Boon> offer = offer_for(world.get<const Player>(entity), siege);
        if (pick > offer.size()) continue;
        --world.get<Player>(entity).picks;
        grant(world, entity, offer[pick - 1]);
    }
}

}  // namespace

const BoonTraits& traits_of(Boon boon) { return boons[static_cast<std::size_t>(boon)]; }

std::vector<Boon> offer_for(const Player& player, const Siege& siege) {
    std::vector<Boon> left;
    std::uint32_t taken = 0;
    for (std::size_t i = 0; i < boon_count; ++i) {
        taken += player.boons[i];
        if (player.boons[i] < boons[i].max_rank) left.push_back(static_cast<Boon>(i));
    }
    const auto weapons = std::ranges::count_if(left, [](Boon boon) { return boon <= Boon::lance; });
    Random random(siege.offer_seed, std::uint64_t{taken} * max_players + player.seat);
    std::vector<Boon> offer;
    while (offer.size() < 3 && !left.empty()) {
        const auto among = static_cast<std::uint32_t>(offer.empty() && weapons > 0 ? weapons : std::ssize(left));
        const auto drawn = left.begin() + random.below(among);
        offer.push_back(*drawn);
        left.erase(drawn);
    }
    return offer;
}

void grant(World& world, Entity entity, Boon boon) {
    Player& player = world.get<Player>(entity);
    ++player.boons[static_cast<std::size_t>(boon)];
    if (boon == Boon::vigor) player.health = player.max_health();
    if (boon == Boon::powder) set_held(world, entity, Item::grenades, traits_of(Item::grenades).limit);
    if (boon <= Boon::lance) take_up(world, entity, static_cast<Weapon>(static_cast<int>(boon) + 1));
    show(world, {EffectKind::sparkle, world.get<const Position>(entity).value});
}

void add_boons(App& app) { app.add_system("horde.boons", take_picks); }

}  // namespace horde
