#pragma once

#include <shoal/ecs/untyped/views.hpp>

namespace shoal::untyped {

/// One term of a query that is made at run time.
struct Term {
    /// What a term asks of its component. The first four kinds fetch a column, as `const T`, `T` and their `Optional`
    /// forms do. The others are the filters of the same names. All the `any_of` terms of a query form one `AnyOf`, and
    /// all its `changed` terms one `Changed`.
    enum class Kind : std::uint8_t {
        read,
        write,
        optional_read,
        optional_write,
        with,
        without,
        any_of,
        including,
        changed
    };

    Kind kind;
    /// The component that the term names. It must not be null.
    const TypeInfo* type;
};

/// A dynamic query: one whose terms are known only at run time, and which matches and orders entities as a
/// `shoal::Query` does. It is cheap to copy, and valid as long as its world, which keeps one cache for each distinct
/// list of terms.
class Query {
public:
    /// Makes a query. Fails a check if a term names no component, two terms fetch one type, or one writes a shared or
    /// managed component.
    Query(World& world, std::span<const Term> terms);
    /// Makes a query that only reads. Besides the checks of the other constructor, it fails one if any term writes.
    Query(const World& world, std::span<const Term> terms);

    /// Calls `visit` for each chunk, with a column for each term that fetches, in the order of the terms. If a term
    /// names an enableable or sparse component or a relation, ask the Chunk which rows match. Meanwhile, a structural
    /// change fails a check.
    void each_chunk(FunctionRef<void(const Chunk& chunk, std::span<const ColumnView> columns)> visit) const;

    /// Visits the archetypes that match and have entities, before any change filter or enable bit.
    void each_archetype(FunctionRef<void(const ArchetypeView& archetype)> visit) const;

    /// A copy of the query whose `changed` terms look for writes after `moment`.
    [[nodiscard]] Query since(Checkpoint moment) const;

    /// The number of entities that match now.
    std::size_t count() const { return view_.count(); }
    /// A list of the entities that match now, which stays valid while the world changes.
    std::vector<Entity> entities() const { return view_.entities(); }

private:
    detail::QueryView view_;
};

}  // namespace shoal::untyped
