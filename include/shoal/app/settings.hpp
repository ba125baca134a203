#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>
#include <shoal/core/type_info.hpp>

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shoal {

/// A setting's name, and a value for it as text.
struct Assignment {
    std::string name;
    std::string value;

    friend bool operator==(const Assignment&, const Assignment&) = default;
};

/// Variables that a user may set by name, from text, each within its range. Keep those that steer the simulation in a
/// reflected singleton, so that they are saved and rewound with it.
class Settings {
public:
    /// One setting.
    struct Entry {
        std::string name;
        std::string help;
        std::variant<int*, float*, bool*, std::string*> variable;
        double min = 0;
        double max = 0;
        /// Set this if the variable is read only while the world is being built. Users are then told so.
        bool at_start_only = false;
        /// Whether `set` has given it a value, even if that was its default.
        bool is_set = false;

        /// The current value, as `set` reads it.
        std::string value() const;
        /// Such as "a whole number from 0 to 100".
        std::string range() const;
        /// Whether its variable is part of `value`, such as a singleton.
        bool lies_in(const TypeInfo& type, const void* value) const;
    };

    /// Offers a variable, which must outlive this object. The range includes both ends. The result lasts until the next
    /// call.
    Entry& add(std::string_view name, int& variable, int min, int max, std::string_view help);
    Entry& add(std::string_view name, float& variable, float min, float max, std::string_view help);
    Entry& add(std::string_view name, bool& variable, std::string_view help);
    Entry& add(std::string_view name, std::string& variable, std::string_view help);

    /// Adds a test of the settings taken together, such as that a minimum is not over its maximum.
    void add_rule(Function<Status()> rule) { rules_.push_back(std::move(rule)); }

    /// Calls `listener(entry)` for each variable that `set` has changed.
    void on_change(Function<void(const Entry&)> listener) { listeners_.push_back(std::move(listener)); }

    /// Names may be in any letter case, and whole numbers may be written as 100000, 100_000 or 1e5. On an error, also
    /// of a rule, no variable changes.
    Status set(std::string_view name, std::string_view text);
    Status set(std::span<const Assignment> assignments);

    /// What `set` would say of this one, leaving the rules aside.
    Status check(const Assignment& assignment) const;

    /// Like `set`, but the values hold only while `work` runs, and no listener hears of them.
    Status try_out(std::span<const Assignment> assignments, FunctionRef<void()> work);

    /// The error names the nearest setting.
    Result<const Entry*> find(std::string_view name) const;

    std::span<const Entry> entries() const { return entries_; }

    /// Every setting, with the value that it has now.
    std::vector<Assignment> values() const;

    /// The settings that lie in `present`, with the values that they have in `other`, which is of the same type.
    std::vector<Assignment> values_in(const TypeInfo& type, const void* present, const void* other) const;

    /// Those of `values_in` that would change if `present` were replaced by `other`.
    std::vector<Assignment> changes_in(const TypeInfo& type, const void* present, const void* other) const;

private:
    Entry& add(Entry entry);
    /// `keep` is called with the new values in place, if they are right, and says whether they are to stay.
    Status assign(std::span<const Assignment> assignments, FunctionRef<bool()> keep);

    std::vector<Entry> entries_;
    std::vector<Function<Status()>> rules_;
    std::vector<Function<void(const Entry&)>> listeners_;
};

}  // namespace shoal
