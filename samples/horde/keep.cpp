#include "keep.hpp"

#include <shoal/navigation.hpp>
#include <shoal/visual.hpp>

#include "layout.hpp"
#include "looks.hpp"
#include "machines.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr std::string_view level_name = "keep.glb";

constexpr unsigned char level_bytes[] = {
#include "keep.glb.inc"
};

constexpr unsigned char mesh_bytes[] = {
#include "keep.navmesh.inc"
};

}  // namespace

std::string_view keep_glb() { return {reinterpret_cast<const char*>(level_bytes), sizeof level_bytes}; }

void add_keep(App& app) { add_level(app, level_name, *parse_level(keep_glb(), level_name)).require(); }

Status build_keep(App& app) {
    if (const Result<Entity> placed = place_prefab(app, level_name); !placed) return placed.error();
    spawn_machines(app.world());
    return {};
}

Result<NavMesh> stored_mesh() {
    return NavMesh::parse({reinterpret_cast<const char*>(mesh_bytes), sizeof mesh_bytes}, "keep.navmesh");
}

Result<NavMesh> bake_mesh() {
    App app({.threads = 1});
    app.add_plugin(VisualPlugin{});
    add_assets(app.world().singleton<Assets>());
    add_keep(app);
    if (const Status built = build_keep(app); !built) return built.error();
    constexpr float half = layout::field - 1;
    return bake_nav_mesh(
        app.world(), {.region = {{-half, -1, -half}, {half, 7, half}}, .mask = layer::scenery, .polygon_size = 1.5F});
}

}  // namespace horde
