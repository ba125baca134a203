// Random operations on a model, on a world directly, and on a second world through a command buffer. In between,
// both worlds go back to earlier states, and the first is replaced by its own save.

#include <shoal/scene/save.hpp>

#include <random>

#include "ecs/model_kinds.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using namespace parts;

struct Patient {
    using ShoalTerms = Aspect<const Health, Optional<const Name>>;
    const Health& health;
    const Name* name;
};

template <class... Terms>
std::set<Entity> set_of(const Query<Terms...>& query) {
    const std::vector<Entity> entities = entities_of(query);
    EXPECT_EQ(query.count(), entities.size());
    return {entities.begin(), entities.end()};
}

/// A world, and what its hooks and change filters have told.
class Subject {
public:
    /// Hooks turn the fast paths off, so only some trials have them.
    Subject(JobSystem& jobs, bool hooked) : world(jobs), hooked_(hooked) {
        if (!hooked) return;
        world.on_add<Health>([this](Entity entity) { EXPECT_TRUE(heard_of_.insert(entity).second); });
        world.on_remove<Health>([this](Entity entity) { EXPECT_EQ(heard_of_.erase(entity), 1U); });
        world.on_add<Burning>([this](Entity entity) { EXPECT_TRUE(burning_.insert(entity).second); });
        world.on_remove<Burning>([this](Entity entity) { EXPECT_EQ(burning_.erase(entity), 1U); });
        for_each_relation([&]<class R>(int /*index*/) {
            world.on_add<R>([this](Entity source, Entity target) {
                EXPECT_TRUE(pairs_.insert(key_of({&type_info<R>, source, target})).second);
            });
            world.on_remove<R>([this](Entity source, Entity target) {
                EXPECT_EQ(pairs_.erase(key_of({&type_info<R>, source, target})), 1U);
            });
        });
    }

    /// No hook hears of a restore.
    void note_restore(const Model& model) {
        heard_of_ = model.select([](const Record& each) { return each.has<Health>(); });
        burning_ = model.select([](const Record& each) { return each.has<Burning>(); });
        pairs_ = keys_of(model);
    }

    void compare(const Model& model, const std::vector<Entity>& issued) {
        ASSERT_EQ(world.entity_count(), model.records.size());
        for (const auto& [entity, record] : model.records) ASSERT_EQ(record_of(world, entity), record) << entity;
        for (const Entity entity : issued) ASSERT_EQ(world.alive(entity), model.alive(entity)) << entity;
        if (hooked_) {
            EXPECT_EQ(heard_of_, model.select([](const Record& each) { return each.has<Health>(); }));
            EXPECT_EQ(burning_, model.select([](const Record& each) { return each.has<Burning>(); }));
            EXPECT_EQ(pairs_, keys_of(model));
        }
        compare_pairs(model);
        compare_queries(model);
        compare_changes<Health>(model);
        compare_changes<Burning>(model);
        compared_ = world.checkpoint();
        EXPECT_TRUE((world.query<Changed<Health, Burning>>().since(compared_).empty()));
    }

    World world;

private:
    using PairKey = std::tuple<const TypeInfo*, Entity, Entity>;

    static PairKey key_of(const Pair& pair) {
        const bool swaps = pair.relation->rules.symmetric && pair.target < pair.source;
        return {pair.relation, swaps ? pair.target : pair.source, swaps ? pair.source : pair.target};
    }
    static std::set<PairKey> keys_of(const Model& model) {
        std::set<PairKey> keys;
        for (const Pair& pair : model.pairs) keys.insert(key_of(pair));
        return keys;
    }

