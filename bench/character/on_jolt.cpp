#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "crowd.hpp"

namespace bench {
namespace {

JPH::Vec3 jolt_vector(vec3 v) { return {v.x, v.y, v.z}; }

/// Jolt at its cheapest: the characters have no inner bodies, do not meet each other, and no body is stepped.
class JoltCrowd final : public Crowd {
public:
    explicit JoltCrowd(const Course& course) : walkers_(course.walkers) {
        trees_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        searches_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(trees_, 1, meets_, 1);
        system_.Init(static_cast<JPH::uint>(course.blocks.size()) + 1, 0, 16, 16, trees_, *searches_, meets_);
        for (const Block& block : course.blocks)
            add(new JPH::BoxShape(jolt_vector(block.size / 2.0F)), block.center, block.rotation);
        if (!course.mesh.indices.empty()) add(shape_of(course.mesh), vec3(0), no_rotation);
        system_.OptimizeBroadPhase();

        JPH::CharacterVirtualSettings settings;
        settings.mShape = new JPH::CapsuleShape(walker_height / 2 - walker_radius, walker_radius);
        settings.mMaxSlopeAngle = max_slope;
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), walker_height / 2 - walker_radius);
        for (const Walker& walker : walkers_) {
            settings.mID = JPH::CharacterID::sNextCharacterID();
            characters_.emplace_back(
                new JPH::CharacterVirtual(&settings, jolt_vector(walker.start), JPH::Quat::sIdentity(), &system_));
        }
        update_.mWalkStairsStepUp = {0, step_height, 0};
    }

    void tick() override {
        const JPH::Vec3 gravity = system_.GetGravity();
        for (std::size_t i = 0; i < characters_.size(); ++i) {
            JPH::CharacterVirtual& character = *characters_[i];
            const bool stands = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
            const JPH::Vec3 fall(0, stands ? 0 : character.GetLinearVelocity().GetY(), 0);
            character.SetLinearVelocity(jolt_vector(walkers_[i].velocity) + fall + gravity * tick_seconds);
            character.ExtendedUpdate(tick_seconds, gravity, update_, {}, {}, {}, {}, memory_);
        }
    }

    vec3 position(std::size_t walker) const override {
        const JPH::Vec3 place = characters_[walker]->GetPosition();
        return {place.GetX(), place.GetY(), place.GetZ()};
    }

    bool is_grounded(std::size_t walker) const override { return characters_[walker]->IsSupported(); }

private:
    static JPH::ShapeRefC shape_of(const CollisionMesh& mesh) {
        JPH::VertexList vertices;
        for (const vec3 vertex : mesh.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
        JPH::IndexedTriangleList triangles;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
            triangles.emplace_back(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2], 0U);
        return JPH::MeshShapeSettings(vertices, triangles).Create().Get();
    }

    void add(const JPH::Shape* shape, vec3 center, quat turn) {
        const JPH::BodyCreationSettings body(shape, jolt_vector(center), JPH::Quat(turn.x, turn.y, turn.z, turn.w),
                                             JPH::EMotionType::Static, 0);
        system_.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::DontActivate);
    }

    std::vector<Walker> walkers_;
    JPH::TempAllocatorImpl memory_{16U << 20};
    JPH::ObjectLayerPairFilterTable meets_{1};
    JPH::BroadPhaseLayerInterfaceTable trees_{1, 1};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> searches_;
    JPH::PhysicsSystem system_;
    JPH::CharacterVirtual::ExtendedUpdateSettings update_;
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

}  // namespace

std::unique_ptr<Crowd> on_jolt(const Course& course) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
    return std::make_unique<JoltCrowd>(course);
}

}  // namespace bench
