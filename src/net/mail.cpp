#include "net/mail.hpp"

#include "net/handshake.hpp"

namespace shoal::detail::net {
namespace {

constexpr double longest_wait_seconds = 0.5;

}  // namespace

Result<Outbox::Parcel> Outbox::pack(const Contract& contract, const Ledger& ledger, std::optional<int> to,
                                    const TypeInfo& type, const void* value) {
    Parcel parcel{to, begin_letter(Letter::message)};
    const Status written = contract.write_message(parcel.letter, Sender::server, type, value, [&](Entity entity) {
        if (entity && ledger.id_of(entity) == 0) parcel.blanks.emplace_back(entity, parcel.letter.size());
        return ledger.id_of(entity);
    });
    return written ? Result(std::move(parcel)) : written.error();
}

void Outbox::release(const Ledger& ledger, FunctionRef<void(const Parcel&)> send) {
    for (Parcel& parcel : std::exchange(waiting_, {})) {
        for (const auto& [entity, position] : parcel.blanks) parcel.letter.fill_in(position, ledger.id_of(entity));
        send(parcel);
    }
}

void Inbox::add(std::string_view letter, double now) {
    waiting_.push_back({std::string(letter), now + longest_wait_seconds});
    bytes_ += letter.size();
}

Status Inbox::deliver(const Contract& contract, const Replicas& replicas, World& world, double now) {
    for (; !waiting_.empty(); waiting_.pop_front()) {
        const Entry& entry = waiting_.front();
        const bool may_wait = now < entry.deadline && bytes_ < max_backlog;
        bool waits = false;
        const auto entity_of = [&](NetId id) {
            waits = waits || (may_wait && id != 0 && !replicas.entity_of(id));
            return replicas.entity_of(id);
        };
        BitReader in(entry.letter);
        read_letter(in);
        if (Status read = contract.deliver_message(in, world, -1, entity_of, [&] { return !waits; }); !read) {
            *this = {};
            return read;
        }
        if (waits) break;
        bytes_ -= entry.letter.size();
    }
    return {};
}

}  // namespace shoal::detail::net
