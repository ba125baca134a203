#include <shoal/ecs/untyped/query.hpp>

#include <shoal/ecs/detail/query_cursor.hpp>

#include <algorithm>
#include <bit>

#include "ecs/queries/query_cache.hpp"
#include "ecs/untyped/requirements.hpp"

namespace shoal::untyped {
namespace {

bool writes(const Term& term) { return term.kind == Term::Kind::write || term.kind == Term::Kind::optional_write; }
bool fetches(const Term& term) { return term.kind <= Term::Kind::optional_write; }

detail::Term::Match match_of(Term::Kind kind) {
    using enum detail::Term::Match;
    switch (kind) {
        case Term::Kind::read:
        case Term::Kind::write:
        case Term::Kind::with: return all;
        case Term::Kind::without: return none;
        case Term::Kind::any_of: return any;
        case Term::Kind::changed: return changed;
        case Term::Kind::optional_read:
        case Term::Kind::optional_write:
        case Term::Kind::including: break;
    }
    return optional;
}

/// Translates run-time terms into the list of `detail::Term` that a typed query builds at compile time.
void compile(std::span<const Term> terms, detail::QueryCache::OwnedTerms& out) {
    using Fetch = detail::Term::Fetch;
    out.types.reserve(terms.size());  // The compiled terms point into `types`, which must not reallocate.
    for (const Term& term : terms) {
        detail::require_component(*term.type);
        if (!fetches(term)) continue;
        SHOAL_REQUIRE(std::ranges::none_of(out.types, [&](const TypeInfo* type) { return *type == *term.type; }),
                      "a query names the component ", term.type->name, " twice");
        SHOAL_REQUIRE(term.type->kind != ComponentKind::relation, term.type->name,
                      " is a relation, which has no column. Filter by it, and ask for each entity's targets");
        if (writes(term)) detail::require_writable(*term.type);
        // A tag has nothing to write, so asking for it must not count as a change.
        const Fetch fetch = writes(term) && term.type->size > 0 ? Fetch::write : Fetch::read;
        out.terms.push_back({match_of(term.kind), fetch, {&out.types.emplace_back(term.type), 1}});
    }
    using enum Term::Kind;
    for (const Term::Kind filter : {with, without, any_of, including, changed}) {
        const std::size_t first = out.types.size();
        for (const Term& term : terms) {
            if (term.kind == filter) out.types.push_back(term.type);
        }
        if (out.types.size() > first)
            out.terms.push_back({match_of(filter), Fetch::nothing, detail::TypeList(out.types).subspan(first)});
    }
}

const detail::QueryState& state_for(const World& world, std::span<const Term> terms) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    std::string key;
    for (const Term& term : terms) {
        SHOAL_REQUIRE(term.type, "a query has a term with no type");
        SHOAL_REQUIRE(term.kind <= Term::Kind::changed, "a query has a term of the unknown kind ",
                      static_cast<int>(term.kind));
        const auto address = std::bit_cast<std::array<char, sizeof(void*)>>(term.type);
        key.append(1, static_cast<char>(term.kind)).append(address.data(), address.size());
    }
    return detail::QueryState::of(
        storage, storage.queries().own(key, [&](detail::QueryCache::OwnedTerms& out) { compile(terms, out); }));
}

}  // namespace

Query::Query(World& world, std::span<const Term> terms) : view_{&state_for(world, terms)} {}

Query::Query(const World& world, std::span<const Term> terms) : view_{&state_for(world, terms)} {
    SHOAL_REQUIRE(std::ranges::none_of(terms, writes), "a query on a const World can only read");
}

void Query::each_chunk(FunctionRef<void(const Chunk&, std::span<const ColumnView>)> visit) const {
    view_.state->check_uses();
    const detail::Storage::Freeze freeze(view_.state->storage());
    const DefaultFloatMode float_mode;
    const std::span<const detail::Term* const> fetched = view_.state->fetched();
    std::vector<void*> arrays(fetched.size());
    std::vector<ColumnView> columns(fetched.size());
    for (detail::QueryCursor cursor(view_, 0, SIZE_MAX, false); cursor.next(arrays.data());) {
        for (std::size_t i = 0; i < fetched.size(); ++i) {
            const TypeInfo& type = *fetched[i]->types.front();
            const bool writable = fetched[i]->fetch == detail::Term::Fetch::write || type.size == 0;
            const std::size_t rows = cursor.chunk().size();
            columns[i] = type.kind == ComponentKind::sparse
                             ? ColumnView(type, static_cast<const detail::SparseChunk*>(arrays[i]), rows, writable)
                             : ColumnView(type, arrays[i], rows, writable);
        }
        visit(cursor.chunk(), columns);
    }
}

void Query::each_archetype(FunctionRef<void(const ArchetypeView&)> visit) const {
    const detail::Storage& storage = view_.state->storage();
    const detail::Storage::Freeze freeze(storage);
    view_.each_archetype([&](const detail::Archetype& archetype) { visit({storage, archetype}); });
}

Query Query::since(Checkpoint moment) const {
    Query filtered = *this;
    filtered.view_.since = static_cast<detail::Version>(moment);
    return filtered;
}

}  // namespace shoal::untyped
