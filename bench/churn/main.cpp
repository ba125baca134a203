// Makes and destroys distinct shared values, collision meshes, models and looks in every frame, for ten minutes or the
// given number of seconds, and fails if the memory of the process has grown. Linux only.

#include <shoal/physics.hpp>
#include <shoal/render.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <deque>
#include <fstream>

namespace churn {

using namespace shoal;

struct Owner {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::string name;
    bool operator==(const Owner&) const = default;
};
SHOAL_REFLECT(Owner, name);

double resident_mib() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

/// 512 triangles, like those of no other tile.
CollisionMesh terrain(std::uint64_t number) {
    constexpr std::uint32_t side = 17;
    Random random(number);
    CollisionMesh mesh;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        mesh.vertices.emplace_back(i % side, random.uniform(0, 0.2F), i / side);
        if (i % side < side - 1 && i / side < side - 1)
            mesh.indices.insert(mesh.indices.end(), {i, i + side, i + 1, i + 1, i + side, i + side + 1});
    }
    return mesh;
}

/// A tile and a ball on it, each of which is drawn and collides in a way of its own.
class Tiles {
public:
    void update(World& world) {
        const std::string name = "tile " + std::to_string(++count_);
        Random random(count_);
        const vec4 color{random.uniform(), random.uniform(), random.uniform(), 1};
        const vec3 place(20 * (count_ % alive), 0, 0);
        world.singleton<Assets>().add(name, Mesh::cylinder(vec3(color), 12));
        const Entity ball = world.spawn(Owner{name}, Collider{.friction = random.uniform()}, Body{}, Velocity{},
                                        Position{place + vec3(8, 0.6F, 8)}, LocalToWorld{}, Look{.color = color});
        const Entity tile = world.spawn(Owner{name}, Collider{.shape = Shape::mesh}, terrain(count_), Position{place},
                                        LocalToWorld{}, Look{.model = name}, Linked{{ball}});
        SHOAL_REQUIRE(world.query<>().where(Owner{"nobody of " + name}).empty(), "a filter matches another value");

        tiles_.emplace_back(tile, name);
        if (tiles_.size() < alive) return;
        world.destroy(tiles_.front().first);
        world.singleton<Assets>().remove(tiles_.front().second);
        tiles_.pop_front();
    }

private:
    static constexpr std::size_t alive = 8;

    std::uint64_t count_ = 0;
    std::deque<std::pair<Entity, std::string>> tiles_;
};

}  // namespace churn

int main(int argc, char** argv) {
    using namespace shoal;
    using Clock = std::chrono::steady_clock;
    const std::chrono::duration<double> tenth((argc > 1 ? std::strtod(argv[1], nullptr) : 600) / 10);
    if (!(tenth.count() >= 1)) return fmt::print(stderr, "churn takes a number of seconds, 10 at least\n"), 2;

    App app({.threads = 1});
    app.add_plugin(PhysicsPlugin{});
    app.add_plugin(RenderPlugin{*Window::open({.width = 160, .height = 90, .offscreen = true})});
    app.world().set_singleton(Camera{.target = {80, 0, 0}, .distance = 150});
    app.world().set_singleton(Quality{.shadow_size = 128, .tier = QualityTier::low});
    app.add_system("tiles", churn::Tiles());

    std::vector<double> most;
    while (most.size() < 10) {
        most.push_back(0);
        for (const auto end = Clock::now() + tenth; Clock::now() < end;) {
            app.frame(1.0 / 60);
            most.back() = std::max(most.back(), churn::resident_mib());
        }
    }
    fmt::print("{} tiles. Most MiB in each tenth: {:.1f}\n", app.world().singleton<Time>().tick, fmt::join(most, " "));
    return most.back() <= 1.05 * most[1] ? 0 : 1;
}
