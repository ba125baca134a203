#include <any>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <variant>

#include "ecs/components.hpp"
#include "support/checks.hpp"

// None of the types below is reflected.
namespace unreflected {

using shoal::Entity;

struct Hull {};

struct Turret {
    Entity hull;
};

struct Timer {
    explicit Timer(float its_seconds) : seconds(its_seconds) {}
    float seconds;
};

struct Bomb {
    Timer fuse{3};
    Entity thrower;
};

struct Tree {
    std::vector<Tree> branches;
    Entity bird;
};

struct Everything {
    int flags : 3;
    float numbers[40];
    Entity pair[2];
    std::string name;
    std::array<Turret, 2> turrets;
    std::vector<Entity> crew;
    shoal::Buffer<Entity> guests;
    std::optional<Entity> target;
    std::variant<int, Turret> either;
    std::pair<int, Entity> ranked;
    std::map<int, Entity> by_number;
    Bomb bomb;
    Tree tree;
    parts::Target reflected;

    static Everything of(Entity e) {
        return {
            0,  {}, {e, e}, "", {{{e}, {e}}}, {e}, {e}, e, Turret{e}, {1, e}, {{1, e}}, {.thrower = e}, {{{{}, e}}, e},
            {e}};
    }

    std::set<Entity> all() const {
        return {pair[0],
                pair[1],
                turrets[0].hull,
                turrets[1].hull,
                crew[0],
                guests[0],
                target.value_or(Entity()),
                ranked.second,
                std::get<1>(either).hull,
                by_number.at(1),
                bomb.thrower,
                tree.bird,
                tree.branches[0].bird,
                reflected.entity};
    }
};

class Leash {
public:
    explicit Leash(Entity dog) : dog_(dog) {}
    Entity dog() const { return dog_; }

private:
    Entity dog_;
};

class Numbers {
public:
    Numbers(std::uint32_t a, std::uint32_t b) : both_{a, b} {}
    std::uint32_t first() const { return both_[0]; }

private:
    std::uint32_t both_[2];
};

class Squad {
public:
    explicit Squad(Entity leader) : members_{leader} {}

private:
    std::vector<Entity> members_;
};

/// A type that is no container, though it has a `value_type`.
class Tween {
public:
    using value_type = float;  // NOLINT(readability-identifier-naming)
    explicit Tween(Entity its_target) : target(its_target) {}
    Entity target;
};

template <class T>
struct Alone {
    T field;
};

/// The types below need only compile as components.
struct Awkward {
    std::vector<std::unique_ptr<Awkward>> children;
    std::unique_ptr<Timer> timer;
    std::any anything;
    Entity entity;
};
struct Dated {
    unsigned : 0;
    [[deprecated]] int old;
    Entity entity;
};
struct Doubled {
    constexpr Doubled() = default;
    template <class Number>
    constexpr Doubled(Number number) : value(number * 2) {}
    int value = 0;
};
struct StartsWithAnything {
    Doubled first;
    Entity entity;
};
static_assert(shoal::type_info<Dated>.size == shoal::type_info<StartsWithAnything>.size);
struct HeirOfAnything : std::any {
    Entity entity;
};
static_assert(shoal::type_info<Awkward>.size > shoal::type_info<HeirOfAnything>.size);

struct Door {
    enum : std::uint8_t { shut, open } state;
    void (*on_open)(int);
    std::vector<Entity> keys;
};

struct Heir : Turret {
    Entity other;
};

struct Grudges {
    std::set<Entity> against;
};

struct Borrowed {
    std::span<Entity> elsewhere;
};

struct Boxed {
    std::unique_ptr<Turret> turret;
};

struct HalfNamed {
    static constexpr bool shoal_partial = true;
    int named = 0;
    Entity unnamed;
};
SHOAL_REFLECT(HalfNamed, named);

struct WithUnion {
    union {
        int whole;
        float real;
    };
    Entity owner;
};

}  // namespace unreflected

