#include <box3d/box3d.h>

#include "engine.hpp"

namespace bench {
namespace {

b3Vec3 to_box3d(vec3 v) { return {v.x, v.y, v.z}; }
b3Quat to_box3d(quat q) { return {{q.x, q.y, q.z}, q.w}; }

class OnBox3d final : public Engine {
public:
    explicit OnBox3d(const Scene& scene) : rays_(scene.rays), distances_(rays_.size()) {
        b3WorldDef definition = b3DefaultWorldDef();
        definition.gravity.y = -9.81F;
        definition.enableSleep = scene.sleep;
        world_ = b3CreateWorld(&definition);
        if (!scene.mesh.indices.empty()) make_mesh(scene.mesh);
        for (const CollisionMesh& hull : scene.hulls) {
            std::vector<b3Vec3> points;
            for (const vec3 point : hull.vertices) points.push_back(to_box3d(point));
            const auto count = static_cast<int>(points.size());
            hulls_.push_back(b3CreateHull(points.data(), count, count));
        }
        for (const Piece& piece : scene.pieces) add(piece);
        for (const Link& link : scene.joints) add(link, scene);
        b3World_RebuildStaticTree(world_);
    }

    ~OnBox3d() override {
        b3DestroyWorld(world_);
        if (mesh_) b3DestroyMesh(mesh_);
        for (b3HullData* hull : hulls_) b3DestroyHull(hull);
    }

    void tick() override {
        b3World_Step(world_, tick_seconds, 4);
        cast(rays_, 0, distances_);
    }

    void read_poses(std::span<Piece> pieces) const override {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const auto [p, q] = b3Body_GetTransform(bodies_[i]);
            pieces[i].position = {p.x, p.y, p.z};
            pieces[i].rotation = {q.s, q.v.x, q.v.y, q.v.z};
        }
    }

    std::size_t awake_count() const override { return static_cast<std::size_t>(b3World_GetAwakeBodyCount(world_)); }

    void cast(std::span<const Ray> rays, float radius, std::span<float> distances) const override {
        const b3Vec3 center{};
        const b3ShapeProxy sphere{&center, 1, radius};
        const auto keep_nearest = [](b3ShapeId, b3Pos, b3Vec3, float fraction, std::uint64_t, int, int, void* nearest) {
            return *static_cast<float*>(nearest) = fraction;
        };
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const b3Vec3 origin = to_box3d(rays[i].origin);
            const b3Vec3 way = to_box3d(rays[i].direction * search_reach);
            float fraction = 1;
            if (radius > 0) {
                b3World_CastShape(world_, origin, &sphere, way, filter_, keep_nearest, &fraction);
            } else if (const b3RayResult result = b3World_CastRayClosest(world_, origin, way, filter_); result.hit) {
                fraction = result.fraction;
            }
            distances[i] = fraction * search_reach;
        }
    }

    std::size_t count_overlaps(std::span<const Ray> rays, float radius) const override {
        const b3Vec3 center{};
        const b3ShapeProxy sphere{&center, 1, radius};
        const auto add_one = [](b3ShapeId, void* count) { return ++*static_cast<std::size_t*>(count) > 0; };
        std::size_t count = 0;
        for (const Ray& ray : rays)
            b3World_OverlapShape(world_, to_box3d(ray.origin), &sphere, filter_, add_one, &count);
        return count;
    }

private:
    void make_mesh(const CollisionMesh& source) {
        std::vector<b3Vec3> vertices;
        for (const vec3 vertex : source.vertices) vertices.push_back(to_box3d(vertex));
        std::vector<std::int32_t> indices(source.indices.begin(), source.indices.end());
        const b3MeshDef definition{.vertices = vertices.data(),
                                   .indices = indices.data(),
                                   .vertexCount = static_cast<int>(vertices.size()),
                                   .triangleCount = static_cast<int>(indices.size() / 3),
                                   .identifyEdges = true};
        mesh_ = b3CreateMesh(&definition, nullptr, 0);
    }

