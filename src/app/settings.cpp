#include <shoal/app/settings.hpp>

#include <shoal/core/detail/read_number.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <cmath>

namespace shoal {
namespace {

using Value = std::variant<int, float, bool, std::string>;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// Parses a number, in the same way in every locale. Returns NaN if the text is no number of type T.
template <class T>
T parse_number(std::string_view text) {
    std::string digits(text.substr(text.starts_with('+') ? 1 : 0));
    std::erase(digits, '_');
    return detail::read_number<T>(digits).value_or(static_cast<T>(NAN));
}

Status parse(const Settings::Entry& entry, std::string_view text, Value& value) {
    const auto accept = [&]<class T>(T parsed) {
        value.emplace<T>(std::move(parsed));
        return Status();
    };
    if (std::holds_alternative<std::string*>(entry.variable)) return accept(std::string(text));
    text = trimmed(text);
    bool has_comma = false;
    if (std::holds_alternative<bool*>(entry.variable)) {
        if (const std::string word = normalize_name(text); word == "true" || word == "false")
            return accept(word == "true");
    } else {
        const bool whole = std::holds_alternative<int*>(entry.variable);
        const double number = whole ? parse_number<double>(text) : parse_number<float>(text);
        if (number >= entry.min && number <= entry.max && (!whole || number == std::floor(number))) {
            return whole ? accept(static_cast<int>(number)) : accept(static_cast<float>(number));
        }
        has_comma = text.find(',') != std::string_view::npos;
    }
    return Error{detail::concat({entry.name, " must be ", entry.range(), ", not '", text.substr(0, 60), "'",
                                 has_comma ? " (write it without a comma, as 1000.5)" : ""})};
}

void exchange_value(const Settings::Entry& entry, Value& value) {
    std::visit([&]<class T>(T* variable) { std::swap(*variable, std::get<T>(value)); }, entry.variable);
}

/// The offset of a setting's variable from `value`. It wraps round to a huge number if the variable lies before
/// `value`.
std::uintptr_t offset_in(const Settings::Entry& setting, const void* value) {
    return std::visit([](const void* variable) { return reinterpret_cast<std::uintptr_t>(variable); },
                      setting.variable) -
           reinterpret_cast<std::uintptr_t>(value);
}

}  // namespace

std::string Settings::Entry::value() const {
    const DefaultFloatMode float_mode;
    if (const auto* const* flag = std::get_if<bool*>(&variable)) return **flag ? "true" : "false";
    return std::visit([](const auto* current) { return detail::concat({*current}); }, variable);
}

std::string Settings::Entry::range() const {
    if (std::holds_alternative<bool*>(variable)) return "true or false";
    if (std::holds_alternative<std::string*>(variable)) return "text";
    if (std::holds_alternative<int*>(variable)) return detail::concat({"a whole number from ", min, " to ", max});
    return detail::concat({"a number from ", static_cast<float>(min), " to ", static_cast<float>(max)});
}

Settings::Entry& Settings::add(std::string_view name, int& variable, int min, int max, std::string_view help) {
    return add({std::string(name), std::string(help), &variable, static_cast<double>(min), static_cast<double>(max)});
}

Settings::Entry& Settings::add(std::string_view name, float& variable, float min, float max, std::string_view help) {
    return add({std::string(name), std::string(help), &variable, min, max});
}

Settings::Entry& Settings::add(std::string_view name, bool& variable, std::string_view help) {
    return add({std::string(name), std::string(help), &variable});
}

Settings::Entry& Settings::add(std::string_view name, std::string& variable, std::string_view help) {
    return add({std::string(name), std::string(help), &variable});
}

Settings::Entry& Settings::add(Entry entry) {
    SHOAL_REQUIRE(!try_find(entry.name), "there is already a setting named '", entry.name, "'");
    return entries_.emplace_back(std::move(entry));
}

const Settings::Entry* Settings::try_find(std::string_view name) const {
    name = trimmed(name);
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.name.size() == name.size() && normalize_name(entry.name) == normalize_name(name);
    });
    return found == entries_.end() ? nullptr : &*found;
}

