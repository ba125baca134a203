#include <shoal/ecs/untyped.hpp>

#include <random>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace untyped_test {

using namespace shoal;
using namespace parts;
using enum untyped::Term::Kind;

struct Base {
    double weight = 0;
};
struct Nested : Base {
    char grade = 0;
    Position corners[2];
    std::vector<int> history;
};
SHOAL_REFLECT(Nested, weight, grade, corners, history);

untyped::Query query_of(World& world, std::initializer_list<untyped::Term> terms) { return {world, terms}; }

/// Entities of many archetypes and several chunks, some switched off, hidden or destroyed.
void populate(World& world) {
    std::mt19937 random(5);
    for (int i = 0; i < 6000; ++i) {
        const Entity entity = world.spawn(Health{i});
        if (random() % 4 != 0) world.add(entity, Position{static_cast<float>(i)});
        if (random() % 3 == 0) world.add(entity, Velocity{1});
        if (random() % 5 == 0) world.add<Hungry>(entity);
        if (random() % 7 == 0) world.add(entity, Team{i % 2});
        if (random() % 3 == 0) world.add<Stunned>(entity), world.set_enabled<Stunned>(entity, random() % 2 == 0);
        if (random() % 9 == 0) world.set_enabled(entity, false);
        if (random() % 11 == 0) world.add<Handle>(entity), world.destroy(entity);
    }
}

TEST(Untyped, QueriesMatchWhatTypedOnesDoInTheSameOrder) {
    World world;
    populate(world);
    const auto expect_same = [&](const auto& typed, std::initializer_list<untyped::Term> terms) {
        EXPECT_FALSE(typed.empty());
        EXPECT_EQ(query_of(world, terms).entities(), entities_of(typed));
        EXPECT_EQ(query_of(world, terms).count(), typed.count());
    };
    expect_same(world.query<>(), {});
    expect_same(world.query<With<Position, Velocity>>(), {{read, &type_info<Position>}, {with, &type_info<Velocity>}});
    expect_same(world.query<With<Stunned>, Without<Hungry>>(),
                {{write, &type_info<Stunned>}, {without, &type_info<Hungry>}});
    expect_same(world.query<Without<Stunned>>(), {{without, &type_info<Stunned>}, {optional_read, &type_info<Team>}});
    expect_same(world.query<AnyOf<Hungry, Team>, Including<Disabled>>(),
                {{any_of, &type_info<Hungry>}, {including, &type_info<Disabled>}, {any_of, &type_info<Team>}});
    expect_same(world.query<With<Destroyed>>(), {{with, &type_info<Destroyed>}});
}

TEST(Untyped, ColumnsAreTheBytesOfTheComponents) {
    World world;
    populate(world);
    std::size_t rows = 0;
    query_of(world,
             {{read, &type_info<Health>}, {optional_read, &type_info<Team>}, {optional_write, &type_info<Velocity>}})
        .each_chunk([&](const Chunk& chunk, std::span<const untyped::ColumnView> columns) {
            EXPECT_EQ(columns[0].bytes().size(), chunk.size() * sizeof(Health));
            EXPECT_EQ(columns[1].bytes().size(), columns[1] ? sizeof(Team) : 0);
            for (std::size_t row = 0; row < chunk.size(); ++row, ++rows) {
                const Entity entity = chunk.entities[row];
                EXPECT_EQ(columns[0].at(row), world.try_get<const Health>(entity));
                EXPECT_EQ(columns[1] ? columns[1].at(row) : nullptr, world.try_get<const Team>(entity));
                EXPECT_EQ(columns[2] ? columns[2].at_to_write(row) : nullptr, world.try_get<const Velocity>(entity));
            }
        });
    EXPECT_EQ(rows, world.query<With<Health>>().count());
}

