#include <shoal/core/flat_fields.hpp>

#include <shoal/core/check.hpp>
#include <shoal/core/value_array.hpp>

namespace shoal {
namespace {

void add_flat_fields(std::vector<FlatField>& found, const Schema& schema, const std::string& path,
                     const std::byte* whole, std::size_t offset) {
    if (schema.kind == Schema::Kind::record) {
        for (const Field& field : schema.fields) {
            const auto* const member = static_cast<const std::byte*>(field.in(whole + offset));
            add_flat_fields(found, field.schema(), detail::concat({path, path.empty() ? "" : ".", field.name}), whole,
                            member - whole);
        }
    } else if (schema.kind == Schema::Kind::list && schema.length > 0) {
        const Schema& element = schema.element();
        const std::size_t first = static_cast<const std::byte*>(schema.elements(whole + offset).first) - whole;
        for (std::size_t i = 0; i < schema.length; ++i)
            add_flat_fields(found, element, detail::concat({path, "[", i, "]"}), whole, first + i * element.size);
    } else {
        found.push_back({path, offset, &schema});
    }
}

}  // namespace

std::vector<FlatField> flat_fields(const Schema& schema, const void* sample) {
    SHOAL_REQUIRE(sample, "flat_fields needs a sample of the type, and was given a null address");
    std::vector<FlatField> found;
    add_flat_fields(found, schema, "", static_cast<const std::byte*>(sample), 0);
    return found;
}

std::vector<FlatField> flat_fields(const TypeRegistration& type) {
    SHOAL_REQUIRE(type.construct, "flat_fields needs a sample of ", type.type.name, ", which has no default value");
    return flat_fields(type.type.schema(), ValueArray(type.type, type.construct).at(0));
}

}  // namespace shoal
