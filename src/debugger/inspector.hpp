#pragma once

#include <shoal/core/type_registry.hpp>

#include "debugger/subject.hpp"

namespace shoal::detail {

/// Shows values field by field, and lets the user change them. A change that the type's `shoal_validate` refuses is not
/// made.
class Inspector {
public:
    /// The components of the selected entity.
    void draw_entity(Subject& subject);
    void draw_singletons(Subject& subject);

private:
    void draw_component(Subject& subject, const TypeInfo& type);

    /// Calls `store` with a changed copy, from which it may move.
    void draw_value(Subject& subject, const TypeInfo& type, const void* value, Entity owner,
                    FunctionRef<void(void*)> store);

    TypeRegistry registry_;
};

void draw_settings(Subject& subject);

}  // namespace shoal::detail
