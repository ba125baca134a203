#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/solver_bodies.hpp"
#include "physics/support/entity_graph.hpp"

namespace shoal::detail {

/// Moves contacts between `Contacts::all` and `Contacts::sleeping`, and keeps the latter as a graph between entities.
/// The connected parts of that graph, with the joints, are the sleeping islands. A contact is known by its index there.
class SleepingContacts {
public:
    SleepingContacts(const World& world, const ColliderIndex& index, const SolverBodies& bodies)
        : world_(world), index_(index), bodies_(bodies) {}

    /// Starts a tick. It mends the graph where a restore or a tool has changed the contacts. It moves those of the
    /// bodies that have fallen asleep out of `contacts.all`, and gives the others their entities' present keys. The
    /// bodies of each contact that has come to the graph or left it are added to `concerned`, which must have the
    /// bodies that have fallen asleep. `any_altered` says whether any entity has another role or key.
    void update(Contacts& contacts, bool any_altered, JobSystem& jobs, IndexSet& concerned);

    const EntityGraph& graph() const { return graph_; }
    /// The contacts that have come to the graph in this tick.
    std::span<const std::uint32_t> newcomers() const { return newcomers_; }

    /// Whether a contact may go on sleeping: both its colliders are there, one sleeps, and the other does not move. It
    /// also notes whether the contact wants events.
    bool review(const Contacts& contacts, std::uint32_t contact);
    /// Marks a contact to go back to `contacts.all`, for the warm start.
    void wake(std::uint32_t contact) { waking_.insert(contact); }
    /// Moves all the contacts that have been marked.
    void finish_waking(Contacts& contacts);

    /// The contacts that want events.
    const std::set<std::uint32_t>& listeners() const { return listeners_; }
    /// The largest penetration depth of any contact.
    float deepest(const Contacts& contacts);

private:
    enum class Fate : std::uint8_t { stays, needs_keys, sleeps };

    static constexpr std::uint32_t page_size = CowVector<Contact>::page_size;

    Fate fate_of(const Contact& contact) const;
    /// Whether a collider is the first of its contact with another.
    bool comes_first(const Proxy& one, const Proxy& other) const;
    /// Gives a contact its entities' present keys, and puts the right one first.
    void rekey(Contact& contact) const;
    /// The ends under which the graph lists a contact. One that a file has made up is left out.
    EntityGraph::Ends ends_of(const Contact& contact) const;
    /// Returns whether any page was not as the graph knew it.
    bool mend_graph(const CowVector<Contact>& sleeping, IndexSet& concerned);
    /// Notes that the graph has followed a change to the page with this contact, which may be gone now.
    void note_edit(const CowVector<Contact>& sleeping, std::size_t contact);
    void relink(std::uint32_t contact, const EntityGraph::Ends& ends, IndexSet& concerned);

    const World& world_;
    const ColliderIndex& index_;
    const SolverBodies& bodies_;
    EntityGraph graph_;
    /// How many contacts the graph has, and the revision at which it knows each page of them.
    std::size_t size_ = 0;
    std::vector<std::uint64_t> revisions_;
    std::vector<std::uint32_t> newcomers_;
    std::set<std::uint32_t> listeners_;
    IndexSet waking_;
    /// Scratch memory of `finish_waking`.
    std::vector<std::uint32_t> leaving_;
    std::vector<Contact> woken_;
    std::vector<Contact> merged_;
    /// The largest depth in each page of contacts, the pages that have changed since, and the largest of all.
    std::vector<float> block_depths_;
    IndexSet stale_depths_;
    float deepest_ = 0;
};

}  // namespace shoal::detail
