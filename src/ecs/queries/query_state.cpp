#include <shoal/ecs/detail/query_state.hpp>

#include <shoal/jobs/detail/context.hpp>

#include <algorithm>

#include "ecs/queries/query_cache.hpp"

namespace shoal::detail {
namespace {

/// Whether some of the archetype's entities may satisfy the term.
bool admits(const Term& term, const Archetype& archetype) {
    const auto present = [&](const TypeInfo* type) { return is_stored_sparsely(type->kind) || archetype.has(*type); };
    switch (term.match) {
        case Term::Match::all:
        case Term::Match::present: return std::ranges::all_of(term.types, present);
        case Term::Match::none:
            return std::ranges::all_of(term.types,
                                       [&](const TypeInfo* type) { return !present(type) || term.masks_by(*type); });
        case Term::Match::any:
        case Term::Match::changed: return std::ranges::any_of(term.types, present);
        case Term::Match::optional:
        case Term::Match::of_target: break;
    }
    return true;
}

}  // namespace

const QueryState& QueryState::of(const Storage& storage, std::span<const Term> terms) {
    return storage.queries().find_or_make(storage, terms);
}

QueryState::QueryState(const Storage& storage, std::span<const Term> terms)
    : storage_(storage),
      terms_(terms),
      hidden_by_{&type_info<Prefab>, &type_info<Disabled>, &type_info<Destroyed>, &type_info<Parked>} {
    for (const Term& term : terms) {
        const bool fetches = term.fetch != Term::Fetch::nothing;
        const bool watches = term.match == Term::Match::changed;
        if (fetches) fetched_.push_back(&term);
        watches_changes_ = watches_changes_ || watches;
        for (const TypeInfo* type : term.types) {
            // Which rows have a sparse value is no access, since only a structural change alters that.
            if (fetches || watches || (term.respects_enable_bits() && type->kind == ComponentKind::enableable)) {
                uses_.push_back({type, term.fetch == Term::Fetch::write});
            }
            if (term.match == Term::Match::of_target) continue;
            if (term.match == Term::Match::all && is_stored_sparsely(type->kind)) required_sparse_ = type;
            std::erase_if(hidden_by_, [&](const TypeInfo* tag) { return *tag == *type; });
        }
    }
}

bool QueryState::matches(const Archetype& archetype) const {
    return std::ranges::none_of(hidden_by_, [&](const TypeInfo* tag) { return archetype.has(*tag); }) &&
           std::ranges::all_of(terms_, [&](const Term& term) { return admits(term, archetype); });
}

void QueryState::consider(Archetype& archetype) {
    if (!matches(archetype)) return;
    const bool masked = std::ranges::any_of(terms_, [&](const Term& term) {
        return std::ranges::any_of(term.types, [&](const TypeInfo* type) {
            return term.masks_by(*type) && (is_stored_sparsely(type->kind) || archetype.has(*type));
        });
    });
    if (vacant_.empty()) {
        columns_.resize((matches_.size() + 1) * fetched_.size());
        matches_.emplace_back();
        vacant_.push_back(static_cast<std::uint32_t>(matches_.size() - 1));
    }
    const std::uint32_t match = vacant_.back();
    vacant_.pop_back();

    bool joinable = !masked && !watches_changes_;
    const Column** column = columns_.data() + match * fetched_.size();
    for (const Term* term : fetched_) {
        if (term->match == Term::Match::of_target) {
            *column++ = nullptr;
            continue;
        }
        const TypeInfo& type = *term->types.front();
        *column++ = archetype.column_or_null(type);
        joinable = joinable && type.kind != ComponentKind::chunk && !is_stored_sparsely(type.kind);
    }
    matches_[match] = {&archetype, masked, joinable};
    any_masked_ = any_masked_ || masked;
    archetype.query_matches.push_back({this, match});
    if (archetype.size() > 0) link(match);
}

void QueryState::link(std::uint32_t match) {
    matches_[match].previous = last_;
    matches_[match].next = none;
    (last_ == none ? first_ : matches_[last_].next) = match;
    last_ = match;
    ++linked_count_;
}

void QueryState::unlink(std::uint32_t match) {
    const Match& leaving = matches_[match];
    (leaving.previous == none ? first_ : matches_[leaving.previous].next) = leaving.next;
    (leaving.next == none ? last_ : matches_[leaving.next].previous) = leaving.previous;
    --linked_count_;
}

bool QueryState::watches_changes(const TypeInfo& type) const {
    return std::ranges::any_of(terms_, [&](const Term& term) {
        return term.match == Term::Match::changed &&
               std::ranges::any_of(term.types, [&](const TypeInfo* watched) { return *watched == type; });
    });
}

void QueryState::verify_uses() const {
    for (const DataAccess& use : uses_) {
        verify_use(storage_, use, nullptr);
        if (!job_context().loop) continue;
        QueryView{this}.each_archetype([&](const Archetype& each) { verify_use(storage_, use, &each); });
    }
}

}  // namespace shoal::detail
