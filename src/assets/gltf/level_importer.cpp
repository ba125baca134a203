#include <shoal/core/suggest.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>
#include <ranges>

#include "assets/gltf/importer.hpp"
#include "assets/gltf/nodes.hpp"
#include "assets/model_formats.hpp"

namespace shoal::detail {
namespace {

LevelFile::Camera read_camera(const nlohmann::json& source) {
    const bool is_flat = source.at("type") == "orthographic";
    const nlohmann::json& lens = member_of(source, is_flat ? "orthographic" : "perspective");
    const LevelFile::Camera camera{is_flat ? 0 : lens.value("yfov", 0.0F), 2 * std::abs(lens.value("ymag", 0.0F)),
                                   lens.value("znear", 0.0F), lens.value("zfar", 0.0F)};
    if (is_flat ? camera.height == 0 : !(camera.field_of_view > 0 && camera.field_of_view < math::pi))
        refuse({"its camera needs a ymag other than 0, or a yfov between 0 and pi"});
    return camera;
}

LevelFile::Light read_light(const nlohmann::json& source) {
    constexpr std::string_view types[] = {"directional", "point", "spot"};
    const std::string name = source.at("type");
    const auto* const type = std::ranges::find(types, name);
    if (type == std::end(types)) refuse({unknown_name("type of light", name, types).message});
    const nlohmann::json& spot = member_of(source, "spot");
    const float outer = std::clamp(spot.value("outerConeAngle", math::pi / 4), 0.0F, math::pi / 2);
    return {static_cast<LevelFile::Light::Type>(type - types),
            to_srgb(numbers_of(source, "color", vec3(1))),
            std::max(source.value("intensity", 1.0F), 0.0F),
            std::max(source.value("range", 0.0F), 0.0F),
            std::clamp(spot.value("innerConeAngle", 0.0F), 0.0F, outer),
            outer};
}

/// Splits a glTF scene into models. A node that is animated, or that heads a skeleton, forms a *group* with all that is
/// under it, and that becomes one model with clips. Every other mesh is a model by itself.
class LevelImporter {
public:
    LevelImporter(GltfFile& file, const ModelOptions& options)
        : file_(file), importer_(file, options), rig_(importer_.rig()) {
        shown_ = rig_.subtrees(scene_roots(file.document(), rig_));
        order_ = rig_.subtrees(rig_.roots);
        positions_.resize(order_.size());
        for (std::uint32_t position = 0; position < order_.size(); ++position) positions_[order_[position]] = position;
        sizes_.assign(order_.size(), 1);
        for (const std::uint32_t node : std::views::reverse(order_)) {
            if (const std::optional<std::uint32_t> parent = rig_.nodes[node].parent) sizes_[*parent] += sizes_[node];
        }
    }

    LevelFile read() && {
        find_groups();
        std::vector<std::optional<std::uint32_t>> listed(rig_.nodes.size());
        for (const std::uint32_t index : shown_) {
            const Rig::Node& node = rig_.nodes[index];
            listed[index] = level_.nodes.size();
            level_.nodes.push_back(
                insist(unless_refused({"nodes[", node.source, "]: "}, [&] { return read_node(index); })));
            LevelFile::Node& made = level_.nodes.back();
            if (node.parent) made.parent = listed[*node.parent];
            if (made.model) importer_.memory().spend(level_.models[*made.model].name.size());
        }
        // A group whose top is in no scene, or that has several, lies in the file's own space.
        for (auto& [top, group] : groups_) {
            if (group.nodes.meshes.empty() || (top != whole_file && listed[top])) continue;
            level_.nodes.push_back({.source = rig_.nodes[group.nodes.meshes[0]].source, .model = add_group(top)});
        }

        const auto pictures = std::make_shared<const TextureSet>(importer_.take_pictures());
        for (LevelFile::NamedModel& each : level_.models) each.model.shared_textures = pictures;
        if (shown_.size() < order_.size() && file_.document().scenes.size() == 1)
            file_.note("its nodes that are in no scene are left out");
        note_unread_extras();
        level_.notes = file_.notes();
        return std::move(level_);
    }

private:
    /// Stands for the top of a skeleton whose joints have no common ancestor.
    static constexpr std::uint32_t whole_file = UINT32_MAX;