TEST(Untyped, ViewsCoverEveryEntityAndComponent) {
    World world;
    populate(world);
    std::vector<Entity> expected;
    world.each_entity([&](Entity entity) { expected.push_back(entity); });
    std::vector<Entity> seen;
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        for (std::size_t index = 0; index < archetype.size(); ++index) {
            const Entity entity = seen.emplace_back(archetype.entity(index));
            const untyped::ChunkView chunk = archetype.chunk(index / untyped::chunk_rows);
            const std::size_t row = index % untyped::chunk_rows;
            ASSERT_EQ(untyped::entity_at(world, entity.index), entity);
            ASSERT_EQ(archetype.alive(), world.alive(entity));
            world.each_component(entity, [&](const TypeInfo& type, const void* value) {
                const std::size_t column = archetype.column_of(type).value();
                EXPECT_EQ(chunk.column(column).at(row), value);
                EXPECT_EQ(chunk.enabled(column, row), type != type_info<Stunned> || world.enabled<Stunned>(entity));
            });
        }
    }
    EXPECT_EQ(seen, expected);
}

TEST(Untyped, EveryWriteCountsAsAChangeAndNoReadDoes) {
    World world;
    const Entity entity = world.spawn(Health{1}, Position{});
    const TypeInfo& type = type_info<Health>;
    const auto changes = [&](FunctionRef<void()> action) {
        const Checkpoint before = world.checkpoint();
        action();
        const std::size_t count = query_of(world, {{changed, &type}}).since(before).count();
        EXPECT_EQ(count, world.query<Changed<Health>>().since(before).count());
        return count;
    };
    const untyped::ArchetypeView archetype = untyped::archetype_of(world, entity);
    const std::size_t column = archetype.column_of(type).value_or(SIZE_MAX);
    const auto nothing = [](const Chunk&, std::span<const untyped::ColumnView>) {};
    EXPECT_EQ(changes([&] { untyped::get(world, entity, type); }), 0U);
    EXPECT_EQ(changes([&] { archetype.chunk(0).column(column); }), 0U);
    EXPECT_EQ(changes([&] { query_of(world, {{read, &type}}).each_chunk(nothing); }), 0U);
    EXPECT_EQ(changes([&] { untyped::get_to_write(world, entity, type); }), 1U);
    EXPECT_EQ(changes([&] { archetype.chunk(0).column_to_write(world, column); }), 1U);
    EXPECT_EQ(changes([&] { query_of(world, {{write, &type}}).each_chunk(nothing); }), 1U);
}

TEST(Untyped, EditsGiveTheWorldThatTypedOnesDoAndCallHooks) {
    World typed;
    const Entity first = typed.spawn(Health{1}, Stunned{});
    typed.add(first, Name{"a name too long for the small buffer"});
    typed.remove<Health>(first);
    typed.set_enabled<Stunned>(first, false);
    typed.set_singleton(Health{4});

    World world;
    int heard = 0;
    world.on_add<Name>([&](Entity) { ++heard; });
    const Entity entity = world.spawn(Health{1}, Stunned{});
    const TypeRegistration& name = **TypeRegistry().find("parts::Name");
    const ValueArray value(name.type, name.construct);
    *reinterpret_cast<std::string*>(value.at(0) + flat_fields(name)[0].offset) = "a name too long for the small buffer";
    untyped::add(world, entity, name.type, value.at(0));
    EXPECT_TRUE(untyped::remove(world, entity, type_info<Health>));
    untyped::set_enabled(world, entity, type_info<Stunned>, false);
    Health four{4};
    untyped::set_singleton(world, type_info<Health>, &four);

    EXPECT_EQ(world.state_hash(), typed.state_hash());
    EXPECT_EQ(heard, 1);
    EXPECT_FALSE(untyped::enabled(world, entity, type_info<Stunned>));
    EXPECT_TRUE(untyped::remove_singleton(world, type_info<Health>));
    EXPECT_EQ(untyped::singleton(world, type_info<Health>), nullptr);
}

