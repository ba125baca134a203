#pragma once

#include "ui/interaction.hpp"

namespace shoal::detail::ui {

/// The implementation of a Ui: the tree that is being declared, and the last one, which gets the input.
class Context {
public:
    /// Declares a root with its children.
    void add_layer(Layer layer, const Node& root, std::string_view name, Ui::Body body);
    void add_container(Node node, Ui::Body body);
    /// Declares a leaf. The result lasts until the next node is declared.
    Node& add_leaf(Kind kind);
    /// Declares a leaf with a text. A widget gets its id.
    Node& add_text(Kind kind, std::string_view key, std::string_view shown, float size);
    /// What the player has done to a widget, or null if nothing.
    const Outcome* outcome_for(const Node& node) const {
        return node.is_enabled && interaction.outcome.widget == node.id ? &interaction.outcome : nullptr;
    }

    void begin_frame(const Ui& ui, World& world);
    void end_frame(Ui& ui, const World& world, Input& input, Canvas& canvas, Window& window);

    Tree building;
    Tree drawn;
    Interaction interaction;
    bool is_enabled = true;
    /// Whether the field that is being edited has been declared in this frame.
    bool has_seen_edited = false;

private:
    /// The container that is being filled.
    struct Scope {
        Id id = 0;
        /// How many containers and widgets it has so far. Labels may come and go without changing any id.
        std::uint32_t count = 0;
    };

    Id next_id(std::string_view key);

    Scope scope_;
    int depth_ = 0;
};

}  // namespace shoal::detail::ui