    struct Group {
        ModelNodes nodes;
        std::vector<Animation> animations;
        bool has_skin = false;
        /// The top's transform in the model's space, if its entity has not taken all of that.
        std::optional<mat4x3> top_in_model = {};
    };

    const nlohmann::json& extras_of(std::uint32_t node) const {
        return member_of(file_.json("nodes", rig_.nodes[node].source), "extras");
    }

    /// Whether a node's extras take its Look away, as those of a collision mesh do.
    bool is_hidden(std::uint32_t node) const {
        const nlohmann::json& names = member_of(extras_of(node), "without");
        return std::ranges::any_of(names, [](const nlohmann::json& name) { return name == "Look"; });
    }

    bool is_under(std::uint32_t node, std::uint32_t top) const {
        return positions_[node] - positions_[top] < sizes_[top];
    }

    /// The lowest node over all joints of a node's skin; or the one over that, if it also holds the mesh and no
    /// scenery, as Blender's armature does.
    std::uint32_t top_of_skeleton(std::uint32_t node, std::span<const Rig::Joint> joints) {
        std::optional<std::uint32_t> top = joints[0].node;
        importer_.memory().spend(joints.size());
        for (const Rig::Joint& joint : joints) {
            for (; top && !is_under(joint.node, *top); importer_.memory().spend(1)) top = rig_.nodes[*top].parent;
        }
        if (!top) return whole_file;
        const std::optional<std::uint32_t> above = rig_.nodes[*top].parent;
        if (!above || is_under(node, *top) || !is_under(node, *above)) return *top;
        importer_.memory().spend(sizes_[*above]);
        const auto is_scenery = [&](std::uint32_t other) {
            const Rig::Node& each = rig_.nodes[other];
            return each.mesh && (each.skin ? !is_under(rig_.skins[*each.skin][0].node, *top) : !is_under(other, *top));
        };
        return std::ranges::any_of(std::span(order_).subspan(positions_[*above], sizes_[*above]), is_scenery) ? *top
                                                                                                              : *above;
    }

    void find_groups() {
        std::vector<bool> is_top(rig_.nodes.size());
        std::map<std::uint32_t, std::uint32_t> skeleton_tops;
        for (const std::uint32_t index : shown_) {
            const Rig::Node& node = rig_.nodes[index];
            if (!node.mesh || !node.skin) continue;
            const std::uint32_t top = skeleton_tops[index] = top_of_skeleton(index, rig_.skins[*node.skin]);
            if (top != whole_file) {
                is_top[top] = true;
                continue;
            }
            for (const Rig::Joint& joint : rig_.skins[*node.skin]) {
                std::uint32_t root = joint.node;
                for (; rig_.nodes[root].parent; importer_.memory().spend(1)) root = rig_.nodes[root].parent.value_or(0);
                group_of_[root] = whole_file;
            }
        }
        for (const Animation& animation : importer_.animations()) {
            for (const KeyframeTrack& track : animation.tracks) is_top[track.node] = true;
        }

        for (const std::uint32_t index : order_) {
            const std::optional<std::uint32_t> parent = rig_.nodes[index].parent;
            if (parent && group_of_.contains(*parent)) group_of_[index] = group_of_[*parent];
            if (is_top[index]) group_of_.try_emplace(index, index);
            if (group_of_.contains(index)) groups_[group_of_[index]].nodes.hierarchy.push_back(index);
        }
        for (const std::uint32_t index : shown_) {
            const auto skeleton = skeleton_tops.find(index);
            const std::optional<std::uint32_t> own = group_at(index);
            const std::optional<std::uint32_t> group =
                skeleton == skeleton_tops.end() ? own : group_at(skeleton->second);
            if (!rig_.nodes[index].mesh || !group || (group != index && is_hidden(index))) continue;
            groups_[*group].has_skin |= skeleton != skeleton_tops.end();
            if (group != own) groups_[*group].nodes.hierarchy.push_back(index);
            groups_[*group].nodes.meshes.push_back(index);
        }
        deal_out_tracks(skeleton_tops);
    }