TEST(Untyped, RefusesWhatTheCompilerWouldRefuse) {
    World world;
    const Entity entity = world.spawn(Health{}, Team{1});
    Parent parent;
    EXPECT_CHECK(untyped::add(world, entity, type_info<Parent>, &parent), "set_parent()");
    EXPECT_CHECK(untyped::remove(world, entity, type_info<Entity>), "cannot be a component");
    EXPECT_CHECK(untyped::get_to_write(world, entity, type_info<Team>), "read-only");
    EXPECT_CHECK(untyped::set_enabled(world, entity, type_info<Health>, false), "cannot be switched");
    EXPECT_CHECK(query_of(world, {{write, &type_info<Team>}}), "read-only");
    EXPECT_CHECK(query_of(world, {{read, &type_info<Health>}, {write, &type_info<Health>}}), "twice");
    EXPECT_CHECK(query_of(world, {{read, nullptr}}), "no type");
    const untyped::Term writing[] = {{write, &type_info<Health>}};
    EXPECT_CHECK(untyped::Query(std::as_const(world), writing), "can only read");
    query_of(world, {{read, &type_info<Health>}})
        .each_chunk([&](const Chunk&, std::span<const untyped::ColumnView> columns) {
            EXPECT_CHECK(columns[0].bytes_to_write(), "was not asked for to write");
            EXPECT_CHECK(world.destroy(entity), "cannot");
        });
}

TEST(Untyped, FlatFieldsHaveTheOffsetsOfTheMembers) {
    const Nested sample;
    const auto offset = [&](const void* member) {
        return static_cast<std::size_t>(static_cast<const char*>(member) - reinterpret_cast<const char*>(&sample));
    };
    std::map<std::string, std::size_t> found;
    for (const FlatField& field : flat_fields(*TypeRegistry().find(type_info<Nested>)))
        found[field.path] = field.offset;
    EXPECT_EQ(found.size(), 9U);
    EXPECT_EQ(found.at("weight"), offset(&sample.weight));
    EXPECT_EQ(found.at("grade"), offset(&sample.grade));
    EXPECT_EQ(found.at("corners[1].y"), offset(&sample.corners[1].y));
    EXPECT_EQ(found.at("history"), offset(&sample.history));
}

TEST(Untyped, AValueMayComeFromTheRowsThatAddingItMoves) {
    World world;
    const Entity receiver = world.spawn(Health{1});
    const Entity donor = world.spawn(Health{2}, Name{std::string(40, 'a')});
    const TypeInfo& name = type_info<Name>;
    untyped::add(world, donor, name, untyped::get_to_write(world, donor, name));
    untyped::replace(name, &world.get<Name>(donor), &world.get<Name>(donor));
    EXPECT_EQ(world.get<Name>(donor).text, std::string(40, 'a'));

    // The receiver leaves its table, and the last row takes its place: the very bytes that are being added.
    const Entity last = world.spawn(Health{3});
    static_assert(sizeof(Handle) == sizeof(Health));
    untyped::add(world, receiver, type_info<Handle>, &world.get<Health>(receiver));
    EXPECT_EQ(world.get<Handle>(receiver).number, 1);
    EXPECT_EQ(world.get<Health>(last).points, 3);

    untyped::set_singleton(world, name, &world.set_singleton(Name{std::string(40, 'b')}));
    EXPECT_EQ(world.singleton<Name>().text, std::string(40, 'b'));
}

TEST(Untyped, TagsNeedNoValueAndAreNeverWritten) {
    World world;
    const Entity entity = world.spawn();
    const TypeInfo& tag = type_info<Hungry>;
    untyped::add(world, entity, tag, nullptr);
    untyped::set_singleton(world, tag, nullptr);
    EXPECT_TRUE(world.has<Hungry>(entity) && world.has_singleton<Hungry>());

    const Checkpoint before = world.checkpoint();
    query_of(world, {{write, &tag}}).each_chunk([](const Chunk&, std::span<const untyped::ColumnView> columns) {
        EXPECT_TRUE(columns[0].bytes_to_write().empty());
    });
    untyped::archetype_of(world, entity).chunk(0).column_to_write(world, 0);
    EXPECT_TRUE(world.query<Changed<Hungry>>().since(before).empty());
}

