#include <shoal/hexworld.hpp>
#include <shoal/transform.hpp>

void add_land(shoal::App& app) {
    using namespace shoal;
    app.add_plugin(HexWorldPlugin{*HexWorld::open(app.world().jobs())});
    app.world().singleton<Streaming>().waits = true;
    app.world().spawn(Position{}, BlockObserver{.radius = 1});
}
