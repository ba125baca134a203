#pragma once

#include <shoal/app/input.hpp>

#include <optional>

namespace shoal {

/// One player's part in a tick.
template <class T>
struct PlayerInput {
    /// The player's number, from 0.
    int id = 0;
    /// Whether anyone has this player's seat, in this tick and in the one before.
    bool present = false;
    bool was_present = false;
    /// What the player does in this tick, and did in the one before. An absent player has the default input.
    T input = T();
    T previous = T();

    bool joined() const { return present && !was_present; }
    bool left() const { return was_present && !present; }
    /// Whether a button has gone down in this tick. Let an input say what is held, and find presses with this: online,
    /// an input stands in for those that are late, so a press that it held would be repeated.
    bool pressed(bool T::* button) const { return input.*button && !(previous.*button); }
};

/// Singleton: the input of each player in this tick, whether they sit at this machine or play online.
/// `add_player_input` adds it.
template <class T>
struct PlayerInputs {
    /// By id, up to the last player who is present or has just left.
    std::vector<PlayerInput<T>> all;

    auto begin() const { return all.begin(); }
    auto end() const { return all.end(); }

    /// The player with this id. Past the end of `all`, that is one who is absent, with the id -1.
    const PlayerInput<T>& operator[](std::integral auto id) const {
        static const PlayerInput<T> nobody{.id = -1};
        return std::cmp_greater_equal(id, 0) && std::cmp_less(id, all.size()) ? all[id] : nobody;
    }

    Status shoal_validate() const {
        for (const PlayerInput<T>& player : all) {
            if (player.id != &player - all.data()) return Error{"the players must be in the order of their ids"};
            if constexpr (detail::ValidatesAlone<T>) {
                for (const T* input : {&player.input, &player.previous}) {
                    if (Status valid = input->shoal_validate(); !valid) return valid;
                }
            }
        }
        return {};
    }
};

/// Singleton: which players sit at this machine, for cameras and HUDs. The simulation must not read it.
struct LocalPlayers {
    static constexpr bool shoal_transient = true;

    /// The id of the first local player. The others follow it.
    int first = 0;
    /// The setting "players.local". Online it is 1, or 0 on a server and for a spectator.
    int count = 1;

    bool contains(int id) const { return id >= first && id < first + count; }
};

/// The devices of one local player, from which a game makes that player's input.
struct PlayerControls {
    /// The player's id.
    int player;
    const Input& devices;
    /// The player's place among the local ones.
    int local_index = 0;

    /// What the player has done with an action since the last tick.
    Action operator[](std::string_view action) const { return devices.tick(action, local_index); }
};

namespace detail {

/// Singleton: what `add_player_input` was given, with the input's type erased.
struct PlayerInputSource {
    static constexpr bool shoal_transient = true;
    static constexpr int seat_limit = 64;
    /// Writes a player's input over a default one, and returns whether that player is present.
    using Fill = FunctionRef<bool(int player, void* input)>;

    const TypeInfo* type;
    /// The type of the PlayerInputs singleton.
    const TypeInfo* singleton;
    int max_players;
    void (*with_default)(FunctionRef<void(void* input)> use);
    /// Calls the input's `shoal_validate`. Null if it has none.
    Status (*validate)(const void* input);
    /// Gives the singleton the inputs of the next tick.
    void (*advance)(World& world, int max_players, Fill fill);
    Function<bool(World& world, const PlayerControls& controls, void* input)> read;
};

/// Adds the singletons and the setting that go with a source.
void add_players(App& app, PlayerInputSource source);
/// Advances the PlayerInputs by what the local players do.
void read_local_players(World& world);

template <class T>
void advance_players(World& world, int max_players, PlayerInputSource::Fill fill) {
    std::vector<PlayerInput<T>>& all = world.singleton<PlayerInputs<T>>().all;
    all.resize(max_players);
    for (int id = 0; id < max_players; ++id) {
        T input = T();
        const bool present = fill(id, &input);
        all[id] = {id, present, all[id].present, present ? input : T(), all[id].input};
    }
    // Each tick of a recording holds the list, which empty seats would only swell.
    while (!all.empty() && !all.back().present && !all.back().was_present) all.pop_back();
}

/// The schema of an instance of a template, named as in "PlayerInputs<Stick>".
template <class Instance, class Argument, std::size_t count>
const Schema& instance_schema(std::string_view name, const std::array<Field, count>& fields) {
    static const std::string whole_name = concat({name, "<", schema_of<Argument>().name, ">"});
    static const Schema schema = record_schema<Instance>(whole_name, fields);
    return schema;
}

template <class T>
T input_type_of(const T*);
template <class T>
T input_type_of(const std::optional<T>*);

}  // namespace detail

template <class T>
const Schema& shoal_schema(detail::SchemaTag<PlayerInput<T>> /*tag*/) {
    using Own = PlayerInput<T>;
    static constexpr std::array<Field, 5> fields{
        detail::field<Own, &Own::id>("id"), detail::field<Own, &Own::present>("present"),
        detail::field<Own, &Own::was_present>("was_present"), detail::field<Own, &Own::input>("input"),
        detail::field<Own, &Own::previous>("previous")};
    return detail::instance_schema<Own, T>("PlayerInput", fields);
}

template <class T>
const Schema& shoal_schema(detail::SchemaTag<PlayerInputs<T>> /*tag*/) {
    using Own = PlayerInputs<T>;
    static constexpr std::array<Field, 1> fields{detail::field<Own, &Own::all>("all")};
    static_cast<void>(&detail::registration_of<Own>);
    return detail::instance_schema<Own, T>("PlayerInputs", fields);
}

/// Gives a game from 1 to 64 seats, and makes `PlayerInputs<T>` an input of its simulation. Before each tick,
/// `source(World&, const PlayerControls&)` returns the T of each local player, or an empty `std::optional<T>` if nobody
/// is there. It must change no state of the simulation. T is a reflected struct that is trivially copyable.
template <class F>
void add_player_input(App& app, int max_players, F source) {
    using Result = std::invoke_result_t<F&, World&, const PlayerControls&>;
    using T = decltype(detail::input_type_of(static_cast<const Result*>(nullptr)));
    static_assert(
        Reflected<T> && std::is_class_v<T> && std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>,
        "A player's input must be a trivially copyable struct with a default value, named by SHOAL_REFLECT");
    Status (*validate)(const void*) = nullptr;
    if constexpr (detail::ValidatesAlone<T>)
        validate = [](const void* input) { return static_cast<const T*>(input)->shoal_validate(); };
    const auto with_default = [](FunctionRef<void(void*)> use) {
        T input = T();
        use(&input);
    };
    auto read = [source = std::move(source)](World& world, const PlayerControls& controls, void* input) mutable {
        const std::optional<T> made = source(world, controls);
        if (made) *static_cast<T*>(input) = *made;
        return made.has_value();
    };
    detail::add_players(app, {&type_info<T>, &type_info<PlayerInputs<T>>, max_players, with_default, validate,
                              detail::advance_players<T>, std::move(read)});
    app.add_input<PlayerInputs<T>>([](World& world) {
        detail::read_local_players(world);
        return world.singleton<const PlayerInputs<T>>();
    });
}

}  // namespace shoal
