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

class World;

/// A setting's name, and a value for it as text.
struct Assignment {
    std::string name;
    std::string value;

    friend bool operator==(const Assignment&, const Assignment&) = default;
};

/// Configuration variables (cvars) that a user may set by name, from text, each within its range. Keep those that steer
/// the simulation in a reflected singleton, so that they are saved and rewound with it.
class Settings {
public:
    /// One setting: its name, the variable that it is bound to, and its range.
    struct Entry {
        std::string name;
        std::string help;
        std::variant<int*, float*, bool*, std::string*> variable;
        double min = 0;
        double max = 0;
        /// Set this if the variable is read only while the world is being built. Users are then told so.
        bool at_start_only = false;
        /// Whether `set` has given the setting a value, even if that was its default.
        bool is_set = false;
        /// Set this if the setting concerns one machine alone, as a window's size does, so that peers may differ in it.
        /// A variable in a transient singleton counts as local anyway.
        bool is_local = false;

        /// The current value, as `set` reads it.
        std::string value() const;
        /// The valid values in words, such as "a whole number from 0 to 100".
        std::string range() const;
        /// Whether the setting's variable is a member of the object at `value`, such as a singleton, whose type is
        /// `type`.
        bool lies_in(const TypeInfo& type, const void* value) const;
        /// Whether the variable is simulation state: a member of a singleton of `world` that is not transient.
        bool is_state_of(const World& world) const;
    };

    /// Binds a name to a variable, which must outlive this object. The range includes both ends. The result lasts until
    /// the next `add`.
    Entry& add(std::string_view name, int& variable, int min, int max, std::string_view help);
    Entry& add(std::string_view name, float& variable, float min, float max, std::string_view help);
    Entry& add(std::string_view name, bool& variable, std::string_view help);
    Entry& add(std::string_view name, std::string& variable, std::string_view help);

    /// Adds a test of the settings taken together, such as that a minimum is not over its maximum.
    void add_rule(Function<Status()> rule) { rules_.push_back(std::move(rule)); }

    /// Calls `listener(entry)` for each variable that `set` has changed.
    void on_change(Function<void(const Entry&)> listener) { listeners_.push_back(std::move(listener)); }

    /// Sets variables from text. Names may be in any letter case, and whole numbers may be written as 100000, 100_000
    /// or 1e5. On an error, also that of a rule, no variable changes.
    Status set(std::string_view name, std::string_view text);
    Status set(std::span<const Assignment> assignments);

    /// The error that `set` would return for this assignment, leaving the rules aside. Nothing changes.
    Status check(const Assignment& assignment) const;

    /// Like `set`, but the values hold only while `work` runs, and no listener hears of them.
    Status try_out(std::span<const Assignment> assignments, FunctionRef<void()> work);

    /// Finds a setting by its name. The error names the nearest setting.
    Result<const Entry*> find(std::string_view name) const;

    std::span<const Entry> entries() const { return entries_; }

    /// Every setting, with the value that it has now.
    std::vector<Assignment> values() const;

    /// The settings whose variables are members of the object `present`, with the values that those members have in
    /// `other`. Both objects are of `type`. No variable changes.
    std::vector<Assignment> values_in(const TypeInfo& type, const void* present, const void* other) const;

    /// Like `values_in`, but only the settings whose values differ between `present` and `other`.
    std::vector<Assignment> changes_in(const TypeInfo& type, const void* present, const void* other) const;

private:
    Entry& add(Entry entry);
    /// Like `find`, but null in place of the error, whose suggestion takes far longer than the search.
    const Entry* try_find(std::string_view name) const;
    /// Parses and applies assignments. If all are valid, `keep` is called with the new values in place, and says
    /// whether they stay.
    Status assign(std::span<const Assignment> assignments, FunctionRef<bool()> keep);

    std::vector<Entry> entries_;
    std::vector<Function<Status()>> rules_;
    std::vector<Function<void(const Entry&)>> listeners_;
};

}  // namespace shoal
