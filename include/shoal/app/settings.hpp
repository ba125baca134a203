#pragma once

#include <shoal/core/result.hpp>

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shoal {

/// Variables that a user may set by name, from text, each within its range.
class Settings {
public:
    /// One setting.
    struct Entry {
        std::string name;
        std::string help;
        std::variant<int*, float*> variable;
        double min = 0;
        double max = 0;

        /// The current value, as `set` reads it.
        std::string value() const;
        /// Such as "a whole number from 0 to 100".
        std::string range() const;
    };

    /// Offers a variable, which must outlive this object. The range includes both ends.
    void add(std::string_view name, int& variable, int min, int max, std::string_view help);
    void add(std::string_view name, float& variable, float min, float max, std::string_view help);

    /// Whole numbers may be written as 100000, 100_000 or 1e5. On an error the variable keeps its value.
    Status set(std::string_view name, std::string_view text);

    std::span<const Entry> entries() const { return entries_; }

private:
    void add(Entry entry);

    std::vector<Entry> entries_;
};

}  // namespace shoal
