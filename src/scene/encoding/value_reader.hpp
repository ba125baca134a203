#pragma once

#include <shoal/core/type_registry.hpp>
#include <shoal/scene/save.hpp>

#include <set>

#include "scene/encoding/enum_remap.hpp"

namespace shoal::detail {

/// Reads a file's values into this program's types, which may have changed since. A fault is thrown as a Refusal.
class ValueReader {
public:
    ValueReader(const StoredTypes& stored, const LoadOptions& options, Budget& memory)
        : stored_(stored), options_(options), memory_(memory) {}

    /// What a stored type is in this program. Null if the options say to leave it out.
    const TypeRegistration* entry_for(std::uint32_t type);

    /// Into a value of the `entry_for` that type. Fields that the file lacks stay as they are.
    void read(ByteReader& in, std::uint32_t type, void* value) { read(in, *bound_.at(type).plan, value, 0); }

    /// Adds a sentence to `notes`, unless that has it already.
    void note(std::initializer_list<Text> sentence);
    std::vector<std::string> notes() const { return {notes_.begin(), notes_.end()}; }

private:
    /// How to read one stored shape into one Schema.
    struct Plan {
        struct Step {
            /// Both are null for a field that is gone.
            const Field* field;
            const Plan* plan;
        };

        const StoredShape* from = nullptr;
        const Schema* to = nullptr;
        /// Such as "Health.points", for errors.
        std::string path;
        /// One for each stored field, or one for the elements.
        std::vector<Step> steps;
        /// If both are enums with names.
        std::optional<EnumMap> names;
    };

    struct Bound {
        const TypeRegistration* entry = nullptr;
        const Plan* plan = nullptr;
    };

    const TypeRegistration* find_type(std::uint32_t type);
    const Plan& plan_for(std::uint32_t shape, const Schema& schema, const std::string& path, int depth);
    void match_fields(Plan& plan, int depth);
    void read(ByteReader& in, const Plan& plan, void* value, int depth);
    void read_list(ByteReader& in, const Plan& plan, void* value, int depth);
    void read_number(ByteReader& in, const Plan& plan, void* value);
    void skip(ByteReader& in, const StoredShape& shape, int depth);

    const StoredTypes& stored_;
    const LoadOptions& options_;
    Budget& memory_;
    TypeRegistry registry_;
    std::unordered_map<std::uint32_t, Bound> bound_;
    std::map<std::tuple<std::uint32_t, const Schema*, std::string>, Plan> plans_;
    std::set<std::string> notes_;
};

}  // namespace shoal::detail