    void add(const Piece& piece) {
        b3BodyDef definition = b3DefaultBodyDef();
        definition.type = piece.mass > 0 ? b3_dynamicBody : b3_staticBody;
        definition.position = to_box3d(piece.position);
        definition.rotation = to_box3d(piece.rotation);
        definition.linearVelocity = to_box3d(piece.velocity);
        definition.angularDamping = 0.05F;
        definition.enableSleep = piece.may_sleep;
        const b3BodyId body = bodies_.emplace_back(b3CreateBody(world_, &definition));

        const Collider& collider = piece.collider;
        b3ShapeDef shape = b3DefaultShapeDef();
        shape.baseMaterial.friction = collider.friction;
        shape.invokeContactCreation = false;  // Every body that could meet this shape is awake.
        if (collider.mask == 0) shape.filter.maskBits = 0;
        const float radius = collider.radius;
        const float ball_volume = 4 * math::pi / 3 * radius * radius * radius;
        if (collider.shape == Shape::sphere) {
            const b3Sphere sphere{{}, radius};
            shape.density = piece.mass / ball_volume;
            b3CreateSphereShape(body, &shape, &sphere);
        } else if (collider.shape == Shape::capsule) {
            const float half = collider.height / 2 - radius;
            const b3Capsule capsule{{0, -half, 0}, {0, half, 0}, radius};
            shape.density = piece.mass / (ball_volume + 2 * half * math::pi * radius * radius);
            b3CreateCapsuleShape(body, &shape, &capsule);
        } else if (collider.shape == Shape::box) {
            const b3BoxHull box = b3MakeBoxHull(collider.size.x / 2, collider.size.y / 2, collider.size.z / 2);
            shape.density = piece.mass / (collider.size.x * collider.size.y * collider.size.z);
            b3CreateHullShape(body, &shape, &box.base);
        } else if (collider.shape == Shape::hull) {
            shape.density = piece.mass / hulls_[piece.hull]->volume;
            b3CreateHullShape(body, &shape, hulls_[piece.hull]);
        } else {
            b3CreateMeshShape(body, &shape, mesh_, {1, 1, 1});
        }
    }

    /// Box3D measures the angles of its second body against its first, about the z axis of their frames.
    void add(const Link& link, const Scene& scene) {
        const auto set_ends = [&](b3JointDef& base) {
            const quat frame = math::look_rotation(link.axis);
            base.bodyIdA = bodies_[link.b];
            base.bodyIdB = bodies_[link.a];
            base.localFrameA = {to_box3d(link.anchor_b),
                                to_box3d(glm::conjugate(scene.pieces[link.b].rotation) * frame)};
            base.localFrameB = {to_box3d(link.anchor_a),
                                to_box3d(glm::conjugate(scene.pieces[link.a].rotation) * frame)};
        };
        if (link.kind == Link::Kind::hinge) {
            b3RevoluteJointDef hinge = b3DefaultRevoluteJointDef();
            set_ends(hinge.base);
            hinge.enableLimit = true;
            hinge.lowerAngle = link.range.x;
            hinge.upperAngle = link.range.y;
            b3CreateRevoluteJoint(world_, &hinge);
            return;
        }
        b3SphericalJointDef ball = b3DefaultSphericalJointDef();
        set_ends(ball.base);
        ball.enableConeLimit = ball.enableTwistLimit = link.kind == Link::Kind::cone_twist;
        ball.coneAngle = link.cone;
        ball.lowerTwistAngle = link.range.x;
        ball.upperTwistAngle = link.range.y;
        b3CreateSphericalJoint(world_, &ball);
    }

    b3WorldId world_;
    b3MeshData* mesh_ = nullptr;
    std::vector<b3HullData*> hulls_;
    b3QueryFilter filter_ = b3DefaultQueryFilter();
    std::vector<b3BodyId> bodies_;
    std::vector<Ray> rays_;
    std::vector<float> distances_;
};

}  // namespace

std::unique_ptr<Engine> on_box3d(const Scene& scene) { return std::make_unique<OnBox3d>(scene); }

}  // namespace bench
