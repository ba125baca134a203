#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/hexworld/world.hpp>

namespace shoal {

/// Singleton: the rates of Shoal's own fairies. Water is counted in a block's `amount`, of which 255 fill it.
struct Nature {
    /// The least amount that a block of water has. With less it is fog.
    static constexpr int least_water = 32;

    /// Each fairy's period: the steps from one of its turns to the next. With 0 the fairy is off.
    int sun_every = 16;
    int heat_every = 4;
    int rise_every = 4;
    int mix_every = 24;
    int condense_every = 8;
    int freeze_every = 16;
    int fall_every = 4;
    int spread_every = 4;
    int level_every = 8;
    int sand_every = 4;
    int grass_every = 64;

    /// Open air tends to `air_celsius` in `air_layer`, and to `lapse` degrees less in each layer higher.
    float air_celsius = 15;
    int air_layer = 64;
    float lapse = 0.25F;
    /// The steps in one cycle of day and night. With 0 it is always noon.
    int day = 36'000;
    /// How much warmer than the air the ground gets at noon, and how much colder at midnight.
    float sun = 10;
    float night = 6;
    /// The water that a wet block at 20 degrees gives the air in a turn. It is in proportion to the degrees above 0.
    float evaporation = 0.05F;
    /// The most water that warm air hands up in a turn (convection).
    int lift = 2;
    /// Rising water gathers into cloud where the air is this cold.
    float cloud_celsius = 5;
    /// The chance in a turn that a heavy cloud turns to rain, and that grass grows or dies.
    float rain = 0.05F;
    float growth = 0.1F;
    /// The most that a surface rises or sinks in a turn, on its way to the level of the water that it is joined to.
    int levelling = 32;

    /// A Nature in which all of Shoal's fairies are off.
    static Nature still();

    /// The most water that air holds at the temperature of this block: 2 at freezing, and one more for each two degrees
    /// up to 20. Air with more is fog or cloud.
    static int saturation(Block block);

    /// The sun's height at an age of the world, from -1 at midnight to 1 at noon. At the age of 0 it is nine in the
    /// morning.
    float sun_height(std::uint64_t age) const;

    /// Offers each field as the setting "fairies.<field>".
    void add_to(Settings& settings);
    Status shoal_validate() const;

    friend bool operator==(const Nature&, const Nature&) = default;
};
SHOAL_REFLECT(Nature, sun_every, heat_every, rise_every, mix_every, condense_every, freeze_every, fall_every,
              spread_every, level_every, sand_every, grass_every, air_celsius, air_layer, lapse, day, sun, night,
              evaporation, lift, cloud_celsius, rain, growth, levelling);

/// How many blocks of each kind some chunks have, and how much water those hold.
class Census {
public:
    /// Adds one chunk to the counts, or all of a world of up to 4,096 chunks.
    Census& add(const HexWorld& world, ivec2 chunk);
    Census& add(const HexWorld& world);

    std::uint64_t blocks(KindSet kinds) const { return sum(blocks_, kinds); }
    std::uint64_t water(KindSet kinds = KindSet::all()) const { return sum(water_, kinds); }

private:
    using Counts = std::array<std::uint64_t, KindSet::capacity>;

    static std::uint64_t sum(const Counts& counts, KindSet kinds);

    Counts blocks_{};
    Counts water_{};
};

}  // namespace shoal