Result<const Settings::Entry*> Settings::find(std::string_view name) const {
    if (const Entry* const found = try_find(name)) return found;
    std::vector<std::string_view> known;
    for (const Entry& entry : entries_) known.push_back(entry.name);
    return unknown_name("setting", trimmed(name), known);
}

std::vector<Assignment> Settings::values() const {
    std::vector<Assignment> all;
    for (const Entry& entry : entries_) all.push_back({entry.name, entry.value()});
    return all;
}

Status Settings::check(const Assignment& assignment) const {
    const DefaultFloatMode float_mode;
    const Result<const Entry*> entry = find(assignment.name);
    if (!entry) return entry.error();
    Value unused;
    return parse(**entry, assignment.value, unused);
}

Status Settings::try_out(std::span<const Assignment> assignments, FunctionRef<void()> work) {
    return assign(assignments, [&] {
        work();
        return false;
    });
}

Status Settings::set(std::string_view name, std::string_view text) {
    const Assignment one{std::string(name), std::string(text)};
    return set({&one, 1});
}

Status Settings::set(std::span<const Assignment> assignments) {
    return assign(assignments, [] { return true; });
}

Status Settings::assign(std::span<const Assignment> assignments, FunctionRef<bool()> keep) {
    const DefaultFloatMode float_mode;
    struct Change {
        const Entry* entry;
        Value value;
        std::string text_before;
    };
    std::vector<Change> changes;
    for (const Assignment& assignment : assignments) {
        const Result<const Entry*> entry = find(assignment.name);
        if (!entry) return entry.error();
        std::erase_if(changes, [&](const Change& earlier) { return earlier.entry == *entry; });
        changes.push_back({*entry, {}, (*entry)->value()});
        if (Status parsed = parse(**entry, assignment.value, changes.back().value); !parsed) return parsed;
    }

    {
        const auto exchange_all = [&] {
            for (Change& change : changes) exchange_value(*change.entry, change.value);
        };
        bool kept = false;
        exchange_all();
        const detail::ScopeGuard undo([&] {
            if (!kept) exchange_all();
        });
        for (Function<Status()>& rule : rules_) {
            if (Status valid = rule(); !valid) return valid;
        }
        kept = keep();
        for (const Change& change : changes) entries_[change.entry - entries_.data()].is_set |= kept;
    }
    for (const Change& change : changes) {
        if (change.entry->value() == change.text_before) continue;
        for (Function<void(const Entry&)>& listener : listeners_) listener(*change.entry);
    }
    return {};
}

bool Settings::Entry::lies_in(const TypeInfo& type, const void* value) const {
    return offset_in(*this, value) < type.size;
}

bool Settings::Entry::is_state_of(const World& world) const {
    return std::ranges::any_of(untyped::singletons(world), [&](const untyped::Singleton& each) {
        return !each.type->transient && lies_in(*each.type, each.value);
    });
}

std::vector<Assignment> Settings::values_in(const TypeInfo& type, const void* present, const void* other) const {
    std::vector<Assignment> assignments;
    for (const Entry& setting : entries_) {
        if (!setting.lies_in(type, present)) continue;
        SHOAL_REQUIRE(other, "cannot read the setting '", setting.name, "' from a null ", type.name);
        // The cast drops const only because Entry holds writable pointers. `other` is just read.
        auto* const counterpart = static_cast<std::byte*>(const_cast<void*>(other)) + offset_in(setting, present);
        Entry moved = setting;
        std::visit([&]<class T>(T*& variable) { variable = reinterpret_cast<T*>(counterpart); }, moved.variable);
        assignments.push_back({setting.name, moved.value()});
    }
    return assignments;
}

std::vector<Assignment> Settings::changes_in(const TypeInfo& type, const void* present, const void* other) const {
    std::vector<Assignment> assignments = values_in(type, present, other);
    std::erase_if(assignments, [&](const Assignment& each) { return (*find(each.name))->value() == each.value; });
    return assignments;
}

}  // namespace shoal
