#pragma once

#include <shoal/core/type_registry.hpp>

#include "debugger/debug_target.hpp"

namespace shoal::detail {

/// Shows components and singletons field by field, and lets the user change them. A change that the type's
/// `shoal_validate` refuses is not made.
class Inspector {
public:
    /// Shows the components and pairs of the selected entity.
    void draw_entity(DebugTarget& target);
    void draw_singletons(DebugTarget& target);

private:
    void draw_component(DebugTarget& target, const TypeInfo& type);
    /// Shows the pairs of one relation that the selected entity is in, on either side.
    void draw_pairs(DebugTarget& target, const TypeInfo& relation);

    /// Shows one value. If the user makes a valid change, `store` gets a changed copy, from which it may move.
    void draw_value(DebugTarget& target, const TypeInfo& type, const void* value, Entity owner,
                    FunctionRef<void(void*)> store);

    TypeRegistry registry_;
};

/// The Settings tab.
void draw_settings(DebugTarget& target);

}  // namespace shoal::detail
