#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <cstring>
#include <utility>

#include "engine.hpp"

namespace bench {
namespace {

/// Jolt's object layers. Each has a broad-phase tree of its own.
enum Layer : JPH::ObjectLayer { scenery, moving, ghostly, layer_count };

JPH::Vec3 to_jolt(vec3 v) { return {v.x, v.y, v.z}; }

JPH::ShapeRefC shape_of(const Collider& collider, const CollisionMesh& mesh) {
    if (collider.shape == Shape::sphere) return new JPH::SphereShape(collider.radius);
    if (collider.shape == Shape::capsule)
        return new JPH::CapsuleShape(collider.height / 2 - collider.radius, collider.radius);
    if (collider.shape == Shape::box) return new JPH::BoxShape(to_jolt(collider.size / 2.0F));
    if (collider.shape == Shape::hull) {
        JPH::Array<JPH::Vec3> points;
        for (const vec3 point : mesh.vertices) points.push_back(to_jolt(point));
        return JPH::ConvexHullShapeSettings(points).Create().Get();
    }
    JPH::VertexList vertices;
    for (const vec3 vertex : mesh.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
    JPH::IndexedTriangleList triangles;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
        triangles.emplace_back(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2], 0U);
    return JPH::MeshShapeSettings(vertices, triangles).Create().Get();
}

/// Jolt's state in one buffer that is kept, which is faster than the string stream of its own StateRecorderImpl.
class BufferRecorder final : public JPH::StateRecorder {
public:
    void begin_writing() { size_ = 0; }
    void begin_reading() { read_ = 0; }
    std::size_t size() const { return size_; }

    void WriteBytes(const void* data, std::size_t count) override {
        if (size_ + count > bytes_.size()) [[unlikely]]
            bytes_.resize(2 * (size_ + count));
        copy(bytes_.data() + std::exchange(size_, size_ + count), data, count);
    }
    void ReadBytes(void* data, std::size_t count) override {
        copy(data, bytes_.data() + std::exchange(read_, read_ + count), count);
    }
    bool IsEOF() const override { return read_ > size_; }
    bool IsFailed() const override { return false; }

private:
    /// Jolt writes field by field, so the usual sizes are copied without a call.
    static void copy(void* to, const void* from, std::size_t count) {
        switch (count) {
            case 4: std::memcpy(to, from, 4); break;
            case 8: std::memcpy(to, from, 8); break;
            case 12: std::memcpy(to, from, 12); break;
            case 16: std::memcpy(to, from, 16); break;
            default: std::memcpy(to, from, count);
        }
    }

    std::vector<std::byte> bytes_;
    std::size_t size_ = 0;
    std::size_t read_ = 0;
};

class OnJolt final : public RestorableEngine {
public:
    explicit OnJolt(const Scene& scene) : rays_(scene.rays), distances_(rays_.size()) {
        meets_.EnableCollision(moving, scenery);
        meets_.EnableCollision(moving, moving);
        for (const Layer layer : {scenery, moving, ghostly})
            trees_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer)));
        searches_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(trees_, layer_count, meets_, layer_count);
        const auto count = static_cast<JPH::uint>(scene.pieces.size());
        // Jolt clears its contact cache in each tick, so a level that sleeps gets no more room than it needs to settle.
        const JPH::uint room = scene.sleep ? count * 6 / 10 : 1024 + 10 * count;
        system_.Init(count, 0, room, room, trees_, *searches_, meets_);

        std::vector<std::pair<const Piece*, JPH::ShapeRefC>> shapes;
        for (const Piece& piece : scene.pieces) {
            auto shape = std::ranges::find_if(shapes, [&](const auto& each) {
                return each.first->collider == piece.collider && each.first->hull == piece.hull;
            });
            const CollisionMesh& mesh = piece.collider.shape == Shape::hull ? scene.hulls[piece.hull] : scene.mesh;
            if (shape == shapes.end()) shape = shapes.insert(shape, {&piece, shape_of(piece.collider, mesh)});
            add(piece, shape->second, scene.sleep);
        }
        for (const Link& link : scene.joints) add(link, scene.pieces[link.a]);
        if (scene.limbs > 0) filter_limbs(scene);
        system_.OptimizeBroadPhase();
    }

    void tick() override {
        const JPH::EPhysicsUpdateError error = system_.Update(tick_seconds, 1, &memory_, &jobs_);
        SHOAL_REQUIRE(error == JPH::EPhysicsUpdateError::None, "Jolt has run out of room for contacts");
        cast(rays_, 0, distances_);
    }

    void capture() override {
        state_.begin_writing();
        system_.SaveState(state_);
    }

    void restore() override {
        state_.begin_reading();
        SHOAL_REQUIRE(system_.RestoreState(state_), "Jolt has refused its own state");
    }

    std::size_t captured_bytes() const override { return state_.size(); }

    void read_poses(std::span<Piece> pieces) const override {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const JPH::Vec3 p = bodies_[i]->GetPosition();
            const JPH::Quat q = bodies_[i]->GetRotation();
            pieces[i].position = {p.GetX(), p.GetY(), p.GetZ()};
            pieces[i].rotation = {q.GetW(), q.GetX(), q.GetY(), q.GetZ()};
        }
    }

    std::size_t awake_count() const override { return system_.GetNumActiveBodies(JPH::EBodyType::RigidBody); }

    void cast(std::span<const Ray> rays, float radius, std::span<float> distances) const override {
        const JPH::NarrowPhaseQuery& query = system_.GetNarrowPhaseQueryNoLock();
        const JPH::ShapeRefC sphere = radius > 0 ? new JPH::SphereShape(radius) : nullptr;
        JPH::ShapeCastSettings settings;
        settings.mUseShrunkenShapeAndConvexRadius = true;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const JPH::Vec3 origin = to_jolt(rays[i].origin);
            const JPH::Vec3 way = to_jolt(rays[i].direction * search_reach);
            float fraction = 1;
            if (radius > 0) {
                JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> nearest;
                query.CastShape({sphere, JPH::Vec3::sOne(), JPH::Mat44::sTranslation(origin), way}, settings, origin,
                                nearest);
                if (nearest.HadHit()) fraction = nearest.mHit.mFraction;
            } else if (JPH::RayCastResult hit; query.CastRay(JPH::RRayCast(origin, way), hit)) {
                fraction = hit.mFraction;
            }
            distances[i] = fraction * search_reach;
        }
    }

    std::size_t count_overlaps(std::span<const Ray> rays, float radius) const override {
        const JPH::ShapeRefC sphere = new JPH::SphereShape(radius);
        JPH::CollideShapeSettings settings;
        settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
        JPH::ClosestHitPerBodyCollisionCollector<JPH::CollideShapeCollector> found;
        std::size_t count = 0;
        for (const Ray& ray : rays) {
            const JPH::Vec3 center = to_jolt(ray.origin);
            found.Reset();
            system_.GetNarrowPhaseQueryNoLock().CollideShape(sphere, JPH::Vec3::sOne(),
                                                             JPH::Mat44::sTranslation(center), settings, center, found);
            count += found.mHits.size();
        }
        return count;
    }

