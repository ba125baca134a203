#include <shoal/animation/ragdoll.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>
#include <numeric>

namespace shoal {
namespace {

/// The most frames of each clip from which the limits of the joints are taken.
constexpr std::size_t frames_per_clip = 16;

/// A piece of the skin at rest: a corner of a triangle, with a third of its area.
struct Patch {
    vec3 position;
    float area;
    std::uint32_t bone;
};

/// Weighing by area keeps a finely modelled face or hand from counting for more than a thigh.
std::vector<Patch> patches_of(const Model& model) {
    std::vector<Patch> patches;
    const MeshSkin::Influence* heaviest = model.skin.influences.data();
    for (const MeshSkin::Vertex& vertex : model.skin.vertices) {
        patches.push_back({model.mesh.vertices[patches.size()].position, 0, model.skin.joints[heaviest->joint].bone});
        heaviest += vertex.influence_count;
    }
    const std::vector<std::uint32_t>& indices = model.mesh.indices;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const auto corner = [&](std::size_t which) { return patches[indices[i + which]].position; };
        const float area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 6;
        for (std::size_t which = 0; which < 3; ++which) patches[indices[i + which]].area += area;
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.bone == Skeleton::no_bone || !(patch.area > 0); });
    return patches;
}

/// The bones with the most skin, parents first.
std::vector<std::uint32_t> choose_bones(const Skeleton& skeleton, std::span<const Patch> patches, std::size_t most) {
    std::vector<float> areas(skeleton.bones.size());
    for (const Patch& patch : patches) areas[patch.bone] += patch.area;
    std::vector<std::uint32_t> bones(areas.size());
    std::iota(bones.begin(), bones.end(), 0);
    std::erase_if(bones, [&](std::uint32_t bone) { return areas[bone] == 0; });
    std::ranges::sort(bones, {}, [&](std::uint32_t bone) { return std::pair(-areas[bone], bone); });
    bones.resize(std::min(bones.size(), most));
    std::ranges::sort(bones);
    return bones;
}

/// The longest axis of some patches, by power iteration on their covariance.
vec3 principal_axis(std::span<const Patch> patches, vec3 center, vec3 guess) {
    glm::dmat3 covariance(0);
    for (const Patch& patch : patches) {
        const glm::dvec3 offset(patch.position - center);
        covariance += glm::outerProduct(offset, offset) * double{patch.area};
    }
    // The guess is leant a little, since an axis of symmetry would never leave itself.
    glm::dvec3 axis = glm::dvec3(guess) + glm::dvec3(0.01, 0.02, 0.03);
    for (int round = 0; round < 64; ++round) {
        const glm::dvec3 next = covariance * axis;
        if (!(glm::dot(next, next) > 0)) break;
        axis = glm::normalize(next);
    }
    const vec3 unit = math::normalize_or(vec3(axis), {0, 1, 0});
    return glm::dot(unit, guess) < 0 ? -unit : unit;
}

/// Gives a part the capsule of its patches, which points away from the bone's origin, and a mass in proportion to that.
void fit_capsule(RagdollPlan::Part& part, std::span<const Patch> patches, const mat4x3& bone, float least_radius) {
    float area = 0;
    vec3 center(0);
    for (const Patch& patch : patches) {
        area += patch.area;
        center += (patch.position - center) * (patch.area / area);
    }
    const vec3 axis = principal_axis(patches, center, math::normalize_or(center - bone[3], {0, 1, 0}));
    float low = 0;
    float high = 0;
    float radius = 0;
    for (const Patch& patch : patches) {
        const float along = glm::dot(patch.position - center, axis);
        low = std::min(low, along);
        high = std::max(high, along);
        radius += glm::distance(patch.position, center + axis * along) * patch.area / area;
    }
    part.collider.shape = Shape::capsule;
    part.collider.radius = std::max(radius, least_radius);
    part.collider.height = std::max(high - low, 2 * part.collider.radius);
    const quat upright = math::look_rotation(axis) * math::angle_axis(math::pi / 2, {1, 0, 0});
    part.to_bone = math::compose(math::inverse_or_identity(bone),
                                 BoneTransform{center + axis * (low + high) / 2.0F, upright}.matrix());
    part.mass = part.collider.radius * part.collider.radius * part.collider.height;
}