    void compare_pairs(const Model& model) {
        std::set<Entity> involved;
        for (const Pair& pair : model.pairs) involved.insert({pair.source, pair.target});
        for_each_relation([&]<class R>(int /*index*/) {
            for (const auto& [entity, record] : model.records) {
                const bool any = involved.contains(entity);
                ASSERT_EQ(listed(world.targets<R>(entity)),
                          any ? model.targets(type_info<R>, entity) : std::vector<Entity>());
                ASSERT_EQ(listed(world.sources<R>(entity)),
                          any ? model.sources(type_info<R>, entity) : std::vector<Entity>());
            }
            std::map<PairKey, int> expected;
            for (const Pair& pair : model.pairs) {
                if (pair.relation != &type_info<R>) continue;
                expected[key_of(pair)] = pair.value;
                EXPECT_EQ(read(*world.related<const R>(pair.source, pair.target)), pair.value);
            }
            std::map<PairKey, int> visited;
            using Pairs = PairsOf<const R, const Health>;
            world.query<Pairs, Including<Prefab, Disabled>>().each([&](Entity source, Pairs pairs) {
                for (const auto [target, value, health] : pairs) {
                    EXPECT_EQ(visited.try_emplace(key_of({&type_info<R>, source, target}), read(value)).first->second,
                              read(value));
                    EXPECT_EQ(health ? health->points : -1, model.records.at(target).template value<Health>());
                }
            });
            EXPECT_EQ(visited, expected);
        });

        if (model.pairs.empty()) return;
        const Entity target = model.pairs.back().target;
        std::vector<Entity> expected = entities_of(world.query<Without<Marked>>());
        const std::vector<Entity> sources = model.sources(type_info<Likes>, target);
        std::erase_if(expected, [&](Entity each) { return std::ranges::count(sources, each) == 0; });
        EXPECT_EQ(entities_of(world.query<Without<Marked>>().where_related<Likes>(target)), expected);
    }

    void compare_queries(const Model& model) {
        std::set<Entity> burning;
        world.query<const Burning, Optional<const Curse>, AnyOf<Marked, Stunned, Name>>().each(
            [&](Entity entity, const Burning& fire, const Curse* curse) {
                EXPECT_TRUE(burning.insert(entity).second);
                EXPECT_EQ(fire.heat, model.records.at(entity).value<Burning>());
                EXPECT_EQ(curse ? read(*curse) : -1, model.records.at(entity).value<Curse>());
            });
        EXPECT_EQ(burning, model.select([](const Record& each) {
            return each.has<Burning>() && (each.has<Marked>() || each.stunned() || each.has<Name>()) && !each.hidden();
        }));
        std::set<Entity> patients;
        world.query<Patient, AnyOf<Bulky, Stunned>, Without<Tracked>>().each([&](Entity entity, Patient patient) {
            EXPECT_TRUE(patients.insert(entity).second);
            EXPECT_EQ(patient.health.points, model.records.at(entity).value<Health>());
            EXPECT_EQ(patient.name ? read(*patient.name) : -1, model.records.at(entity).value<Name>());
        });
        EXPECT_EQ(patients, model.select([](const Record& each) {
            return each.has<Health>() && (each.has<Bulky>() || each.stunned()) && !each.has<Tracked>() &&
                   !each.hidden();
        }));
        EXPECT_EQ(set_of(world.query<Without<Stunned>, Including<Prefab, Disabled>>().where(Team{1})),
                  model.select([](const Record& each) { return each.value<Team>() == 1 && !each.stunned(); }));
        EXPECT_EQ(set_of(world.query<With<Handle, Destroyed>>()),
                  model.select([](const Record& each) { return each.has<Destroyed>(); }));
    }

    /// A change filter may report too much, but never too little.
    template <class T>
    void compare_changes(const Model& model) {
        const std::set<Entity> reported = set_of(world.query<Changed<T>>().since(compared_));
        for (const auto& [entity, record] : model.records) {
            const int now = record.template value<T>();
            const int before = std::exchange(seen_.try_emplace({&type_info<T>, entity}, -1).first->second, now);
            if (record.hidden() || !record.template has<T>() || before == now) continue;
            EXPECT_TRUE(reported.contains(entity)) << entity;
        }
    }

    bool hooked_;
    std::set<Entity> heard_of_;
    std::set<Entity> burning_;
    std::set<PairKey> pairs_;
    Checkpoint compared_{};
    std::map<std::pair<const TypeInfo*, Entity>, int> seen_;
};