TEST(Untyped, ANewSingletonCountsAsWrittenAndReadingItDoesNot) {
    World world;
    const TypeInfo& type = type_info<Health>;
    const Checkpoint before = world.checkpoint();
    EXPECT_CHECK(untyped::singleton_written_since(world, type, before), "needs the singleton parts::Health");
    Health health{4};
    untyped::set_singleton(world, type, &health);
    EXPECT_TRUE(untyped::singleton_written_since(world, type, before));
    const Checkpoint after = world.checkpoint();
    EXPECT_EQ(untyped::singletons(world).at(0).value, untyped::singleton(world, type));
    EXPECT_FALSE(untyped::singleton_written_since(world, type, after));
    untyped::singleton_to_write(world, type);
    EXPECT_TRUE(untyped::singleton_written_since(world, type, after));
}

struct Pinned {
    Pinned() = default;
    Pinned(Pinned&&) = delete;
    std::string text;
};
struct SharedOwner {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::unique_ptr<int> owned;
    bool operator==(const SharedOwner&) const = default;
};
struct ChunkText {
    static constexpr auto shoal_kind = ComponentKind::chunk;
    std::string text;
};

TEST(Untyped, BadValuesAndTypesChangeNothing) {
    World world;
    const Entity entity = world.spawn(Health{1});
    const EventReader<Health> reader(world);
    const TypeInfo& channel = *untyped::singletons(world).at(0).type;
    const std::uint64_t hash = world.state_hash();
    Pinned pinned;
    SharedOwner owner;
    ChunkText text;
    Name name{"kept"};

    EXPECT_CHECK(untyped::add(world, entity, type_info<Position>, nullptr), "parts::Position is null");
    EXPECT_CHECK(untyped::add(world, entity, type_info<Pinned>, &pinned), "must be movable");
    EXPECT_CHECK(untyped::add(world, entity, type_info<SharedOwner>, &owner), "be copyable");
    EXPECT_CHECK(untyped::add(world, entity, type_info<ChunkText>, &text), "trivially copyable");
    EXPECT_CHECK(untyped::add(world, Entity{}, type_info<Name>, &name), "default handle");
    EXPECT_CHECK(untyped::set_singleton(world, type_info<Position>, nullptr), "is null");
    EXPECT_CHECK(untyped::set_singleton(world, type_info<Pinned>, &pinned), "cannot be moved");
    EXPECT_CHECK(untyped::replace(type_info<Health>, &world.get<Health>(entity), nullptr), "is null");
    EXPECT_CHECK(untyped::remove_singleton(world, channel), "use an EventWriter");
    EXPECT_CHECK(untyped::singleton_to_write(world, channel), "use an EventWriter");
    EXPECT_CHECK(query_of(world, {{with, &type_info<Entity>}}), "cannot be a component");
    EXPECT_CHECK(query_of(world, {{static_cast<untyped::Term::Kind>(40), &type_info<Health>}}), "unknown kind 40");
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_EQ(name.text, "kept");
}

TEST(Untyped, ViewsRefuseIndicesPastTheirEnds) {
    World world;
    const untyped::ArchetypeView archetype = untyped::archetype_of(world, world.spawn(Stunned{}));
    const untyped::ChunkView chunk = archetype.chunk(0);
    EXPECT_CHECK(archetype.chunk(1), "no chunk 1");
    EXPECT_CHECK(archetype.entity(1), "no row 1");
    EXPECT_CHECK(archetype.type(1), "no column 1");
    EXPECT_CHECK(archetype.shared_value(1), "no column 1");
    EXPECT_CHECK(chunk.column(1), "no column 1");
    EXPECT_CHECK(chunk.column_to_write(world, 1), "no column 1");
    EXPECT_CHECK(chunk.written(1), "no column 1");
    EXPECT_CHECK(chunk.enabled(0, 1), "no row 1");
    EXPECT_CHECK(chunk.column_to_write(world, 0).at_to_write(1), "no row 1");
    EXPECT_CHECK(untyped::archetype_of(world, Entity{}).chunk(0), "no chunk 0");
    EXPECT_CHECK(untyped::ColumnView().type(), "no type");

    world.spawn(Stunned{});
    query_of(world, {{optional_write, &type_info<Health>}})
        .each_chunk([](const Chunk&, std::span<const untyped::ColumnView> columns) {
            EXPECT_EQ(columns[0].at(1), nullptr);
            EXPECT_CHECK(columns[0].at_to_write(1), "was not asked for to write");
        });
}

}  // namespace untyped_test
