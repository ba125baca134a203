#include "scene/comparison/listing_differences.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <tuple>

#include "scene/comparison/value_difference.hpp"

namespace shoal::detail {
namespace {

/// The ways of differing, from the most telling to the least.
enum class Way : std::uint8_t { premise, existence, membership, value, pair_order, archetype, order, free_ids };

/// Sorts by a key, and keeps the order of equals. libstdc++ 12's `stable_sort` does not compile cleanly with Clang.
template <class T, class Key>
void sort_stably(std::vector<T>& items, const Key& key) {
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(std::invoke(key, items[i]), i); });
    std::vector<T> sorted;
    sorted.reserve(items.size());
    for (const std::size_t i : order) sorted.push_back(std::move(items[i]));
    items = std::move(sorted);
}

class ListingComparison {
public:
    ListingComparison(const StateListing& a, const StateListing& b) : a_(a), b_(b) {}

    std::vector<WorldDifference> run(Unhashed unhashed) && {
        compare_existence();
        const bool with_unhashed = unhashed == Unhashed::always || a_.tables != b_.tables;
        for (const auto& [key, series] : a_.series) {
            if (series.is_hashed || with_unhashed) compare_type(key, series, find(b_, key));
        }
        for (const auto& [key, series] : b_.series) {
            if ((series.is_hashed || with_unhashed) && !find(a_, key) && !other_layout(a_, b_, key))
                compare_type(key, {series.short_name, 0, series.is_hashed}, &series);
        }
        compare_switches();
        // An entity or a component that only one side has explains any other order.
        if (strangers_.empty() && !has(Way::membership)) compare_order();
        if (strangers_.empty()) compare_unused_ids();

        sort_stably(found_, [](const Found& each) {
            return std::tuple(each.way, each.is_engine_type, each.difference.count, each.value_bytes);
        });
        std::vector<WorldDifference> sorted;
        sorted.reserve(found_.size());
        for (Found& each : found_) sorted.push_back(std::move(each.difference));
        return sorted;
    }

private:
    using Key = StateListing::Key;
    using Role = StateListing::Role;
    using Series = StateListing::Series;
    using Value = StateListing::Value;

    struct Found {
        Way way;
        WorldDifference difference;
        bool is_engine_type = false;
        /// A large value, such as a matrix or a cache, is more often derived than a small one.
        std::size_t value_bytes = 0;
    };

    static bool is_engine_type(const Key& key) { return key.name.starts_with("shoal::"); }
    static std::pair<Entity, Entity> owners(const Value& value) { return {value.entity, value.target}; }

    static const Series* find(const StateListing& listing, const Key& key) {
        const auto found = listing.series.find(key);
        return found == listing.series.end() ? nullptr : &found->second;
    }

    /// Whether `listing` has a type of this name, but with fields that the type has nowhere in `own`.
    static bool other_layout(const StateListing& listing, const StateListing& own, const Key& key) {
        const auto next = listing.series.lower_bound({key.role, key.name, 0});
        return next != listing.series.end() && next->first.role == key.role && next->first.name == key.name &&
               !own.series.contains(next->first);
    }

    static std::vector<Entity> in_order(const StateListing& listing) {
        std::vector<Entity> all;
        for (const std::vector<Entity>& table : listing.tables) all.insert(all.end(), table.begin(), table.end());
        return all;
    }

    bool has(Way way) const { return std::ranges::count(found_, way, &Found::way) > 0; }
    bool is_stranger(Entity entity) const { return std::ranges::binary_search(strangers_, entity); }

    /// A few of an entity's components, the game's own first, such as " (Health, Position)".
    static std::string components_of(const StateListing& listing, Entity entity) {
        constexpr std::size_t most = 4;
        std::string text;
        std::size_t count = 0;
        for (const bool of_engine : {false, true}) {
            for (const auto& [key, series] : listing.series) {
                if (is_engine_type(key) != of_engine || std::ranges::count(series.values, entity, &Value::entity) == 0)
                    continue;
                if (++count <= most) text += concat({count == 1 ? " (" : ", ", series.short_name});
            }
        }
        return count == 0 ? text : text + (count > most ? ", ...)" : ")");
    }

