#pragma once

#include "physics/broad_phase.hpp"
#include "physics/contact.hpp"
#include "physics/joints.hpp"
#include "physics/touches.hpp"

namespace shoal::detail {

/// Turns the pairs of the broad phase into contacts for the solver, and touches for events.
class NarrowPhase {
public:
    /// Replaces the contacts. Each new one inherits the impulses of its forerunner.
    void update(const BroadPhase& broad, const Bodies& bodies, const Joints& joints, Contacts& contacts,
                JobSystem& jobs);

    /// One for each contact.
    std::span<ContactLink> links() { return {links_.data(), links_.size()}; }
    float deepest() const { return deepest_; }

    /// After the solver: all that touches and wants events.
    std::span<Touch> touches(const BroadPhase& broad, const Contacts& contacts);

private:
    /// What one batch of pairs has given.
    struct alignas(cache_line) Yield {
        std::vector<Contact> contacts;
        std::vector<ContactLink> links;
        std::vector<Touch> touches;
        /// How many contacts the earlier batches have.
        std::size_t first = 0;
        float deepest = 0;
        bool events = false;
    };
    class Examiner;

    std::vector<Yield> yields_;
    std::size_t batches_ = 0;
    PlainVector<ContactLink> links_;
    std::vector<Touch> touches_;
    float deepest_ = 0;
};

}  // namespace shoal::detail