private:
    void add(const Piece& piece, const JPH::Shape* shape, bool sleep) {
        const bool moves = piece.mass > 0;
        const quat q = piece.rotation;
        const Layer layer = moves ? moving : scenery;
        JPH::BodyCreationSettings body(shape, to_jolt(piece.position), JPH::Quat(q.x, q.y, q.z, q.w),
                                       moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                       piece.collider.mask == 0 ? ghostly : layer);
        body.mLinearVelocity = to_jolt(piece.velocity);
        body.mFriction = piece.collider.friction;
        body.mLinearDamping = 0;
        body.mAllowSleeping = sleep && piece.may_sleep;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = piece.mass;
        JPH::BodyInterface& all = system_.GetBodyInterfaceNoLock();
        bodies_.push_back(all.CreateBody(body));
        all.AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
        // Bodies that are added one by one use up the broad phase's nodes.
        if (bodies_.size() % 8192 == 0) system_.OptimizeBroadPhase();
    }

    /// Jolt measures the angles of its second body against its first.
    void add(const Link& link, const Piece& a) {
        const JPH::Vec3 pivot = to_jolt(a.position + a.rotation * link.anchor_a);
        const JPH::Vec3 axis = to_jolt(link.axis);
        const auto create = [&](const JPH::TwoBodyConstraintSettings& settings) {
            system_.AddConstraint(settings.Create(*bodies_[link.b], *bodies_[link.a]));
        };
        if (link.kind == Link::Kind::ball) {
            JPH::PointConstraintSettings ball;
            ball.mPoint1 = ball.mPoint2 = pivot;
            create(ball);
        } else if (link.kind == Link::Kind::hinge) {
            JPH::HingeConstraintSettings hinge;
            hinge.mPoint1 = hinge.mPoint2 = pivot;
            hinge.mHingeAxis1 = hinge.mHingeAxis2 = axis;
            hinge.mNormalAxis1 = hinge.mNormalAxis2 = axis.GetNormalizedPerpendicular();
            hinge.mLimitsMin = link.range.x;
            hinge.mLimitsMax = link.range.y;
            create(hinge);
        } else {
            JPH::SwingTwistConstraintSettings ball;
            ball.mPosition1 = ball.mPosition2 = pivot;
            ball.mTwistAxis1 = ball.mTwistAxis2 = axis;
            ball.mPlaneAxis1 = ball.mPlaneAxis2 = axis.GetNormalizedPerpendicular();
            ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = link.cone;
            ball.mTwistMinAngle = link.range.x;
            ball.mTwistMaxAngle = link.range.y;
            create(ball);
        }
    }

    /// Turns off the collisions of jointed limbs, with one table for all figures, as Jolt's own ragdolls do.
    void filter_limbs(const Scene& scene) {
        const auto figure = [&](std::size_t piece) { return static_cast<JPH::uint32>((piece - 1) / scene.limbs); };
        const auto limb = [&](std::size_t piece) { return static_cast<JPH::uint32>((piece - 1) % scene.limbs); };
        const JPH::Ref<JPH::GroupFilterTable> table = new JPH::GroupFilterTable(static_cast<JPH::uint>(scene.limbs));
        for (const Link& link : scene.joints) table->DisableCollision(limb(link.a), limb(link.b));
        for (std::size_t i = 1; i < bodies_.size(); ++i) bodies_[i]->SetCollisionGroup({table, figure(i), limb(i)});
    }

    JPH::TempAllocatorImpl memory_{512U << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::ObjectLayerPairFilterTable meets_{layer_count};
    JPH::BroadPhaseLayerInterfaceTable trees_{layer_count, layer_count};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> searches_;
    JPH::PhysicsSystem system_;
    BufferRecorder state_;
    std::vector<JPH::Body*> bodies_;
    std::vector<Ray> rays_;
    std::vector<float> distances_;
};

}  // namespace

std::unique_ptr<RestorableEngine> on_jolt(const Scene& scene) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
    return std::make_unique<OnJolt>(scene);
}

}  // namespace bench
