// Random operations on a World, beside the same operations on a map of plain records.

#include <algorithm>
#include <map>
#include <random>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

/// So large that a few entities fill a chunk, and a short test crosses many chunks and slabs.
struct Bulky {
    std::array<int, 750> numbers;
};

/// Each kind of component, made from a number and read back as one.
template <class T>
T make(int number) {
    if constexpr (std::is_same_v<T, Name>) {
        return {std::string(number % 40, ' ') + std::to_string(number)};
    } else if constexpr (std::is_same_v<T, std::vector<int>>) {
        return T(1 + number % 5, number);
    } else if constexpr (std::is_same_v<T, Bulky>) {
        Bulky bulky{};
        bulky.numbers.fill(number);
        return bulky;
    } else if constexpr (std::is_empty_v<T>) {
        return {};
    } else {
        return T{number};
    }
}

int read(const Health& health) { return health.points; }
int read(const Name& name) { return std::stoi(name.text); }
int read(const std::vector<int>& numbers) { return numbers.back(); }
int read(const Bulky& bulky) { return bulky.numbers.front() == bulky.numbers.back() ? bulky.numbers.back() : -1; }
int read(const Tracked& tracked) { return tracked.intact() ? tracked.value : -1; }
int read(Hungry /*tag*/) { return 0; }
int read(Prefab /*tag*/) { return 0; }

template <class F>
void for_each_kind(const F& visit) {
    [&]<class... Ts>(detail::Types<Ts...>) {
        (visit.template operator()<Ts>(), ...);
    }(detail::Types<Health, Name, std::vector<int>, Bulky, Tracked, Hungry, Prefab>{});
}

using Record = std::map<const TypeInfo*, int>;

template <class T>
bool has(const Record& record) {
    return record.contains(&type_info<T>);
}

class Trial {
public:
    Trial(unsigned seed, int threads) : random_(seed), jobs_({.threads = threads}) {}

    std::uint64_t run(int steps) {
        for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
            // The world grows, then shrinks, then grows again into the memory that it gave back.
            const bool shrinking = step * 3 / steps == 1;
            act(shrinking && pick(2) == 0 ? 0 : pick(9));
            if (step % 100 == 99) compare();
        }
        return world_.state_hash();
    }

private:
    int pick(int bound) { return static_cast<int>(random_() % bound); }

    /// Mostly a living entity, sometimes a dead one.
    Entity pick_entity() {
        if (issued_.empty()) return {};
        const Entity any = issued_[pick(static_cast<int>(issued_.size()))];
        const auto living = model_.lower_bound(any);
        return living == model_.end() || pick(10) == 0 ? any : living->first;
    }

    template <class F>
    void with_random_kind(const F& action) {
        for_each_kind([&, left = std::make_shared<int>(pick(7))]<class T>() {
            if ((*left)-- == 0) action.template operator()<T>();
        });
    }

    void born(Entity entity, Record record) {
        EXPECT_EQ(std::ranges::count(issued_, entity), 0) << "a handle was issued twice";
        issued_.push_back(entity);
        model_[entity] = std::move(record);
    }

    template <class... Ts>
    void spawn([[maybe_unused]] int number) {
        born(world_.spawn(make<Ts>(number)...), {{&type_info<Ts>, read(make<Ts>(number))}...});
    }

    void instantiate(Entity pattern) {
        if (!model_.contains(pattern)) return;
        Record record = model_[pattern];
        record.erase(&type_info<Prefab>);
        std::vector<Entity> made(pick(4) == 0 ? pick(30) : 1);
        world_.instantiate(pattern, made);
        for (const Entity entity : made) born(entity, record);
    }

    void act(int choice) {
        const Entity entity = pick_entity();
        const bool alive = model_.contains(entity);
        const int number = pick(1000);
        switch (choice) {
            case 0:
                for (int i = 0; i < 3; ++i) {
                    const Entity victim = pick_entity();
                    EXPECT_EQ(world_.destroy(victim), model_.erase(victim) == 1);
                }
                break;
            case 1: number % 2 ? spawn<>(number) : spawn<Health, Bulky, Name>(number); break;
            case 2: number % 2 ? spawn<Name, Bulky, Health>(number) : spawn<Prefab, Tracked, Health>(number); break;
            case 3: instantiate(entity); break;
            case 4:
            case 5:
                if (!alive) break;
                with_random_kind([&]<class T>() {
                    world_.add(entity, make<T>(number));
                    model_[entity][&type_info<T>] = read(make<T>(number));
                });
                break;
            case 6:
            case 7:
                with_random_kind([&]<class T>() {
                    EXPECT_EQ(world_.remove<T>(entity), alive && model_[entity].erase(&type_info<T>) == 1);
                });
                break;
            default:
                world_.query<Health, Without<Hungry>>().par_each([](Health& health) { ++health.points; }, 1);
                for (auto& [id, record] : model_) {
                    if (has<Health>(record) && !has<Hungry>(record) && !has<Prefab>(record))
                        ++record[&type_info<Health>];
                }
        }
    }

    void compare() {
        ASSERT_EQ(world_.entity_count(), model_.size());
        for (const Entity entity : issued_) {
            Record actual;
            for_each_kind([&]<class T>() {
                if (const T* value = world_.try_get<T>(entity)) actual[&type_info<T>] = read(*value);
            });
            ASSERT_EQ(world_.alive(entity), model_.contains(entity));
            ASSERT_EQ(actual, model_.contains(entity) ? model_[entity] : Record{});
        }
        EXPECT_EQ(Tracked::alive,
                  std::ranges::count_if(model_, [](const auto& each) { return has<Tracked>(each.second); }));

        std::multimap<Entity, std::pair<int, int>> expected;
        for (auto& [entity, record] : model_) {
            if (has<Health>(record) && (has<Bulky>(record) || has<Hungry>(record)) && !has<Tracked>(record) &&
                !has<Prefab>(record)) {
                expected.insert(
                    {entity, {record[&type_info<Health>], has<Name>(record) ? record[&type_info<Name>] : -1}});
            }
        }
        decltype(expected) actual;
        world_.query<const Health, AnyOf<Bulky, Hungry>, Without<Tracked>, Optional<const Name>>().each(
            [&](Entity entity, const Health& health, const Name* name) {
                actual.insert({entity, {health.points, name ? read(*name) : -1}});
            });
        EXPECT_EQ(actual, expected);
    }

    std::mt19937 random_;
    JobSystem jobs_;
    World world_{jobs_};
    std::map<Entity, Record> model_;
    std::vector<Entity> issued_;
};

TEST(Model, RandomOperationsMatchASimpleModel) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        SCOPED_TRACE(seed);
        const std::uint64_t serial = Trial(seed, 1).run(1500);
        EXPECT_EQ(Trial(seed, 3).run(1500), serial);
        EXPECT_EQ(Tracked::alive, 0);
    }
}

}  // namespace
