#pragma once

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/scene/save.hpp>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "scene/encoding/enum_remap.hpp"
#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// Deserializes a file's values into this program's types, and migrates them if the types have changed since (schema
/// evolution). Types and fields are matched by name. An error is thrown as a Refusal.
class ValueReader {
public:
    ValueReader(const StoredTypes& stored, const LoadOptions& options, Budget& memory)
        : stored_(stored), options_(options), memory_(memory) {}

    /// This program's type for the stored type with this index. Null if `LoadOptions::renamed` drops the type.
    const TypeRegistration* resolve(std::uint32_t type);

    /// Reads one value of a stored type into `value`, whose type an earlier call of `resolve` has returned. Fields that
    /// the file lacks keep their values.
    void read(ByteReader& in, std::uint32_t type, void* value) { read(in, *resolved_.at(type).plan, value, 0); }

    /// Adds a sentence to the notes for the LoadReport. Duplicates are dropped.
    void note(std::initializer_list<Text> sentence);
    std::vector<std::string> notes() const { return {notes_.begin(), notes_.end()}; }

private:
    /// How to convert values of one stored schema to one of this program's. It is worked out once for all the values.
    struct ReadPlan {
        struct Step {
            /// The field to read into. Null for the elements of a list, and for a stored field that this program lacks.
            const Field* field;
            /// How to read the field or element. Null for a stored field that is skipped.
            const ReadPlan* plan;
        };

        const StoredSchema* from = nullptr;
        const Schema* to = nullptr;
        /// The value's name in errors and notes, such as "Health.points".
        std::string path;
        /// For a record, one step for each stored field. For a list, a single step for its elements.
        std::vector<Step> steps;
        /// Present if both the stored schema and the program's are enums with named enumerators.
        std::optional<EnumRemap> enum_remap;
    };

    /// The cached result of `resolve` for one stored type, with the plan for reading its values.
    struct ResolvedType {
        const TypeRegistration* registration = nullptr;
        const ReadPlan* plan = nullptr;
    };

    const TypeRegistration* find_type(std::uint32_t type);
    const ReadPlan& plan_for(std::uint32_t stored_index, const Schema& schema, const std::string& path, int depth);
    void match_fields(ReadPlan& plan, int depth);
    void read(ByteReader& in, const ReadPlan& plan, void* value, int depth);
    void read_list(ByteReader& in, const ReadPlan& plan, void* value, int depth);
    void read_number(ByteReader& in, const ReadPlan& plan, void* value);

    const StoredTypes& stored_;
    const LoadOptions& options_;
    Budget& memory_;
    TypeRegistry registry_;
    std::unordered_map<std::uint32_t, ResolvedType> resolved_;
    /// The plans made so far, by the stored schema's index, the program's schema, and the path (empty for a record).
    std::map<std::tuple<std::uint32_t, const Schema*, std::string>, ReadPlan> plans_;
    std::set<std::string> notes_;
};

}  // namespace shoal::detail
