#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail::hex {

/// Joins the app's HexWorld to its RunHooks: protects the world file from outputs, puts the blocks and notes into
/// saves, and warns when the file fails. `before_save` brings the ECS's stand-in for the blocks up to date.
void add_run_hooks(App& app, void (*before_save)(World& world));

}  // namespace shoal::detail::hex