namespace {

using namespace shoal;
using namespace unreflected;

template <class T>
const T& only(const World& world) {
    const T* found = nullptr;
    world.query<const T>().each([&](const T& value) { EXPECT_EQ(std::exchange(found, &value), nullptr); });
    SHOAL_REQUIRE(found, "there is none");
    return *found;
}

Entity the_hull(const World& world) {
    Entity hull;
    world.query<Hull>().each([&](Entity entity) { hull = entity; });
    return hull;
}

/// A prefab whose second member has `make(first member)`.
template <class F>
Entity prefab_with(World& world, const F& make) {
    world.spawn();
    const Entity prefab = world.spawn(Prefab{}, Hull{});
    world.add(prefab, Linked{{world.spawn(Prefab{}, make(prefab))}});
    return prefab;
}

TEST(UnreflectedReferences, FollowAnInstance) {
    World world;
    const Entity prefab = prefab_with(world, Everything::of);
    const Entity instance = world.instantiate(prefab);
    EXPECT_EQ(only<Everything>(world).all(), std::set{instance});
    EXPECT_EQ(world.get<Everything>(world.get<Linked>(prefab).members[0]).all(), std::set{prefab});

    const Entity outsider = world.spawn();
    const Entity selfish = world.spawn(Prefab{}, Turret{}, Bomb{.thrower = outsider});
    world.get<Turret>(selfish).hull = selfish;
    const Entity copy = world.instantiate(selfish);
    EXPECT_EQ(world.get<Turret>(copy).hull, copy);
    EXPECT_EQ(world.get<Bomb>(copy).thrower, outsider);
}

TEST(UnreflectedReferences, FollowACopyIntoAnotherWorld) {
    World from;
    World to;
    const Entity prefab = prefab_with(from, Everything::of);
    const Entity copy = copy_entities(from, {&prefab, 1}, to)->front();
    EXPECT_NE(copy, prefab);
    EXPECT_EQ(to.get<Everything>(to.get<Linked>(copy).members[0]).all(), std::set{copy});
}

TEST(UnreflectedReferences, FollowAPlaceholderEvenWhereTheTypeIsOpaque) {
    World world;
    Commands commands(world);
    const Entity hull = commands.spawn(Hull{});
    const Entity other = commands.spawn(Everything::of(hull), Boxed{std::make_unique<Turret>(hull)}, Leash(hull));
    commands.add(other, Heir{{hull}, hull});
    commands.add(other, HalfNamed{1, hull});
    commands.add(other, WithUnion{{1}, hull});
    Entity captured;
    commands.call([hull, &captured](World& /*world*/) { captured = hull; });
    commands.apply();

    const Entity real = the_hull(world);
    EXPECT_EQ(only<Everything>(world).all(), std::set{real});
    EXPECT_EQ(
        (std::set{only<Boxed>(world).turret->hull, only<Leash>(world).dog(), only<Heir>(world).hull,
                  only<Heir>(world).other, only<HalfNamed>(world).unnamed, only<WithUnion>(world).owner, captured}),
        std::set{real});
}

TEST(UnreflectedReferences, FollowAPlaceholderInARunOfLikeSpawns) {
    World world;
    Commands commands(world);
    Entity last;
    for (int i = 0; i < 20; ++i) last = commands.spawn(Turret{i % 5 == 4 ? last : Entity()});
    commands.apply();
    int links = 0;
    world.query<const Turret>().each([&](Entity self, const Turret& turret) {
        links += turret.hull ? 1 : 0;
        EXPECT_TRUE(!turret.hull || (world.alive(turret.hull) && turret.hull.index + 1 == self.index));
    });
    EXPECT_EQ(links, 4);
}

TEST(UnreflectedReferences, AreFoundInAFieldThatHasNoOtherEntityBesideIt) {
    World world;
    using Either = std::variant<std::monostate, int, Entity>;
    const Entity first = world.instantiate(prefab_with(world, [](Entity hull) { return Alone<Either>{hull}; }));
    EXPECT_EQ(std::get<Entity>(only<Alone<Either>>(world).field), first);
    using Queue = std::queue<Entity>;
    const Entity second =
        world.instantiate(prefab_with(world, [](Entity hull) { return Alone<Queue>{Queue({hull})}; }));
    EXPECT_EQ(only<Alone<Queue>>(world).field.front(), second);
    const Entity third = world.instantiate(prefab_with(world, [](Entity hull) { return Door{{}, nullptr, {hull}}; }));
    EXPECT_EQ(only<Door>(world).keys, std::vector{third});
}

TEST(UnreflectedReferences, ThatCannotFollowAreNamed) {
    const support::Warnings warnings;
    World world;
    const auto expect_named = [&](const auto& make, const char* name) {
        world.instantiate(prefab_with(world, make));
        EXPECT_TRUE(support::mentions(support::Warnings::take(), {name, "cannot see it"}));
    };
    const Entity outsider = world.spawn();
    world.instantiate(prefab_with(world, [&](Entity /*hull*/) { return Leash(outsider); }));
    EXPECT_EQ(support::Warnings::take(), "");
    expect_named([](Entity hull) { return Leash(hull); }, "Leash");
    expect_named([](Entity hull) { return Squad(hull); }, "Squad");
    expect_named([](Entity hull) { return Alone<Tween>{Tween(hull)}; }, "Tween");
    expect_named([](Entity hull) { return Heir{{}, hull}; }, "Heir");
    expect_named([](Entity hull) { return WithUnion{{}, hull}; }, "WithUnion");
}

TEST(UnreflectedReferences, InACapturedListCannotBeDestroyedInVain) {
    World world;
    Commands commands(world);
    commands.call([all = std::vector{commands.spawn()}](World& same) { same.destroy(all[0]); });
    EXPECT_CHECK(commands.apply(), "is a placeholder");
}

TEST(UnreflectedReferences, ThatAreKeysAreRefused) {
    World world;
    const Entity prefab = prefab_with(world, [](Entity hull) { return Grudges{{hull}}; });
    const std::size_t before = world.entity_count();
    EXPECT_CHECK(world.instantiate(prefab), "Grudges", "key of a set");
    EXPECT_EQ(world.entity_count(), before);

    Commands commands(world);
    commands.spawn(Grudges{{commands.spawn()}});
    EXPECT_CHECK(commands.apply(), "Grudges", "key of a set");
}

TEST(UnreflectedReferences, ThatMayBeMereNumbersAreLeftAloneWithOneWarning) {
    const support::Warnings warnings;
    World world;
    const Entity prefab = prefab_with(world, [](Entity hull) { return Numbers(hull.index, hull.generation); });
    world.instantiate(prefab);
    EXPECT_EQ(only<Numbers>(world).first(), prefab.index);
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"Numbers seems to hold entity"}));
    world.instantiate(prefab);
    world.instantiate(prefab_with(world, [](Entity /*hull*/) { return Timer(1); }));
    EXPECT_EQ(support::Warnings::take(), "");

    world.instantiate(prefab_with(world, [](Entity hull) { return HalfNamed{0, hull}; }));
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"HalfNamed"}));
}

TEST(UnreflectedReferences, AreNotFollowedIntoMemoryThatTheValueDoesNotOwn) {
    World world;
    Entity shared;
    const Entity prefab = prefab_with(world, [&](Entity hull) { return Borrowed{{&(shared = hull), 1}}; });
    world.instantiate(prefab);
    EXPECT_EQ(shared, prefab);
}

}  // namespace
