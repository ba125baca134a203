#include "contest.hpp"

namespace bench {
namespace {

constexpr int pile_bodies = 10'000;
constexpr int pile_ticks = 300;
constexpr float half_bin = 16.5F;

struct Piece {
    Collider collider;
    vec3 position;
    quat rotation;
};

/// Boxes, spheres and capsules in turn, in layers of 20 by 20.
std::vector<Piece> pile_pieces() {
    const std::array shapes{Collider{.shape = Shape::box, .size = vec3(0.9F)}, Collider{},
                            Collider{Shape::capsule, 0.35F, 1.5F}};
    Random random(2);
    std::vector<Piece> pieces;
    for (int i = 0; i < pile_bodies; ++i) {
        const vec3 axis = random.direction();
        const vec3 cell = vec3(ivec3(i % 20, i / 400, i / 20 % 20)) + vec3(-9.5F, 0.6F, -9.5F);
        pieces.push_back(
            {shapes[static_cast<std::size_t>(i % 3)], cell * 1.6F, math::angle_axis(random.uniform(0, 6), axis)});
    }
    return pieces;
}

/// The floor and four walls.
std::vector<Piece> bin_pieces() {
    std::vector<Piece> pieces{{{.shape = Shape::box, .size = {60, 4, 60}}, {0, -2, 0}, no_rotation}};
    for (const float side : {-half_bin - 2, half_bin + 2}) {
        pieces.push_back({{.shape = Shape::box, .size = {4, 60, 60}}, {side, 30, 0}, no_rotation});
        pieces.push_back({{.shape = Shape::box, .size = {60, 60, 4}}, {0, 30, side}, no_rotation});
    }
    return pieces;
}

struct ShoalPile {
    ShoalPile(int threads, int substeps) : app({.threads = threads}) {
        app.world().set_singleton(PhysicsSettings{.substeps = substeps, .sleep = false});
        app.add_plugin(PhysicsPlugin{});
        for (const Piece& piece : bin_pieces()) app.world().spawn(piece.collider, Position{piece.position});
        for (const Piece& piece : pile_pieces()) {
            app.world().spawn(piece.collider, Body{}, Position{piece.position}, Rotation{piece.rotation}, Velocity{});
        }
    }

    std::vector<Piece> pieces() {
        std::vector<Piece> all;
        app.world().query<const Collider, const Position, const Rotation>().each(
            [&](const Collider& collider, const Position& p, const Rotation& r) {
                all.push_back({collider, p.value, r.value});
            });
        return all;
    }

    App app;
};

class BulletPile {
public:
    explicit BulletPile(int iterations) {
        world_.setGravity({0, -9.81F, 0});
        world_.getSolverInfo().m_numIterations = iterations;
        world_.setForceUpdateAllAabbs(false);
        parts_.broad_phase.m_deferedcollide = true;
        for (const Piece& piece : bin_pieces()) add(piece, 0);
        for (const Piece& piece : start_) add(piece, 1);
    }
    BulletPile(const BulletPile&) = delete;
    BulletPile& operator=(const BulletPile&) = delete;
    ~BulletPile() { forget_pairs(parts_); }

    void tick() { world_.stepSimulation(1.0F / 60, 0); }

    std::vector<Piece> pieces() const {
        std::vector<Piece> all = start_;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const btRigidBody& body = bodies_[bodies_.size() - all.size() + i];
            const btVector3 p = body.getCenterOfMassPosition();
            const btQuaternion q = body.getOrientation();
            all[i] = {all[i].collider, {p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
        }
        return all;
    }

private:
    void add(const Piece& piece, float mass) {
        const Collider& c = piece.collider;
        btCollisionShape* shape = c.shape == Shape::sphere ? static_cast<btCollisionShape*>(&sphere_) : &capsule_;
        if (c.shape == Shape::box) shape = mass > 0 ? &box_ : &walls_.emplace_back(to_bullet(c.size / 2.0F));
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
        if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform = to_bullet(piece.position, piece.rotation);
        info.m_friction = std::sqrt(c.friction);  // Bullet multiplies a pair's frictions.
        info.m_angularDamping = Body().spin_damping;
        btRigidBody& body = bodies_.emplace_back(info);
        if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
        world_.addRigidBody(&body);
    }

    std::vector<Piece> start_ = pile_pieces();
    btBoxShape box_{to_bullet(start_[0].collider.size / 2.0F)};
    btSphereShape sphere_{start_[1].collider.radius};
    btCapsuleShape capsule_{start_[2].collider.radius, start_[2].collider.height - 2 * start_[2].collider.radius};
    std::deque<btBoxShape> walls_;
    std::deque<btRigidBody> bodies_;
    BulletParts parts_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&parts_.dispatcher, &parts_.broad_phase, &solver_, &parts_.configuration};
};

/// How far overlapping bodies are in each other, by one yardstick for both engines.
std::string penetration(const std::vector<Piece>& pieces) {
    World world;
    std::vector<Entity> entities;
    entities.reserve(pieces.size());
    for (const Piece& piece : pieces)
        entities.push_back(world.spawn(piece.collider, Position{piece.position}, Rotation{piece.rotation}));
    const Space space(world);
    double sum = 0;
    double count = 0;
    float deepest = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const auto note = [&](const Hit& hit) {
            sum -= static_cast<double>(hit.distance);
            ++count;
            deepest = std::max(deepest, -hit.distance);
        };
        space.overlap(pieces[i].collider, pieces[i].position, pieces[i].rotation, note, {.except = entities[i]});
    }
    return fmt::format("{:5.1f} mm mean, {:5.1f} mm deepest", 1000 * sum / count, 1000 * deepest);
}

}  // namespace

void pile() {
    fmt::print("\n{} bodies fall into a bin, without sleep (mean of {} ticks, and the penetration after them)\n",
               pile_bodies, pile_ticks);
    BulletPile bullet(10);
    ShoalPile one(1, 4);
    ShoalPile two(2, 4);
    ShoalPile coarse(1, 2);
    std::array<double, 4> times{};
    // The engines take turns, so that a slow spell of the machine falls on all alike.
    constexpr int turn = 10;
    const auto take_turn = [](double& mean, FunctionRef<void()> tick) {
        for (int i = 0; i < turn; ++i) mean += milliseconds(tick) / pile_ticks;
    };
    for (int tick = 0; tick < pile_ticks; tick += turn) {
        take_turn(times[0], [&] { bullet.tick(); });
        take_turn(times[1], [&] { one.app.tick(); });
        take_turn(times[2], [&] { two.app.tick(); });
        take_turn(times[3], [&] { coarse.app.tick(); });
    }
    fmt::print("  Bullet, 10 iterations  {:7.2f} ms         {}\n", times[0], penetration(bullet.pieces()));
    fmt::print("  Shoal, 4 substeps      {:7.2f} ms  {:4.1f}x  {}\n", times[1], times[0] / times[1],
               penetration(one.pieces()));
    fmt::print("  Shoal, 2 substeps      {:7.2f} ms  {:4.1f}x  {}\n", times[3], times[0] / times[3],
               penetration(coarse.pieces()));
    fmt::print("  Shoal, 4, two threads  {:7.2f} ms  {:.2f}x one thread; hashes {:016x} and {:016x}; {} contacts\n",
               times[2], times[1] / times[2], one.app.world().state_hash(), two.app.world().state_hash(),
               one.app.world().singleton<PhysicsStats>().contacts);
}

}  // namespace bench
