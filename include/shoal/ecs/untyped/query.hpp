#pragma once

#include <shoal/ecs/untyped/views.hpp>

namespace shoal::untyped {

/// One term of a query that is made at run time.
struct Term {
    /// The first four fetch a column, as `const T`, `T` and their `Optional` forms do. The others are the filters of
    /// the same names. All the `any_of` terms of a query are one `AnyOf`, and all its `changed` terms one `Changed`.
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
    const TypeInfo* type;
};

/// A `shoal::Query` whose terms are known only at run time, and which matches and orders entities as that does. It is
/// cheap to copy, and valid as long as its world, which keeps one cache for each distinct list of terms.
class Query {
public:
    /// It fails a check if two terms fetch one type, or one writes a shared or managed component.
    Query(World& world, std::span<const Term> terms);
    /// It also fails a check if any term writes.
    Query(const World& world, std::span<const Term> terms);

    /// Calls `visit` for each chunk, with a column for each term that fetches, in the order of the terms. Ask the
    /// Chunk which rows match if a term names an enableable component.
    void each_chunk(FunctionRef<void(const Chunk& chunk, std::span<const ColumnView> columns)> visit) const;

    /// Visits the archetypes that match and have entities, before any change filter or enable bit.
    void each_archetype(FunctionRef<void(const ArchetypeView& archetype)> visit) const;

    /// A copy whose `changed` terms look for writes after that moment.
    [[nodiscard]] Query since(Checkpoint moment) const;

    std::size_t count() const { return view_.count(); }
    std::vector<Entity> entities() const { return view_.entities(); }

private:
    detail::QueryView view_;
};

}  // namespace shoal::untyped
