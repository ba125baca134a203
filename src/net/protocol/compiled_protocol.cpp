#include "net/protocol/compiled_protocol.hpp"

#include <shoal/transform/components.hpp>

#include <algorithm>
#include <cmath>

#include "net/packets/message_codec.hpp"

namespace shoal {

Protocol& Protocol::add_part(Part part) {
    SHOAL_REQUIRE(!kinds_.empty() && kinds_.back().each, "Protocol::with<", part.type.info->name,
                  "> must follow entities<Key>()");
    if (*part.type.info == type_info<Parent>) part.fields = {{"entity"}};
    std::vector<Part>& parts = kinds_.back().parts;
    const auto same = std::ranges::find_if(parts, [&](const Part& one) { return *one.type.info == *part.type.info; });
    (same == parts.end() ? parts.emplace_back() : *same) = std::move(part);
    return *this;
}

namespace detail::net {
namespace {

/// The most words in an input's row, with word 0. It leaves room for several inputs in a datagram.
constexpr std::size_t max_input_columns = 33;

bool may_send(Sender allowed, Sender sender) { return allowed == Sender::anyone || allowed == sender; }

/// What both sides must agree on of a type's kind. Whether a component is sparse is each side's own affair.
std::string describe_storage(const TypeInfo& type) {
    if (type.kind != ComponentKind::relation) return type.kind == ComponentKind::enableable ? "enableable" : "plain";
    return concat({type.rules.symmetric ? "symmetric " : "", type.rules.one_source ? "one" : "many", " to ",
                   type.rules.one_target ? "one" : "many"});
}

/// The type signature of the field at `path`, a field group's name without its type. Paths leave out array indices.
std::string signature_at(const Schema& schema, std::string_view path) {
    if (path.empty()) return type_signature(schema);
    if (schema.kind == Schema::Kind::list) return signature_at(schema.element(), path);
    const std::string_view name = path.substr(1, path.find('.', 1) - 1);
    return signature_at(std::ranges::find(schema.fields, name, &Field::name)->schema(), path.substr(1 + name.size()));
}

}  // namespace

Protocol CompiledProtocol::of_input(std::string_view game, const SentType& input, std::vector<FieldRule> fields) {
    Protocol protocol(game);
    protocol.input_ = {input, std::move(fields)};
    return protocol;
}

CompiledProtocol::CompiledProtocol(const Protocol& protocol) : messages_(protocol.messages_) {
    manifest_.push_back({"the game", protocol.game_});
    for (Protocol::Kind kind : protocol.kinds_) {
        if (kind.relation) {
            SHOAL_REQUIRE(std::ranges::count(kinds_, kind.relation, &Kind::relation) == 0, "Protocol::pairs names ",
                          kind.relation->name, " twice");
            kind.parts.push_back({sent_type<PairEnds>(), {}});
        }
        const std::string name(kind.parts[0].type.info->schema().name);
        SHOAL_REQUIRE(kind.rule.importance > 0 && std::isfinite(kind.rule.importance) && kind.rule.range > 0,
                      "the importance of ", name, " must be finite, and like its range, over 0");
        kinds_.push_back({kind.rule, kind.each, kind.relation, shares_.size()});
        shares_.push_back({name, ""});
        for (const Protocol::Part& part : kind.parts)
            shares_.push_back({name, std::string(part.type.info->schema().name)});
        for (const bool exact : {false, true}) {
            RowLayout& layout = layouts_.emplace_back();
            for (const Protocol::Part& part : kind.parts) layout.add(part.type, part.fields, exact);
        }
        const RowLayout& layout = layouts_[layout_id(kinds_.size() - 1, false)];
        for (const FieldGroup& group : layout.groups().subspan(1)) {
            if (*layout.parts()[group.part].type.info == type_info<Position>) kinds_.back().position = group;
        }
        period_ = std::max(period_, kinds_.back().position.rule.period);
        add_to_manifest(kind.each || kind.relation ? name : "singleton", layout);
    }

    if (protocol.input_.type.info) input_.add(protocol.input_.type, protocol.input_.fields, false);
    SHOAL_REQUIRE(input_.size() <= max_input_columns, "an input may have ", max_input_columns - 1, " numbers at most");
    add_to_manifest("input", input_);
    default_input_ = make_input([](void*) {}, [](Entity) { return NetId{0}; });
    const Status valid = check_input(default_input_);
    SHOAL_REQUIRE(valid, "the default input must be valid: ", valid.error().message);

    for (const Protocol::Message& message : messages_) {
        const Schema& schema = message.type.info->schema();
        constexpr std::string_view senders[] = {"", "the server's ", "a client's "};
        manifest_.push_back({concat({"message ", schema.name}),
                             concat({senders[static_cast<int>(message.sender)], type_signature(schema)})});
    }
    std::size_t bytes = 0;
    for (ManifestEntry& entry : manifest_) {
        if (entry.description.size() > max_manifest_text_bytes)
            entry.description = concat({"#", Hasher().add(entry.description).value()});
        bytes += entry.subject.size() + entry.description.size() + 8;
    }
    SHOAL_REQUIRE(manifest_.size() <= max_manifest_entries && bytes < Protocol::max_message_bytes - 1024,
                  "the protocol is too large: it may name ", max_manifest_entries, " fields, in 255 KiB");
}

void CompiledProtocol::add_to_manifest(std::string_view owner, const RowLayout& layout) {
    for (const LayoutPart& part : layout.parts()) {
        manifest_.push_back({concat({owner, ": ", part.type.info->schema().name}), describe_storage(*part.type.info)});
    }
    for (const FieldGroup& group : layout.groups().subspan(1)) {
        const Schema& whole = layout.parts()[group.part].type.info->schema();
        const std::string signature = signature_at(whole, std::string_view(group.name).substr(whole.name.size()));
        const bool is_quantized = layout.columns()[group.first].interpolates() && group.rule.step > 0;
        manifest_.push_back({concat({owner, ": ", group.name}),
                             is_quantized ? concat({signature, " in steps of ", group.rule.step}) : signature});
    }
}

Row CompiledProtocol::make_input(FunctionRef<void(void*)> fill, IdOf id_of) const {
    Row row;
    row.resize(input_.size());
    for (const LayoutPart& part : input_.parts()) {
        part.type.with_default([&](void* value) {
            fill(value);
            input_.read(part, value, row.data(), id_of);
        });
    }
    return row;
}

void CompiledProtocol::with_input(const Row& row, EntityOf entity_of, FunctionRef<void(const void*)> use) const {
    for (const LayoutPart& part : input_.parts()) {
        part.type.with_default([&](void* value) {
            input_.write(part, value, row.data(), nullptr, entity_of, [] {});
            use(value);
        });
    }
}

Status CompiledProtocol::check_input(const Row& row) const {
    Status status;
    with_input(
        row, [](NetId) { return Entity(); },
        [&](const void* value) { status = check_value(input_.parts()[0].type, value); });
    return status;
}

void CompiledProtocol::set_peer_input(Peer& peer, const Row& row, EntityOf entity_of) const {
    peer.input_type_ = input_type();
    with_input(row, entity_of, [&](const void* value) { std::memcpy(peer.input_.data(), value, input_type()->size); });
}

Status CompiledProtocol::nudge_input_into_range(Row& row) const {
    const Status valid = check_input(row);
    if (valid) return {};
    for (std::size_t i = 1; i < row.size(); ++i) {
        const auto steps = static_cast<std::int32_t>(row[i]);
        if (input_.columns()[i].encoding > Column::Encoding::exact_float) row[i] -= steps > 0 ? 1 : steps < 0 ? -1 : 0;
    }
    return check_input(row) ? Status() : valid;
}

Status CompiledProtocol::write_message(BitWriter& out, Sender sender, const TypeInfo& type, const void* value,
                                       IdOf id_of) const {
    const auto message = std::ranges::find_if(messages_, [&](const auto& one) { return *one.type.info == type; });
    SHOAL_REQUIRE(message != messages_.end(), "cannot send a ", type.name, ": Protocol::message has not named it");
    SHOAL_REQUIRE(may_send(message->sender, sender), "cannot send a ", type.name, ": it is the other side's to send");
    if (const Status valid = check_value(message->type, value); !valid)
        return Error{concat({"cannot send ", valid.error().message})};
    out.golomb(static_cast<std::uint32_t>(message - messages_.begin()));
    encode_value(out, type.schema(), value, id_of);
    if (out.bytes().size() <= Protocol::max_message_bytes) return {};
    return Error{concat({"cannot send ", type.schema().name, ": it takes ", out.bytes().size(),
                         " bytes, and the limit is ", Protocol::max_message_bytes})};
}

Status CompiledProtocol::deliver_message(BitReader& in, World& world, int from, EntityOf entity_of,
                                         FunctionRef<bool()> is_wanted) const {
    const std::size_t index = in.golomb_below(messages_.size());
    if (!in.ok()) return Error{"a message of no known type"};
    const Protocol::Message& message = messages_[index];
    if (!may_send(message.sender, from < 0 ? Sender::server : Sender::client))
        return Error{concat({"a ", message.type.info->schema().name, ", which is not its to send"})};
    Status status;
    message.type.with_default([&](void* value) {
        const Schema& schema = message.type.info->schema();
        decode_value(in, schema, value, entity_of);
        status = in.finished() ? check_value(message.type, value) : Error{concat({"a malformed ", schema.name})};
        if (status && is_wanted()) message.deliver(world, from, value);
    });
    return status;
}

}  // namespace detail::net
}  // namespace shoal