class Trial {
public:
    Trial(unsigned seed, int threads)
        : random_(seed), jobs_({.threads = threads}), direct_(jobs_, seed % 3 == 0), deferred_(jobs_, seed % 3 == 0) {}

    std::uint64_t run(int steps) {
        for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
            // The world grows, then shrinks, then grows again into the memory that it gave back.
            const bool shrinking = (step * 3 / steps == 1 && pick(2) == 0) || model_.records.size() > 900;
            shrinking ? destroy(pick_entity()) : act();
            if (pick(60) != 0 && step + 1 != steps) continue;
            compare();
            travel();
        }
        return world_.state_hash();
    }

private:
    int pick(int bound) { return static_cast<int>(random_() % bound); }

    /// Mostly one that exists, often a new one, and sometimes one that is gone.
    Entity pick_entity() {
        if (issued_.empty()) return {};
        if (pick(4) == 0) return issued_.back();
        const Entity any = issued_[pick(static_cast<int>(issued_.size()))];
        const auto existing = model_.records.lower_bound(any);
        return existing == model_.records.end() || pick(10) == 0 ? any : existing->first;
    }

    template <class F>
    void with_random_kind(const F& action) {
        for_each_kind([&, chosen = pick(kind_count)]<class T>(int index) {
            if (index == chosen) action.template operator()<T>();
        });
    }

    /// What the command buffer calls an entity.
    Entity alias(Entity entity) { return placeholders_.contains(entity) ? placeholders_[entity] : entity; }

    /// Where a direct call would fail a check, a command is skipped.
    bool goes_ahead(bool possible) {
        skips_ += possible ? 0 : 1;
        return possible;
    }

    void born(Entity foretold, Entity actual, Entity placeholder) {
        EXPECT_EQ(actual, foretold);
        issued_.push_back(foretold);
        if (placeholder) placeholders_[foretold] = placeholder;
    }

    template <class... Ts>
    Entity spawn_in_model([[maybe_unused]] int number) {
        return model_.spawn({{{&type_info<Ts>, read(make<Ts>(number))}...}});
    }

    template <class... Ts>
    void spawn([[maybe_unused]] int number) {
        born(spawn_in_model<Ts...>(number), world_.spawn(make<Ts>(number)...), commands_.spawn(make<Ts>(number)...));
    }

    template <class... Ts>
    void spawn_many(int number) {
        const int count = pick(model_.records.size() < 600 ? 150 : 10);
        world_.spawn_many<Ts...>(
            count, [&](std::size_t i, Ts&... values) { ((values = make<Ts>(number + static_cast<int>(i))), ...); });
        for (int i = 0; i < count; ++i) {
            const Entity entity = spawn_in_model<Ts...>(number + i);
            born(entity, entity, commands_.spawn(make<Ts>(number + i)...));
        }
    }

    void instantiate(Entity prefab) {
        if (model_.alive(prefab) && model_.group_of(prefab).size() > 10) return;
        std::vector<Entity> made(pick(4) == 0 ? pick(12) : 1);
        std::vector<Entity> placeholders(made.size());
        if (pick(2) == 0 && model_.alive(prefab)) {
            commands_.instantiate(alias(prefab), made.size());
        } else {
            for (Entity& placeholder : placeholders) placeholder = commands_.instantiate(alias(prefab));
        }
        if (!model_.alive(prefab)) return void(skips_ += made.size());
        world_.instantiate(prefab, made);
        for (std::size_t i = 0; i < made.size(); ++i) born(model_.instantiate(prefab), made[i], placeholders[i]);
    }

    void destroy(Entity entity) {
        commands_.destroy(alias(entity));
        EXPECT_EQ(world_.destroy(entity), model_.destroy(entity));
    }

    template <class T>
    void add(Entity entity, int number, bool only_set) {
        T value = make<T>(number);
        T recorded = make<T>(number);
        Record references;
        if constexpr (std::is_same_v<T, Target>) {
            references.target = value.entity = pick(2) == 0 ? entity : pick_entity();
            recorded.entity = alias(value.entity);
        } else if constexpr (std::is_same_v<T, Linked>) {
            for (int i = pick(3); i >= 0; --i) {
                value.members.push_back(references.linked.emplace_back(pick_entity()));
                recorded.members.push_back(alias(value.members.back()));
            }
        }
        only_set ? commands_.set(alias(entity), recorded) : commands_.add(alias(entity), recorded);
        if (!goes_ahead(model_.alive(entity) && (!only_set || model_.records[entity].has<T>()))) return;
        world_.add(entity, value);
        Record& record = model_.records[entity];
        record.values[&type_info<T>] = read(value);
        if constexpr (std::is_same_v<T, Target>) record.target = references.target;
        if constexpr (std::is_same_v<T, Linked>) record.linked = references.linked;
    }

    template <class T>
    void remove(Entity entity) {
        commands_.remove<T>(alias(entity));
        EXPECT_EQ(world_.remove<T>(entity), model_.remove<T>(entity));
    }

    void set_enabled(Entity entity, bool enabled) {
        commands_.set_enabled(alias(entity), enabled);
        if (!goes_ahead(model_.alive(entity))) return;
        world_.set_enabled(entity, enabled);
        model_.set_enabled(entity, enabled);
    }

    void toggle(Entity entity, bool on) {
        commands_.set_enabled<Stunned>(alias(entity), on);
        if (!goes_ahead(model_.alive(entity) && model_.records[entity].has<Stunned>())) return;
        world_.set_enabled<Stunned>(entity, on);
        model_.records[entity].stunned_is_off = !on;
    }

    void set_parent(Entity child, Entity parent) {
        commands_.set_parent(alias(child), alias(parent));
        if (!goes_ahead(model_.alive(child) && (!parent || model_.alive(parent)))) return;
        EXPECT_EQ(static_cast<bool>(world_.set_parent(child, parent)), goes_ahead(model_.set_parent(child, parent)));
    }

    template <class F>
    void with_random_relation(const F& action) {
        for_each_relation([&, chosen = pick(relation_count + 3) % relation_count]<class R>(int index) {
            if (index == chosen) action.template operator()<R>();
        });
    }

    /// Entities that are in a pair already are preferred, so that some lists grow long.
    Entity pick_partner() {
        if (model_.pairs.empty() || pick(3) == 0) return pick_entity();
        const Pair& pair = model_.pairs[pick(static_cast<int>(model_.pairs.size()))];
        return pick(2) == 0 ? pair.source : pair.target;
    }

    template <class R>
    void relate(Entity source, int number, Entity target) {
        commands_.relate(alias(source), make<R>(number), alias(target));
        if (!goes_ahead(model_.alive(source) && model_.alive(target))) return;
        world_.relate(source, make<R>(number), target);
        model_.relate(type_info<R>, source, target, read(make<R>(number)));
    }

    template <class R>
    void unrelate(Entity source) {
        const std::vector<Entity> targets = model_.targets(type_info<R>, source);
        const Entity target = targets.empty() ? pick_entity() : targets[pick(static_cast<int>(targets.size()))];
        commands_.unrelate<R>(alias(source), alias(target));
        EXPECT_EQ(world_.unrelate<R>(source, target), model_.unrelate(type_info<R>, source, target));
    }

    void change_pairs(int number) {
        with_random_relation([&]<class R>() {
            const Entity hub = pick_partner();
            const bool outwards = pick(2) == 0;
            const bool cascades =
                type_info<R>.rules.source_dies_with_target || type_info<R>.rules.target_dies_with_source;
            for (int left = number % 10 == 0 && !cascades ? 30 : 1; left > 0; --left) {
                if (number % 3 == 0) {
                    unrelate<R>(hub);
                } else {
                    const Entity other = pick_entity();
                    relate<R>(outwards ? hub : other, number + left, outwards ? other : hub);
                }
            }
        });
    }

    /// A change to a whole query must be that of its entities in turn. `query(world)` makes it.
    template <class F>
    void change_all(const F& query, int number) {
        const std::vector<Entity> entities = entities_of(query(world_));
        const int change = pick(7);
        // Half the time the buffer gets a command for each entity instead, which must leave the same order too.
        const auto record = [&, whole = pick(2) == 0](const auto& command) {
            if (whole) return command(query(deferred_.world));
            for (const Entity entity : entities) command(alias(entity));
            if (change > 0 && change <= 3) {
                skips_ += std::ranges::count_if(entities, [&](Entity each) { return !model_.alive(each); });
            }
        };
        if (change == 0) {
            record([&](const auto& what) { commands_.destroy(what); });
            EXPECT_EQ(world_.destroy(query(world_)), entities.size());
            for (const Entity entity : entities) model_.destroy(entity);
            return;
        }
        with_random_kind([&]<class T>() {
            if (change > 3) {
                record([&](const auto& what) { commands_.remove<T>(what); });
                EXPECT_EQ(world_.remove<T>(query(world_)), entities.size());
                for (const Entity entity : entities) model_.remove<T>(entity);
            } else if constexpr (!std::is_same_v<T, Target> && !std::is_same_v<T, Linked>) {
                record([&](const auto& what) { commands_.add(what, make<T>(number)); });
                EXPECT_EQ(world_.add(query(world_), make<T>(number)), entities.size());
                for (const Entity entity : entities) {
                    if (model_.alive(entity)) model_.records[entity].values[&type_info<T>] = read(make<T>(number));
                }
            }
        });
    }

    void change_a_query(int number) {
        using Filters = Query<With<Health>, Without<Hungry>, Including<Prefab, Disabled>>;
        switch (pick(5)) {
            case 4: return change_all([](World& world) { return world.query<AnyOf<Marked, Owes>>(); }, number);
            case 0: return change_all([](World& world) { return world.query<With<Stunned>>(); }, number);
            case 1:
                return change_all([](World& world) { return world.query<With<Handle>, Including<Destroyed>>(); },
                                  number);
            default:
                change_all(
                    [&](World& world) {
                        const Filters all = world.query<With<Health>, Without<Hungry>, Including<Prefab, Disabled>>();
                        return number % 2 == 0 ? all : all.where(make<Team>(number));
                    },
                    number);
        }
    }

    void write_in_parallel() {
        const auto write = [](World& world) {
            world.query<Health, Without<Hungry>>().par_each([](Health& health) { ++health.points; }, 1);
            world.query<Burning>().par_each([](Burning& burning) { ++burning.heat; }, 1);
            world.query<PairsOf<Owes>>().par_each(
                [](PairsOf<Owes> debts) {
                    for (const auto [creditor, owes] : debts) ++owes.coins;
                },
                1);
            world.query<Toggle<Stunned>, const Health>().par_each(
                [](Toggle<Stunned> stunned, const Health& health) { stunned.set_enabled(health.points % 2 == 0); }, 1);
        };
        commands_.call(write);
        write(world_);
        for (Pair& pair : model_.pairs)
            pair.value += pair.relation == &type_info<Owes> && !model_.records[pair.source].hidden();
        for (auto& [entity, record] : model_.records) {
            if (!record.hidden() && record.has<Burning>()) ++record.values[&type_info<Burning>];
            if (record.hidden() || !record.has<Health>()) continue;
            if (!record.has<Hungry>()) ++record.values[&type_info<Health>];
            record.stunned_is_off = record.has<Stunned>() && record.value<Health>() % 2 != 0;
        }
    }

    void act() {
        const Entity entity = pick_entity();
        const int number = pick(1000);
        const bool either = pick(2) == 0;
        switch (pick(28)) {
            case 16: return either ? spawn<Health, Curse, Marked>(number) : spawn_many<Bulky, Burning, Health>(number);
            case 17:
            case 18:
            case 19:
            case 20:
            case 21: return change_pairs(number);
            case 0: return either ? spawn<>(number) : spawn<Health, Bulky, Name>(number);
            case 1: return either ? spawn<Bulky, Team, Health>(number) : spawn<Prefab, Tracked, Health>(number);
            case 2: return either ? spawn<Stunned, Handle, Bounds>(number) : spawn<Health, Stunned, Bulky>(number);
            case 3: return either ? spawn_many<Bulky, Health>(number) : spawn_many<Trail, Health, Stunned>(number);
            case 4:
            case 5: return instantiate(entity);
            case 6: return destroy(entity);
            case 7: return set_enabled(entity, number % 3 != 0);
            case 8: return toggle(entity, either);
            case 9:
            case 10: return set_parent(entity, number % 5 == 0 ? Entity{} : pick_entity());
            case 11: return either ? change_a_query(number) : write_in_parallel();
            case 12: return either ? add<Linked>(entity, number, false) : add<Target>(entity, number, false);
            case 13:
            case 14:
            case 15: return with_random_kind([&]<class T>() { remove<T>(entity); });
            default: return with_random_kind([&]<class T>() { add<T>(entity, number, number % 4 == 0); });
        }
    }

    void compare() {
        EXPECT_EQ(commands_.apply().count, std::exchange(skips_, 0));
        placeholders_.clear();
        direct_.compare(model_, issued_);
        deferred_.compare(model_, issued_);
        EXPECT_EQ(deferred_.world.state_hash(), world_.state_hash());
        if (!past_.empty()) return;  // The snapshots hold copies.
        EXPECT_EQ(Tracked::alive,
                  2 * std::ssize(model_.select([](const Record& each) { return each.has<Tracked>(); })));
    }

    /// Records the present, goes back to an earlier moment, or saves and loads. The first world has a History, and the
    /// second plain snapshots.
    void travel() {
        const int choice = pick(8);
        if (choice < 4) {
            ASSERT_TRUE(history_.record(past_.size()));
            ASSERT_TRUE(past_.emplace_back(Moment{model_}).snapshot.capture(deferred_.world));
        } else if (choice < 6 && !past_.empty()) {
            past_.resize(past_.size() - pick(std::min(static_cast<int>(past_.size()), 2)));
            history_.restore(past_.size() - 1);
            past_.back().snapshot.restore(deferred_.world);
            model_ = past_.back().model;
            direct_.note_restore(model_);
            deferred_.note_restore(model_);
            compare();
        } else if (choice == 6) {
            const support::TempFolder folder;
            const Status saved = save_world(world_, folder.path("model.save"));
            ASSERT_TRUE(saved) << saved.error().message;
            if (pick(2) == 0 && !past_.empty()) history_.restore(0);
            const Result<LoadReport> loaded = load_world(world_, folder.path("model.save"));
            ASSERT_TRUE(loaded) << loaded.error().message;
            compare();
        } else if (pick(2) == 0) {
            past_.clear();
            history_.clear();
        }
    }

    struct Moment {
        Model model;
        Snapshot snapshot = {};
    };

    std::mt19937 random_;
    JobSystem jobs_;
    Model model_;
    Subject direct_;
    Subject deferred_;
    World& world_ = direct_.world;
    Commands commands_{deferred_.world};
    History history_{world_};
    std::vector<Moment> past_;
    std::map<Entity, Entity> placeholders_;
    std::uint64_t skips_ = 0;
    std::vector<Entity> issued_;
};

TEST(Model, RandomOperationsMatchASimpleModel) {
    for (unsigned seed = 1; seed <= (support::sanitized ? 3 : 12); ++seed) {
        SCOPED_TRACE(seed);
        const std::uint64_t serial = Trial(seed, 1).run(1500);
        EXPECT_EQ(Trial(seed, 3).run(1500), serial);
        ASSERT_EQ(Tracked::alive, 0);
        ASSERT_FALSE(HasFailure());
    }
}

}  // namespace