    std::optional<std::uint32_t> group_at(std::uint32_t node) const {
        if (node == whole_file) return whole_file;
        const auto found = group_of_.find(node);
        return found == group_of_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Gives each group the tracks that move it. Those of a skinned mesh's morph targets go with its skeleton.
    void deal_out_tracks(const std::map<std::uint32_t, std::uint32_t>& skeleton_tops) {
        for (Animation& animation : importer_.animations()) {
            const auto times = animation.key_times();
            for (KeyframeTrack& track : animation.tracks) {
                const auto skeleton = skeleton_tops.find(track.node);
                const bool morphs_skin =
                    track.target == KeyframeTrack::Target::weights && skeleton != skeleton_tops.end();
                std::vector<Animation>& own =
                    groups_[group_at(morphs_skin ? skeleton->second : track.node).value_or(whole_file)].animations;
                if (own.empty() || own.back().name != animation.name) {
                    importer_.memory().spend(1 + animation.markers.size(), sizeof(Clip));
                    importer_.memory().spend(2, animation.name.size());
                    own.push_back({animation.name, {}, animation.markers, times});
                }
                own.back().tracks.push_back(std::move(track));
            }
        }
    }

    /// Blender writes the custom properties of an object's data on the mesh, the camera or the light, where they are
    /// easily put by mistake.
    void note_unread_extras() {
        const auto check = [&](const nlohmann::json& list, const char* name) {
            for (const nlohmann::json& item : list) {
                if (const nlohmann::json& extras = member_of(item, "extras");
                    extras.size() > extras.count("targetNames"))
                    file_.note(
                        concat({"the extras of its ", name, " are left out: only those of nodes set components"}));
            }
        };
        check(file_.list("meshes"), "meshes");
        check(file_.list("cameras"), "cameras");
        check(file_.lights(), "lights");
    }

    LevelFile::Node read_node(std::uint32_t index) {
        const Rig::Node& source = rig_.nodes[index];
        importer_.memory().spend(sizeof(LevelFile::Node));
        LevelFile::Node node{.name = source.name, .source = source.source, .transform = source.transform};
        if (source.matrix) {
            node.transform = BoneTransform::from(*source.matrix);
            const mat4x3 made = node.transform.matrix();
            for (int axis = 0; axis < 3; ++axis) {
                if (glm::distance(made[axis], (*source.matrix)[axis]) > 0.001F * glm::length(made[axis]))
                    file_.note("the shear of a node's matrix is left out");
            }
        }
        const std::optional<std::uint32_t> group = group_at(index);
        if (group == index) {
            split_transform(index, node.transform);
            node.model = add_group(index);
        } else if (group && group == source.parent) {
            if (const std::optional<mat4x3>& top = groups_[*group].top_in_model)
                node.transform = BoneTransform::from(math::compose(*top, source.local()));
        }
        if (group != index && source.mesh && !source.skin && (!group || !extras_of(index).empty())) {
            node.model = add_mesh(index, *source.mesh);
            node.is_drawn = !group;
        }
        node.is_instance = source.source != index;
        if (node.is_instance) return node;

        const nlohmann::json& json = file_.json("nodes", index);
        if (json.contains("camera") && !file_.list("cameras").empty())
            node.camera = read_camera(file_.json("cameras", json.at("camera")));
        if (const nlohmann::json& light = extension_of(json, "KHR_lights_punctual"); light.contains("light"))
            node.light = read_light(file_.light(light.at("light")));
        for (const auto& extra : member_of(json, "extras").items())
            node.extras.push_back({extra.key(), extra.value().dump()});
        if (group && (node.camera || node.light))
            file_.note("a camera or a light that its clips move stays where it is at rest");
        if (group && !node.extras.empty() &&
            (group != index ||
             (!groups_[index].has_skin && json.at("extras").dump().find("\"Collider") != std::string::npos)))
            file_.note("a node with extras that its clips move stays where it is at rest, and so does its collider");
        return node;
    }

    /// Shares the transform of a group's top between its entity and its model. A character's entity stays upright and
    /// unscaled, whatever axes and units its armature has; and one with a scale of 0 would hide its clips.
    void split_transform(std::uint32_t top, BoneTransform& entity) {
        Group& group = groups_[top];
        const bool is_singular = entity.scale.x * entity.scale.y * entity.scale.z == 0;
        if (group.has_skin) {
            const quat twist(entity.rotation.w, 0, entity.rotation.y, 0);
            entity.rotation = glm::dot(twist, twist) > 1e-6F ? glm::normalize(twist) : no_rotation;
        }
        if (group.has_skin || is_singular) entity.scale = vec3(1);
        group.nodes.to_model = math::inverse_or_identity(entity.matrix());
        if (group.has_skin || is_singular)
            group.top_in_model = math::compose(group.nodes.to_model, rig_.nodes[top].local());
    }

    std::optional<std::uint32_t> add_mesh(std::uint32_t node, std::uint32_t mesh) {
        const auto [known, is_new] = meshes_.try_emplace({mesh, rig_.nodes[rig_.nodes[node].source].weights});
        if (!is_new) return known->second;
        const std::string& own = file_.document().meshes[mesh].name;
        const std::string& name = own.empty() ? rig_.nodes[rig_.nodes[node].source].name : own;
        Model model = importer_.build({.hierarchy = {node}, .meshes = {node}, .is_bare_mesh = true}, {});
        model.skeleton = {};
        return known->second = add_model(name.empty() ? concat({"mesh ", mesh}) : name, std::move(model));
    }

    std::optional<std::uint32_t> add_group(std::uint32_t top) {
        Group& group = groups_[top];
        if (group.nodes.meshes.empty()) {
            if (!group.animations.empty()) file_.note("the animation of nodes without meshes is left out");
            return std::nullopt;
        }
        const bool is_named = top != whole_file && !rig_.nodes[top].name.empty();
        return add_model(
            is_named ? rig_.nodes[top].name : concat({"node ", top == whole_file ? group.nodes.meshes[0] : top}),
            importer_.build(group.nodes, group.animations));
    }

    std::optional<std::uint32_t> add_model(std::string name, Model model) {
        if (model.parts.empty()) return std::nullopt;
        importer_.memory().spend(sizeof(LevelFile::NamedModel) + name.size());
        std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, '_');
        // Saves hold these names, so a repeated one is numbered among its namesakes, and not by its place in the file.
        for (const std::string base = name; !name_uses_.try_emplace(name, 1).second;)
            name = concat({base, "#", ++name_uses_[base]});
        level_.models.push_back({std::move(name), std::move(model)});
        return level_.models.size() - 1;
    }

    GltfFile& file_;
    GltfImporter importer_;
    const Rig& rig_;
    /// The nodes of the scene, and all the file's nodes, each depth first.
    std::vector<std::uint32_t> shown_;
    std::vector<std::uint32_t> order_;
    /// For each node, its place in `order_`, and the number of nodes in its subtree.
    std::vector<std::uint32_t> positions_;
    std::vector<std::uint32_t> sizes_;
    /// For each node in a group, the group's top; and the groups by their tops.
    std::unordered_map<std::uint32_t, std::uint32_t> group_of_;
    std::map<std::uint32_t, Group> groups_;
    /// The model of each mesh, for each set of morph weights that it is shown with.
    std::map<std::pair<std::uint32_t, std::vector<float>>, std::optional<std::uint32_t>> meshes_;
    /// How many models have asked for each name.
    std::map<std::string, std::size_t> name_uses_;
    LevelFile level_;
};

}  // namespace

LevelFile read_gltf_level(std::string_view bytes, ExternalFileReader read_external, const ModelOptions& options) {
    GltfFile file(bytes, read_external, options.max_bytes);
    return LevelImporter(file, options).read();
}

}  // namespace shoal::detail
