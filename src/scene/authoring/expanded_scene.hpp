#pragma once

#include <shoal/ecs/entity.hpp>

#include <deque>
#include <map>

#include "scene/authoring/parsed_scene.hpp"

namespace shoal::detail {

/// The entities that a scene's descriptions come to, once each prefab has been unfolded wherever it is used. A fault is
/// thrown as a Refusal.
class Cast {
public:
    /// Without the instances of spawners.
    static constexpr std::size_t max_members = 1'000'000;
    /// Of prefabs that derive from or hold one another.
    static constexpr std::size_t max_prefab_depth = 64;

    struct Member;

    /// One description that has a say in a member. Names in it are looked up from there outwards, as in a nested scope.
    struct Layer {
        const Description* description;
        Member* member;
        /// The layer whose child it is. Null at the top of the file, which is where a prefab is written.
        const Layer* outer;
    };

    struct Member {
        /// Such as "ship/turret". Empty if it, or an ancestor, has no name.
        std::string path;
        /// The description at the top of the file that it stems from.
        const Description* root = nullptr;
        Member* parent = nullptr;
        /// From the furthest prefab to its own. Later ones override earlier ones.
        std::vector<const Layer*> layers;
        std::map<std::string_view, Member*> named_children;
        /// Left to the caller.
        Entity entity;
    };

    Cast(const Outline& outline, std::size_t max_entities);

    /// Parents come before their children.
    std::deque<Member> members;

    /// The member that a name means in a layer, which may be null for the top of the file.
    Result<const Member*> find(std::string_view name, const Layer* layer) const;

private:
    using Directory = std::map<std::string_view, Member*>;

    Member& add_member(const Description& description, const Description& root, Member* parent);
    void unfold(Member& member, const Description& description, const Layer* outer);
    Result<const Member*> find_first(std::string_view name, const Layer* layer) const;

    std::size_t max_members_;
    std::deque<Layer> layers_;
    std::map<std::string_view, const Description*> prefab_descriptions_;
    Directory prefabs_;
    Directory entities_;
    /// The prefabs that are being unfolded.
    std::vector<const Description*> trail_;
};

}  // namespace shoal::detail