/// Gives each joint the cone that holds its part's axis at rest and in the clips.
void fit_cones(RagdollPlan& plan, const Model& model, float slack) {
    std::vector<std::vector<vec3>> axes(plan.parts.size());
    const auto measure = [&](const SkeletonPose& pose) {
        const auto turn_of = [&](const RagdollPlan::Part& part) {
            return BoneTransform::from(math::compose(pose.bones[part.bone], part.to_bone)).rotation;
        };
        for (std::size_t i = 1; i < plan.parts.size(); ++i)
            axes[i].push_back(glm::conjugate(turn_of(plan.parts[plan.parts[i].parent])) *
                              (turn_of(plan.parts[i]) * vec3(0, 1, 0)));
    };
    measure(model.skeleton.rest_pose());
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        const std::size_t frames = model.clips[clip].times.size();
        for (std::size_t frame = 0; frame < frames; frame += 1 + frames / frames_per_clip)
            measure(model.frame_pose(clip, frame));
    }
    for (std::size_t i = 1; i < plan.parts.size(); ++i) {
        const auto furthest_from = [&](vec3 axis) {
            return std::ranges::min(axes[i], {}, [&](vec3 other) { return glm::dot(axis, other); });
        };
        const vec3 one_end = furthest_from(axes[i][0]);
        RagdollPlan::Part& part = plan.parts[i];
        part.cone_axis = math::normalize_or(one_end + furthest_from(one_end), axes[i][0]);
        const float cosine = std::clamp(glm::dot(part.cone_axis, furthest_from(part.cone_axis)), -1.0F, 1.0F);
        part.cone = std::clamp(math::acos(cosine) + slack, 0.01F, 0.8F * math::pi);
    }
}

}  // namespace

Result<RagdollPlan> plan_ragdoll(const Model& model, const RagdollOptions& options) {
    const DefaultFloatMode float_mode;
    if (options.max_parts < 1 || !(options.mass > 0 && options.mass < 1e9F) || !(options.slack >= 0) ||
        !(options.twist >= 0 && options.twist <= math::pi))
        return Error{"a ragdoll needs at least one part, a mass above 0, a slack from 0, and a twist from 0 to pi"};
    const Skeleton& skeleton = model.skeleton;
    const std::vector<Patch> patches = model.has_skin() ? patches_of(model) : std::vector<Patch>();
    if (patches.empty()) return Error{"a ragdoll needs a model with bones that move its surface"};

    RagdollPlan plan;
    // Each bone belongs to its own part, to that of its nearest ancestor with one, or else to the first.
    std::vector<std::uint32_t> part_of(skeleton.bones.size());
    const std::vector<std::uint32_t> chosen = choose_bones(skeleton, patches, options.max_parts);
    for (std::uint32_t bone = 0; bone < part_of.size(); ++bone) {
        const std::uint32_t parent = skeleton.bones[bone].parent;
        part_of[bone] = parent == Skeleton::no_bone ? 0 : part_of[parent];
        if (!std::ranges::binary_search(chosen, bone)) continue;
        plan.parts.push_back({.bone = bone,
                              .parent = part_of[bone],
                              .collider = {.layers = options.layers, .mask = options.mask, .friction = 0.7F},
                              .twist = options.twist});
        part_of[bone] = static_cast<std::uint32_t>(plan.parts.size() - 1);
    }

    std::vector<std::vector<Patch>> own(plan.parts.size());
    for (const Patch& patch : patches) own[part_of[patch.bone]].push_back(patch);
    const SkeletonPose rest = skeleton.rest_pose();
    const float least_radius = model.mesh.bounds().size() / 100;
    for (std::size_t i = 0; i < own.size(); ++i)
        fit_capsule(plan.parts[i], own[i], rest.bones[plan.parts[i].bone], least_radius);

    // A joint between very unequal masses is hard to solve, so no part is under a tenth of the heaviest.
    const float lightest = std::ranges::max(plan.parts, {}, &RagdollPlan::Part::mass).mass / 10;
    float sum = 0;
    for (RagdollPlan::Part& part : plan.parts) sum += part.mass = std::max(part.mass, lightest);
    for (RagdollPlan::Part& part : plan.parts) part.mass *= options.mass / sum;
    fit_cones(plan, model, options.slack);
    return plan;
}

}  // namespace shoal
