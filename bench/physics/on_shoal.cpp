#include <shoal/ecs/snapshot.hpp>
#include <shoal/physics.hpp>

#include "engine.hpp"

namespace bench {
namespace {

class OnShoal final : public RestorableEngine {
public:
    OnShoal(const Scene& scene, int threads, Parenting parenting) : app_({.threads = threads}) {
        world_.set_singleton(PhysicsSettings{.sleep = scene.sleep});
        app_.add_plugin(PhysicsPlugin{});
        const Entity root = world_.spawn(Position{});
        for (const Piece& piece : scene.pieces) {
            const Position position{piece.position};
            const Rotation rotation{piece.rotation};
            const Body body{.mass = piece.mass, .may_sleep = piece.may_sleep};
            const Entity entity =
                piece.mass == 0 ? world_.spawn(piece.collider, position, rotation)
                                : world_.spawn(piece.collider, position, rotation, body, Velocity{piece.velocity});
            entities_.push_back(entity);
            if (piece.collider.shape == Shape::mesh) world_.add(entity, scene.mesh);
            if (piece.collider.shape == Shape::hull) world_.add(entity, scene.hulls[piece.hull]);
            if (piece.mass > 0 || parenting == Parenting::none) continue;
            const Entity parent = parenting == Parenting::one_root ? root : world_.spawn(Position{});
            SHOAL_REQUIRE(world_.set_parent(entity, parent), "a new entity is nobody's ancestor");
        }
        for (const Link& link : scene.joints) add(link, scene.pieces[link.a].rotation);
        if (scene.rays.empty()) return;
        hits_.resize(scene.rays.size());
        app_.add_system("look", [this, rays = scene.rays](const Space& space) {
            space.cast_rays(rays, hits_, {.reach = search_reach});
        });
    }

    void tick() override { app_.tick(); }

    void capture() override { snapshot_.capture(world_).require(); }
    void restore() override { snapshot_.restore(world_); }
    std::size_t captured_bytes() const override { return snapshot_.bytes(); }

    void read_poses(std::span<Piece> pieces) const override {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            pieces[i].position = world_.get<const Position>(entities_[i]).value;
            pieces[i].rotation = world_.get<const Rotation>(entities_[i]).value;
        }
    }

    std::size_t awake_count() const override { return world_.singleton<const PhysicsStats>().awake; }

    void cast(std::span<const Ray> rays, float radius, std::span<float> distances) const override {
        hits_.resize(rays.size());
        Space(world_).cast_spheres(rays, radius, hits_, {.reach = search_reach});
        for (std::size_t i = 0; i < rays.size(); ++i) distances[i] = hits_[i] ? hits_[i].distance : search_reach;
    }

    std::size_t count_overlaps(std::span<const Ray> rays, float radius) const override {
        const Space space(world_);
        std::size_t count = 0;
        for (const Ray& ray : rays)
            space.overlap({.radius = radius}, ray.origin, no_rotation, [&](const Hit&) { ++count; });
        return count;
    }

private:
    void add(const Link& link, quat rotation_a) {
        Joint joint{
            .a = entities_[link.a], .b = entities_[link.b], .anchor_a = link.anchor_a, .anchor_b = link.anchor_b};
        if (link.kind != Link::Kind::ball) joint.axis = glm::conjugate(rotation_a) * link.axis;
        if (link.kind == Link::Kind::hinge) {
            joint.kind = JointKind::hinge;
            joint.low = link.range.x;
            joint.high = link.range.y;
        } else {
            joint.cone = link.cone;
            joint.twist_low = link.range.x;
            joint.twist_high = link.range.y;
        }
        world_.spawn(joint);
    }

    App app_;
    World& world_ = app_.world();
    Snapshot snapshot_;
    std::vector<Entity> entities_;
    mutable std::vector<Hit> hits_;
};

}  // namespace

std::unique_ptr<RestorableEngine> on_shoal(const Scene& scene, int threads, Parenting parenting) {
    return std::make_unique<OnShoal>(scene, threads, parenting);
}

}  // namespace bench
