#pragma once

#include <shoal/math/vector.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shoal::detail {

/// At a time when an animation jumps, whether the pose before the jump is meant.
enum class Side : std::uint8_t { before, after };

/// One property of one node, over time.
struct Curve {
    enum class Target : std::uint8_t { translation, rotation, scale, weights };
    enum class Kind : std::uint8_t { step, linear, cubic };

    std::uint32_t node = 0;
    Target target = Target::translation;
    Kind kind = Kind::linear;
    /// They never fall.
    std::vector<float> times;
    /// For each key. A cubic one has three sets: the tangent in, the value, and the tangent out.
    std::vector<float> values;

    /// `out` has the size of one set.
    void sample(float time, Side side, std::span<float> out) const;
};

struct Animation {
    std::string name;
    std::vector<Curve> curves;
};

/// All that moves the vertices of a model.
struct Rig {
    struct Node {
        std::optional<std::uint32_t> parent;
        /// In place of the three below.
        std::optional<mat4> matrix;
        vec3 translation{0};
        /// x, y, z, w.
        vec4 rotation{0, 0, 0, 1};
        vec3 scale{1};
        /// One for each morph target of its mesh.
        std::vector<float> weights;
    };

    struct Joint {
        std::uint32_t node;
        mat4 inverse_bind;
    };

    struct Influence {
        std::uint32_t joint;
        float weight;
    };

    /// Either may be empty.
    struct Shape {
        std::vector<vec3> positions;
        std::vector<vec3> normals;
    };

    /// A run of the model's vertices: one primitive on one node.
    struct Piece {
        std::uint32_t node = 0;
        /// With no normals, each three vertices are a flat triangle.
        Shape base;
        /// What each morph target adds.
        std::vector<Shape> targets;
        std::optional<std::uint32_t> skin;
        /// As many for each vertex. Its weights add up to 1.
        std::vector<Influence> influences;
    };

    std::vector<Node> nodes;
    /// Of all the nodes, with parents before their children.
    std::vector<std::uint32_t> order;
    std::vector<std::vector<Joint>> skins;
    std::vector<Piece> pieces;
};

/// Works out where the vertices of a rig are.
class Poser {
public:
    /// The rig must outlive it. It starts at rest.
    explicit Poser(const Rig& rig);

    void set(const Animation& animation, float time, Side side);

    /// Whether it turns triangles inside out. A skin is judged by its first joint.
    bool node_mirrors(std::uint32_t node) const { return glm::determinant(mat3(matrices_[node])) < 0; }
    bool skin_mirrors(std::uint32_t skin) const {
        return !palettes_[skin].empty() && glm::determinant(mat3(palettes_[skin].front())) < 0;
    }

    /// A measure of the work in the last `set`, and in `shape` after it.
    std::uint64_t cost(const Animation& animation) const;

    /// Normals are left empty unless they are wanted. One is zero where the surface has shrunk to nothing.
    void shape(Rig::Shape& out, bool with_normals) const;

private:
    void add_piece(const Rig::Piece& piece, Rig::Shape& out, bool with_normals) const;

    const Rig& rig_;
    std::vector<Rig::Node> nodes_;
    std::vector<mat4> matrices_;
    /// For each joint of each skin.
    std::vector<std::vector<mat4>> palettes_;
};

}  // namespace shoal::detail
