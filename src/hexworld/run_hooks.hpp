#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail::hex {

/// Tells the run of the file of the app's HexWorld, puts its blocks and notes into saves, and reports what goes wrong
/// with that file. `before_save` brings the world's own record of the blocks up to date.
void add_run_hooks(App& app, void (*before_save)(World& world));

}  // namespace shoal::detail::hex