    void compare_existence() {
        std::vector<Entity> ours = in_order(a_);
        std::vector<Entity> theirs = in_order(b_);
        std::ranges::sort(ours);
        std::ranges::sort(theirs);
        std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(strangers_));
        if (strangers_.empty()) return;
        const Entity first = strangers_.front();
        const bool is_ours = std::ranges::binary_search(ours, first);
        const std::string text = concat(
            {entity_phrase(first), components_of(is_ours ? a_ : b_, first), is_ours ? " is extra" : " is missing"});
        found_.push_back({Way::existence, {"Entity", first, text, strangers_.size()}});
    }

    /// The subject of a sentence about a field of a value, such as "Health.points of entity 12:1".
    static std::string subject(const Key& key, const Series& series, const Value& value, std::string_view path) {
        if (key.role == Role::singleton) return concat({path.empty() ? "the singleton " : "", series.short_name, path});
        if (key.role == Role::event) return concat({series.short_name, path, " of an unread event"});
        if (!value.target) return concat({series.short_name, path, " of ", entity_phrase(value.entity)});
        return concat(
            {series.short_name, path, " from ", entity_phrase(value.entity), " to ", entity_phrase(value.target)});
    }

    /// The values whose entities both sides have, by entity and target.
    std::vector<Value> sorted_values(const Series* series) const {
        std::vector<Value> values = series ? series->values : std::vector<Value>();
        std::erase_if(values, [&](const Value& each) { return is_stranger(each.entity) || is_stranger(each.target); });
        sort_stably(values, owners);
        return values;
    }

    void compare_type(const Key& key, const Series& series, const Series* other) {
        if (!other && other_layout(b_, a_, key)) {
            const std::string text = concat({series.short_name, " has other fields, and cannot be compared"});
            return found_.push_back({Way::premise, {std::string(series.short_name), {}, text}});
        }
        const bool is_premise = key.name == "shoal::Time" || key.name == "shoal::Seed";
        const auto blank = [&](Way way) {
            return Found{is_premise         ? Way::premise
                         : series.is_hashed ? way
                                            : Way::archetype,
                         {std::string(series.short_name), {}, {}, 0},
                         is_engine_type(key)};
        };
        Found membership = blank(Way::membership);
        Found values = blank(Way::value);
        const auto note = [&](Found& found, const Value& value, const ValueDifference& how) {
            if (found.difference.count++ > 0) return;
            found.difference.entity = value.entity;
            found.difference.text = concat({subject(key, series, value, how.path), " ", how.predicate});
            found.value_bytes = value.bytes.size();
        };

        const std::vector<Value> ours = sorted_values(&series);
        const std::vector<Value> theirs = sorted_values(other);
        for (auto a = ours.begin(), b = theirs.begin(); a != ours.end() || b != theirs.end();) {
            if (b == theirs.end() || (a != ours.end() && owners(*a) < owners(*b))) {
                note(membership, *a++, {"", "is extra"});
            } else if (a == ours.end() || owners(*b) < owners(*a)) {
                note(membership, *b++, {"", "is missing"});
            } else {
                if (const std::optional<ValueDifference>& how = compare_values(series, *a, *b)) note(values, *a, *how);
                ++a;
                ++b;
            }
        }
        if (other && membership.difference.count == 0 && !ours.empty() && ours.front().target) {
            compare_pair_order(series, *other, false);
            if (!series.is_symmetric) compare_pair_order(series, *other, true);
        }
        for (Found* each : {&membership, &values}) {
            if (each->difference.count > 0) found_.push_back(std::move(*each));
        }
    }

    /// Remembers each outcome for large values, since many entities may share them.
    const std::optional<ValueDifference>& compare_values(const Series& series, const Value& a, const Value& b) {
        constexpr std::size_t large = 256;
        if (a.enabled != b.enabled)
            return outcome_ = ValueDifference{"", a.enabled ? "is on, and not off" : "is off, and not on"};
        if (a.bytes.size() < large) return outcome_ = value_difference(a_.types, series.schema, a.bytes, b.bytes);
        const auto [known, is_new] = outcomes_.try_emplace({a.bytes.data(), b.bytes.data()});
        if (is_new) known->second = value_difference(a_.types, series.schema, a.bytes, b.bytes);
        return known->second;
    }

    /// Each entity's targets, or its sources, in the order of relating. No other order of pairs is state.
    std::vector<std::pair<Entity, Entity>> adjacency(const Series& series, bool of_targets) const {
        std::vector<std::pair<Entity, Entity>> pairs;
        for (const Value& each : series.values) {
            if (is_stranger(each.entity) || is_stranger(each.target)) continue;
            if (!of_targets) pairs.emplace_back(each.entity, each.target);
            if (of_targets || series.is_symmetric) pairs.emplace_back(each.target, each.entity);
        }
        sort_stably(pairs, &std::pair<Entity, Entity>::first);
        return pairs;
    }

    void compare_pair_order(const Series& series, const Series& other, bool of_targets) {
        const auto ours = adjacency(series, of_targets);
        const auto theirs = adjacency(other, of_targets);
        const auto [a, b] = std::ranges::mismatch(ours, theirs);
        if (a == ours.end() || b == theirs.end()) return;
        const std::string text = concat({"among the ", of_targets ? "sources" : "targets", " of ", series.short_name,
                                         " of ", entity_phrase(a->first), ", ", entity_phrase(a->second),
                                         " comes before ", entity_phrase(b->second), ", and not after it"});
        found_.push_back({Way::pair_order, {std::string(series.short_name), a->first, text}});
    }

    void compare_switches() {
        std::vector<std::string> names;
        std::ranges::set_symmetric_difference(a_.switched_off, b_.switched_off, std::back_inserter(names));
        for (const std::string& name : names) {
            const char* const how = a_.switched_off.contains(name) ? "off, and not on" : "on, and not off";
            found_.push_back({Way::premise, {"Schedule", {}, concat({"the system '", name, "' is switched ", how})}});
        }
    }

    void compare_order() {
        const auto [ours, theirs] = std::ranges::mismatch(a_.tables, b_.tables);
        if (ours == a_.tables.end() || theirs == b_.tables.end()) return;
        const auto [a, b] = std::ranges::mismatch(*ours, *theirs);
        if (a == ours->end() || b == theirs->end()) {
            const std::string text = concat({"the archetype of ", entity_phrase(ours->front()), " has a size of ",
                                             ours->size(), ", and not ", theirs->size()});
            return found_.push_back({Way::order, {"Entity", ours->front(), text}});
        }
        const std::string text = concat({"in the order of queries, ", entity_phrase(*a), components_of(a_, *a),
                                         " comes before ", entity_phrase(*b), ", and not after it"});
        found_.push_back({Way::order, {"Entity", *a, text}});
    }

    void compare_unused_ids() {
        const auto in_order_of_use = [](const StateListing& listing) {
            std::vector<Entity> ids(listing.unused_ids.rbegin(), listing.unused_ids.rend());
            std::erase_if(ids, [](Entity id) { return !id; });
            return ids;
        };
        const std::vector<Entity> ours = in_order_of_use(a_);
        const std::vector<Entity> theirs = in_order_of_use(b_);
        if (const auto [a, b] = std::ranges::mismatch(ours, theirs); a != ours.end() && b != theirs.end()) {
            const std::string text = concat({"free id number ", a - ours.begin() + 1, " is that of ", entity_phrase(*a),
                                             ", and not of ", entity_phrase(*b)});
            found_.push_back({Way::free_ids, {"Entity", *a, text}});
        } else if (ours.size() != theirs.size() || a_.unused_ids.size() != b_.unused_ids.size()) {
            const bool of_free = ours.size() != theirs.size();
            const std::string text = concat({"the number of ", of_free ? "free" : "unused", " ids is ",
                                             of_free ? ours.size() : a_.unused_ids.size(), ", and not ",
                                             of_free ? theirs.size() : b_.unused_ids.size()});
            found_.push_back({Way::free_ids, {"Entity", {}, text}});
        }
    }

    const StateListing& a_;
    const StateListing& b_;
    /// The entities that only one side has, sorted.
    std::vector<Entity> strangers_;
    std::vector<Found> found_;
    std::optional<ValueDifference> outcome_;
    /// By the addresses of the two values.
    std::map<std::pair<const char*, const char*>, std::optional<ValueDifference>> outcomes_;
};

}  // namespace

std::vector<WorldDifference> differences(const StateListing& a, const StateListing& b, Unhashed unhashed) {
    return ListingComparison(a, b).run(unhashed);
}

}  // namespace shoal::detail
